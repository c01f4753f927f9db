package catalog

import (
	"fmt"
	"slices"
	"strings"

	"github.com/surefoot-go/surefoot/internal/state/schema"
)

// label is a name that reports give to a part of a plugin's state.
type label struct{ path, name string }

// Label names the part of the state at a path.
func (s *State) Label(path, name string) { s.labels = append(s.labels, label{path, name}) }

// checkLabels names a label that covers no field.
func (s *State) checkLabels() error {
	for _, l := range s.labels {
		if !slices.ContainsFunc(s.Layout.Fields, func(f schema.Field) bool { return l.covers(f.Path) }) {
			return fmt.Errorf("%s has no field %q to label", s.Layout.Name, l.path)
		}
	}
	return nil
}

func (l label) covers(path string) bool {
	rest, found := strings.CutPrefix(path, l.path)
	return found && (rest == "" || rest[0] == '.' || rest[0] == '[')
}

// labelFields renames the fields of all state, and returns them in the order of
// a report. The handshake and the wire go by each type's own layout.
func (c *Catalog) labelFields() []*schema.Field {
	var labelled, others []*schema.Field
	joined := c.Types.State.Fields
	for _, state := range c.States {
		byLabel := make([][]*schema.Field, len(state.labels))
		for i, own := range state.Layout.Fields {
			at := slices.IndexFunc(state.labels, func(l label) bool { return l.covers(own.Path) })
			if at < 0 {
				others = append(others, &joined[i])
				continue
			}
			joined[i].Path = state.labels[at].name + own.Path[len(state.labels[at].path):]
			byLabel[at] = append(byLabel[at], &joined[i])
		}
		labelled = append(labelled, slices.Concat(byLabel...)...)
		joined = joined[len(state.Layout.Fields):]
	}
	return append(labelled, others...)
}
