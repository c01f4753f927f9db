package modifier

import (
	"fmt"
	"slices"
	"strings"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/systems"
)

const maxTags = 128

// Tags works on all instances that have any of some tags, from a step or an effect.
type Tags struct {
	registry *registry
	names    []string
}

// UseTags returns the Tags for some names. It also declares the names, so that Options.Tags can use
// a tag that no kind has. Call it from a plugin's Build.
func UseTags(app *ecs.App, names ...string) Tags {
	app.Include(Plugin{})
	r := ecs.Resource[registry](app)
	names = foldTags(names)
	switch {
	case len(names) == 0 || names[0] == "":
		_ = app.Fail(fmt.Errorf("modifier.UseTags was given %q, want one or more names", names))
	case r.started():
		_, err := r.tags.setOf(names)
		_ = app.Fail(err)
	default:
		r.tags.names = append(r.tags.names, names...)
	}
	return Tags{r, names}
}

// Cleanse ends the character's instances that have any of the tags, except holds. It is predicted.
// Whatever the instances have already forbidden in this move stays forbidden until the next move.
func (t Tags) Cleanse(m *systems.Move) {
	set, _ := t.registry.tags.setOf(t.names) // UseTags has declared them
	t.registry.remove(m, selection{Tags: set, Scope: every})
}

// tagSet has a bit for each of an app's tags.
type tagSet [maxTags / 32]uint32

func (s tagSet) overlaps(other tagSet) bool {
	return s[0]&other[0]|s[1]&other[1]|s[2]&other[2]|s[3]&other[3] != 0
}

func (s tagSet) with(other tagSet) tagSet {
	for i := range s {
		s[i] |= other[i]
	}
	return s
}

// tagTable gives each of an app's tags a bit.
type tagTable struct {
	names []string
	bits  map[string]tagSet
}

// foldTags returns tags in lower case and in order, each once.
func foldTags(tags []string) (folded []string) {
	for _, tag := range tags {
		folded = append(folded, strings.ToLower(tag))
	}
	slices.Sort(folded)
	return slices.Compact(folded)
}

func (t *tagTable) number(kinds []*kind) error {
	for _, k := range kinds {
		t.names = append(append(t.names, k.Tags...), k.Immune...)
		for _, version := range k.versions {
			t.names = append(append(t.names, version.Tags...), version.Immune...)
		}
	}
	t.names = foldTags(t.names)
	if len(t.names) > maxTags {
		return fmt.Errorf("modifiers have %d tags, over the limit of %d", len(t.names), maxTags)
	}
	t.bits = map[string]tagSet{}
	for i, name := range t.names {
		var bit tagSet
		bit[i/32] = 1 << (i % 32)
		t.bits[name] = bit
	}
	for _, k := range kinds {
		k.tags, _ = t.setOf(k.Tags)
		k.immune, _ = t.setOf(k.Immune)
	}
	return nil
}

// bit returns the set of one tag, which is empty if the tag is not declared.
func (t *tagTable) bit(tag string) tagSet { return t.bits[strings.ToLower(tag)] }

func (t *tagTable) setOf(tags []string) (set tagSet, err error) {
	for _, tag := range tags {
		bit := t.bit(tag)
		if bit == (tagSet{}) {
			// The clone keeps callers' tags off the heap.
			return tagSet{}, fmt.Errorf("the tag %q is not declared by any kind or by modifier.UseTags; the tags are %q", strings.Clone(tag), t.names)
		}
		set = set.with(bit)
	}
	return set, nil
}
