package systems

import (
	"fmt"
	"reflect"
	"time"
	"unsafe"

	"github.com/go-gl/mathgl/mgl64"
	arche "github.com/mlange-42/arche/ecs"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/exact"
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
		span.To, span.Share = span.From, 0
	}
	for i := range g.lanes {
		g.lanes[i].Blend(p, span.From[g.first+i], span.To[g.first+i], span.Share)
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
	// proxied is the predicted state that has something for proxies.
	proxied []*stateType

	position                                   [3]column
	yaw, radius, height, deck, cuts, isBlocker column
}

func (f *rowFormat) layOut(c *core) error {
	f.Format = replica.NewFormat(c.types.Events)
	f.character = f.AddLane(schema.Unsigned(1), 0)
	f.AddGroup(replica.Public, []int{f.character})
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
	f.isBlocker = c.settings.state.column("Blocks")
	if worst := f.WorstBits(); worst > replica.MaxLaneBits {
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

// Pose is where a character is seen.
type Pose struct {
	Position mgl64.Vec3
	Yaw      float64
	Capsule  components.Capsule
}

// sighting is a character between two rows.
type sighting struct {
	Pose
	// velocity is relative to the deck.
	velocity   mgl64.Vec3
	deck, cuts uint32
}

// positionIn returns a row's position, which is in its deck's space if it has one.
func (f *rowFormat) positionIn(row []uint32) mgl64.Vec3 {
	return mgl64.Vec3{f.position[0].float(row), f.position[1].float(row), f.position[2].float(row)}
}

// uncut holds a span at its first row if a teleport lies within it.
func (f *rowFormat) uncut(span replica.Span) replica.Span {
	switch {
	case span.From[f.cuts.at] == span.To[f.cuts.at]:
		return span
	case span.Share < 1:
		return replica.Span{From: span.From, To: span.From}
	}
	return replica.Span{From: span.To, To: span.To}
}

// sight places a character as it was at proxyTime, on its deck as that is at worldTime.
func (c *core) sight(span replica.Span, proxyTime, worldTime time.Duration) sighting {
	f := &c.rows
	from, to := f.positionIn(span.From), f.positionIn(span.To)
	s := sighting{deck: span.From[f.deck.at], cuts: span.From[f.cuts.at]}
	if toDeck := span.To[f.deck.at]; toDeck != s.deck {
		then := proxyTime + time.Duration((1-span.Share)*float64(span.Length))
		to = c.level.Pose(int(s.deck)-1, then).ToLocal(c.level.Pose(int(toDeck)-1, then).ToWorld(to))
	}
	s.Position = exact.Lerp(from, to, span.Share)
	if span.Length > 0 {
		s.velocity = exact.Scale(to.Sub(from), float64(time.Second)/float64(span.Length))
	}
	if s.deck != 0 {
		pose := c.level.Pose(int(s.deck)-1, worldTime)
		s.Position, s.velocity = pose.ToWorld(s.Position), exact.RotateY(s.velocity, pose.Yaw)
	}
	yaw := f.yaw.float(span.From)
	s.Yaw = exact.WrapAngle(yaw + float64(span.Share*exact.Turn(yaw, f.yaw.float(span.To))))
	s.Capsule = components.Capsule{Radius: f.radius.float(span.From), Height: f.height.float(span.From)}
	return s
}
