package systems

import (
	"fmt"
	"slices"
	"strings"

	"github.com/surefoot-go/surefoot/internal/schema"
)

// label is a name that reports give to a part of a plugin's state.
type label struct{ path, name string }

// Label has corrections and plugintest call a part of the state by name, and
// report it ahead of other fields and of later labels. It is for an array whose
// indexes would tell a reader nothing. path is written as in Go: "Slots[2]".
func (h StateHandle[T]) Label(path, name string) StateHandle[T] {
	l, layout := label{path, name}, made(h.state).layout
	if !slices.ContainsFunc(layout.Fields, func(f schema.Field) bool { return l.covers(f.Path) }) {
		_ = h.state.app.Fail(fmt.Errorf("%s has no field %q to label", layout.Name, path))
	}
	h.state.labels = append(h.state.labels, l)
	return h
}

func (l label) covers(path string) bool {
	rest, found := strings.CutPrefix(path, l.path)
	return found && (rest == "" || rest[0] == '.' || rest[0] == '[')
}

// labelFields renames the fields of all state, and returns them in the order of
// a report. The handshake and the wire go by each type's own layout.
func (c *core) labelFields() []*schema.Field {
	var labelled, others []*schema.Field
	joined := c.types.State.Fields
	for _, state := range c.states {
		byLabel := make([][]*schema.Field, len(state.labels))
		for i, own := range state.layout.Fields {
			if at := slices.IndexFunc(state.labels, func(l label) bool { return l.covers(own.Path) }); at >= 0 {
				joined[i].Path = state.labels[at].name + own.Path[len(state.labels[at].path):]
				byLabel[at] = append(byLabel[at], &joined[i])
			} else {
				others = append(others, &joined[i])
			}
		}
		labelled, joined = append(labelled, slices.Concat(byLabel...)...), joined[len(state.layout.Fields):]
	}
	return append(labelled, others...)
}
