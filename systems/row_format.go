package systems

import (
	"fmt"
	"reflect"
	"unsafe"

	arche "github.com/mlange-42/arche/ecs"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/internal/replica"
	"github.com/surefoot-go/surefoot/internal/schema"
)

// group is the fields of one component that are replicated, as lanes of a row.
type group struct {
	layout    *schema.Layout
	component arche.ID
	lanes     []schema.Lane
	// first is the row's index of lanes[0], and present that of the lane which
	// says whether the entity has the component.
	first, present int
	// position indexes the lanes that are tagged so.
	position []int
	blend    func(shown unsafe.Pointer, span *replica.Span)
}

func newGroup[T any](app *ecs.App, sent func(*schema.Field) bool) group {
	layout, err := schema.Of(reflect.TypeFor[T]())
	_ = app.Fail(err)
	g := group{layout: layout, component: arche.ComponentID[T](app.World())}
	for i := range layout.Fields {
		if field := &layout.Fields[i]; sent(field) {
			lanes, err := schema.Lanes(field)
			if err != nil {
				_ = app.Fail(fmt.Errorf("%s.%s: %w", layout.Name, field.Path, err))
			}
			g.lanes = append(g.lanes, lanes...)
		}
	}
	return g
}

func setBlend[T any](g *group, blend func(shown, from, to *T, share float64)) {
	var from, to T
	g.blend = func(shown unsafe.Pointer, span *replica.Span) {
		for i := range g.lanes {
			g.lanes[i].Set(unsafe.Pointer(&from), span.From[g.first+i])
			g.lanes[i].Set(unsafe.Pointer(&to), span.To[g.first+i])
		}
		blend((*T)(shown), &from, &to, span.Share)
	}
}

// in returns the group's lanes of a row.
func (g *group) in(row []uint32) []uint32 { return row[g.first:][:len(g.lanes)] }

func (g *group) read(row []uint32, p unsafe.Pointer) {
	row = g.in(row)
	for i := range g.lanes {
		row[i] = g.lanes[i].Get(p)
	}
}

func (g *group) show(p unsafe.Pointer, span replica.Span) {
	if span.To[g.present] == 0 {
		span = replica.Span{From: span.From, To: span.From}
	}
	switched := span.Switched()
	for i := range g.lanes {
		g.lanes[i].Blend(p, span.From[g.first+i], span.To[g.first+i], span.Share, switched)
	}
	if g.blend != nil {
		held := span // only a custom blend makes it escape
		g.blend(p, &held)
	}
}

// column is one lane and its place in a row.
type column struct {
	*schema.Lane
	at int
}

func (g *group) column(path string) column {
	for i := range g.lanes {
		if g.lanes[i].Field.Path == path {
			return column{&g.lanes[i], g.first + i}
		}
	}
	panic("systems: " + g.layout.Name + "." + path + " is not replicated")
}

func (c column) float(row []uint32) float64 { return c.Float(row[c.at]) }

// rowFormat lays out all that is replicated of an entity.
type rowFormat struct {
	*replica.Format
	// character is the lane that says whether the entity is one.
	character int
	// space is the lane that completes a character's deck to a space.
	space int
	// proxied is the predicted state that has something for proxies.
	proxied []*stateType

	position                                         [3]column
	yaw, radius, height, deck, mode, cuts, isBlocker column
}

func (f *rowFormat) layOut(c *core) error {
	f.Format = replica.NewFormat(c.types.Events)
	f.character = f.AddLane(schema.Unsigned(1), 0)
	f.space = f.AddLane(schema.Code{Max: 1<<spaceBits - 1, Bits: spaceBits, Opaque: true}, 0)
	f.Keep(f.space, maxEase)
	f.AddGroup(replica.Public, []int{f.character, f.space})
	for _, state := range c.states {
		if len(state.lanes) > 0 {
			f.proxied = append(f.proxied, state)
			all, _ := f.addLanes(&state.group, f.character, state.initial)
			f.AddGroup(replica.Public, all)
		}
	}
	for _, g := range c.replicated {
		present := f.AddLane(schema.Unsigned(1), 0)
		all, public := f.addLanes(g, present, g.layout.New())
		f.AddGroup(replica.Public, append(public, present))
		f.AddGroup(replica.Owner, append(all, present))
		f.AddGroup(replica.Controller, append(all, present))
	}
	movement := c.movement.state
	for axis := range f.position {
		f.position[axis] = movement.column(fmt.Sprintf("Position[%d]", axis))
	}
	f.yaw, f.deck, f.cuts = movement.column("Yaw"), movement.column("Deck"), movement.column("Teleports")
	f.radius, f.height = movement.column("Capsule.Radius"), movement.column("Capsule.Height")
	f.mode = movement.column("Mode")
	f.isBlocker = c.settings.state.column("Blocks")
	if worst := f.WorstBits(); worst > replica.MaxLaneBits+2+spaceBits {
		return fmt.Errorf("all proxy and replicated fields together can take %d bytes, over the limit of %d: give them ranges, or send them as messages",
			worst/8, replica.MaxLaneBits/8)
	}
	return nil
}

func (f *rowFormat) addLanes(g *group, present int, initial unsafe.Pointer) (all, public []int) {
	g.first, g.present = len(f.Codes), present
	for _, lane := range g.lanes {
		at := f.AddLane(lane.Code, lane.Get(initial))
		if all = append(all, at); !lane.Field.Owner {
			public = append(public, at)
		}
	}
	return all, public
}
