package modifier

import (
	"fmt"
	"slices"
	"strings"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/systems"
)

const maxTags = 64

// Tags works on all instances with any of some tags, from a step or an effect.
type Tags struct {
	registry *registry
	names    []string
}

// UseTags returns the Tags of some names, and declares those that no kind has,
// for Options.Tags. Call it from a plugin's Build. It brings a pool with it.
func UseTags(app *ecs.App, names ...string) Tags {
	app.Include(Plugin{})
	r := ecs.Resource[registry](app)
	names = foldTags(names)
	_ = app.Fail(r.needPool("modifier.UseTags"))
	switch {
	case len(names) == 0 || names[0] == "":
		_ = app.Fail(fmt.Errorf("modifier.UseTags was given %q, want one or more names", names))
	case r.started():
		_, err := r.tags.mask(names)
		_ = app.Fail(err)
	default:
		r.tags.names = append(r.tags.names, names...)
	}
	return Tags{r, names}
}

// Cleanse ends the character's instances with any of the tags, except those that
// are held. It is predicted. What they forbade in this move stays forbidden for it.
func (t Tags) Cleanse(m *systems.Move) {
	mask, _ := t.registry.tags.mask(t.names) // UseTags has declared them
	t.registry.store.remove(m, selection{Tags: mask, Scope: every})
}

// tagTable gives each of an app's tags a bit.
type tagTable struct {
	names []string
	bits  map[string]uint64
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
	}
	t.names = foldTags(t.names)
	if len(t.names) > maxTags {
		return fmt.Errorf("modifiers have %d tags, over the limit of %d", len(t.names), maxTags)
	}
	t.bits = map[string]uint64{}
	for i, name := range t.names {
		t.bits[name] = 1 << i
	}
	for _, k := range kinds {
		k.tags, _ = t.mask(k.Tags)
		k.immune, _ = t.mask(k.Immune)
	}
	return nil
}

func (t *tagTable) bit(tag string) uint64 { return t.bits[strings.ToLower(tag)] }

func (t *tagTable) mask(tags []string) (mask uint64, err error) {
	for _, tag := range tags {
		bit := t.bit(tag)
		if bit == 0 {
			// The clone keeps callers' tags off the heap.
			return 0, fmt.Errorf("the tag %q is not declared by any kind or by modifier.UseTags; the tags are %q", strings.Clone(tag), t.names)
		}
		mask |= bit
	}
	return mask, nil
}
