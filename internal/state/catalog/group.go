package catalog

import (
	"errors"
	"fmt"
	"reflect"
	"unsafe"

	"github.com/go-gl/mathgl/mgl64"
	arche "github.com/mlange-42/arche/ecs"

	"github.com/surefoot-go/surefoot/internal/netcode/snapshot/replica"
	"github.com/surefoot-go/surefoot/internal/state/schema"
)

// Group is the fields of one component that are replicated, as lanes of a row.
type Group struct {
	Layout    *schema.Layout
	Component arche.ID
	// Part is a replicated component's type of part.
	Part int

	lanes []schema.Lane
	// blank has each lane's value for a zero field.
	blank []uint32
	// first is the row's index of lanes[0]. A part can be anywhere, so its row is
	// taken to begin at the lane which says whether the entity has it.
	first int
	// position indexes the lanes that are tagged so.
	position []int
	blend    func(shown unsafe.Pointer, from, to []uint32, share float64)
	// anyBlend is that of the RowFormat which has it, if one does.
	anyBlend *bool
}

func newGroup(w *arche.World, t reflect.Type, sent func(*schema.Field) bool) (Group, error) {
	layout, err := schema.Of(t)
	g := Group{Layout: layout, Component: arche.TypeID(w, t)}
	for i := range layout.Fields {
		field := &layout.Fields[i]
		if !sent(field) {
			continue
		}
		lanes, laneErr := schema.Lanes(field)
		if laneErr != nil {
			err = errors.Join(err, fmt.Errorf("%s.%s: %w", layout.Name, field.Path, laneErr))
		}
		g.lanes = append(g.lanes, lanes...)
	}
	for i := range g.lanes {
		g.blank = append(g.blank, g.lanes[i].Zero())
	}
	return g, err
}

// newReplicated describes a type that is sent whole. It is usable even with an error.
func newReplicated(w *arche.World, t reflect.Type) (*Group, error) {
	g, err := newGroup(w, t, func(*schema.Field) bool { return true })
	g.first = 1
	for i, lane := range g.lanes {
		if lane.Field.Position {
			g.position = append(g.position, i)
		}
	}
	if len(g.position) != 0 && len(g.position) != 3 {
		err = errors.Join(err, fmt.Errorf("%s has %d floats tagged position, want 3", g.Layout.Name, len(g.position)))
	}
	return &g, err
}

func (g *Group) goType() reflect.Type { return g.Layout.Type }

// SetBlend has a plugin's own function finish each Show.
func SetBlend[T any](g *Group, blend func(shown, from, to *T, share float64)) {
	if g.anyBlend != nil {
		*g.anyBlend = true
	}
	var from, to T
	g.blend = func(shown unsafe.Pointer, fromLanes, toLanes []uint32, share float64) {
		for i := range g.lanes {
			g.lanes[i].Set(unsafe.Pointer(&from), fromLanes[i])
			g.lanes[i].Set(unsafe.Pointer(&to), toLanes[i])
		}
		blend((*T)(shown), &from, &to, share)
	}
}

// HasBlend reports whether SetBlend has been called.
func (g *Group) HasBlend() bool { return g.blend != nil }

// In returns the group's lanes of a row.
func (g *Group) In(row []uint32) []uint32 { return row[g.first:][:len(g.lanes)] }

// Record quantizes the component at p into a row.
func (g *Group) Record(row []uint32, p unsafe.Pointer) {
	row = g.In(row)
	extent := g.Layout.Extent(p)
	for i := range g.lanes {
		if g.lanes[i].Offset() >= extent {
			copy(row[i:], g.blank[i:])
			break
		}
		row[i] = g.lanes[i].Get(p)
	}
}

// PositionIn returns the field tagged position, if the component has one.
func (g *Group) PositionIn(row []uint32) (position mgl64.Vec3, ok bool) {
	for axis, lane := range g.position {
		position[axis] = g.lanes[lane].Float(row[g.first+lane])
	}
	return position, len(g.position) > 0
}

// Shift adds to the field tagged position of the component at p.
func (g *Group) Shift(p unsafe.Pointer, by mgl64.Vec3) {
	for axis, lane := range g.position {
		g.lanes[lane].AddFloat(p, by[axis])
	}
}

// Show sets the component at p to what it was within a span.
func (g *Group) Show(p unsafe.Pointer, span replica.Span) {
	from, to := g.In(span.From), g.In(span.To)
	switched := span.Switched()
	for i := range g.lanes {
		g.lanes[i].Blend(p, from[i], to[i], span.Share, switched)
	}
	if g.blend != nil {
		g.blend(p, from, to, span.Share)
	}
}

// Column is one lane and its place in a row.
type Column struct {
	*schema.Lane
	At int
}

// FloatIn returns the column's number in a row.
func (c Column) FloatIn(row []uint32) float64 { return c.Float(row[c.At]) }

func (g *Group) column(path string) Column {
	for i := range g.lanes {
		if g.lanes[i].Field.Path == path {
			return Column{&g.lanes[i], g.first + i}
		}
	}
	panic("catalog: " + g.Layout.Name + "." + path + " is not replicated")
}
