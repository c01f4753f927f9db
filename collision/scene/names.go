package scene

import (
	"path"
	"regexp"
	"slices"
	"strings"
)

var (
	// These end the name of a copy: in Blender, and in Godot, Unity and the rest.
	blenderCopy = regexp.MustCompile(`\.\d{3,}$`)
	anyCopy     = regexp.MustCompile(`(\d+|\(\d+\))$`)
	// A slash goes too, since * would not match one.
	separators = strings.NewReplacer(" ", "", "-", "", "_", "", "/", "")
	// literal leaves * as the only character that path.Match does not take as it is.
	literal = strings.NewReplacer(`\`, `\\`, "[", `\[`, "?", `\?`)
)

func plain(name string) string { return separators.Replace(strings.ToLower(name)) }

// names is all that something can be picked by, in plain form.
type names struct {
	words []string
	// values are "key=value", and numbers are a tile's "layer:3" and the like.
	values, numbers []string
}

func (l *Label) names() (n names) {
	n.words = []string{plain(l.Class)}
	for _, name := range append([]string{l.Name}, l.Tags...) {
		original := blenderCopy.ReplaceAllString(name, "")
		n.words = append(n.words, plain(name), plain(original), plain(anyCopy.ReplaceAllString(original, "")))
	}
	for key, value := range l.Properties {
		switch truth, ok := value.truth(); {
		case truth:
			n.words = append(n.words, plain(key))
			n.values = append(n.values, plain(key)+"=true")
		case ok:
			n.values = append(n.values, plain(key)+"=false")
		}
		if found, _ := find(flag, key); found { // such as collision="one-way"
			n.words = append(n.words, plain(value.Text))
		}
		n.values = append(n.values, plain(key)+"="+plain(value.Text))
	}
	n.words = slices.Compact(n.words)
	return n
}

// pattern is a name in a rule.
type pattern string

func newPattern(name string) pattern { return pattern(literal.Replace(plain(name))) }

func (p pattern) picks(n names) bool {
	matches := func(name string) bool {
		ok, _ := path.Match(string(p), name) // literal has left no bad syntax
		return ok && name != ""
	}
	// Without the signs, "spawn*" would pick whatever has a spawn rate, or a tileset called "spawners".
	return slices.ContainsFunc(n.words, matches) ||
		strings.Contains(string(p), "=") && slices.ContainsFunc(n.values, matches) ||
		(p == "*" || strings.Contains(string(p), ":")) && slices.ContainsFunc(n.numbers, matches)
}

// picker is a list of patterns.
type picker struct {
	patterns []pattern
	known    map[*Label]bool
}

func newPicker(patterns ...pattern) *picker { return &picker{patterns, map[*Label]bool{}} }

// within reports whether the picker picks a label or any of its parents.
func (p *picker) within(l *Label) bool {
	if l == nil {
		return false
	}
	picked, ok := p.known[l]
	if !ok {
		n := l.names()
		picked = slices.ContainsFunc(p.patterns, func(p pattern) bool { return p.picks(n) }) || p.within(l.Parent)
		p.known[l] = picked
	}
	return picked
}
