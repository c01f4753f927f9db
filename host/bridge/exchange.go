package bridge

import (
	"reflect"
	"slices"
	"unsafe"

	"github.com/go-gl/mathgl/mgl64"
	arche "github.com/mlange-42/arche/ecs"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/internal/state/catalog"
	"github.com/surefoot-go/surefoot/plugins/scenery"
	"github.com/surefoot-go/surefoot/systems"
)

// layoutVersion changes with the exchange, the records in it, or the schema. A page
// refuses a client of another version. host/page/js/layout.ts is the other side.
const layoutVersion = 1

// exchange is the memory that a page reads in place. It writes only args and request.
type exchange struct {
	// schema is first in every version.
	schema string
	args   [9]float64
	// stats are the round trip in ms, corrections, moves, bytes in and out, the world time in seconds, and 1 if stalled.
	stats [7]float64
	hit   hit

	rows []row
	// addresses has the addresses of each row's components in turn, with nil for a component that it lacks.
	addresses []unsafe.Pointer
	// inputAddresses has the address of each input.
	inputAddresses []unsafe.Pointer
	// modified has each row's modifiers in turn.
	modified []modified
	bodies   []body
	events   []event

	request []byte
	reply   unsafe.Pointer
	failure string
	// isBusy is set during a call. If the page finds it set afterwards, the call has not finished.
	isBusy bool //nolint:unused // only a browser build writes it, for the page to read
}

// key tells entities apart, with or without a network id. A slot is reused with a new generation.
type key struct{ slot, generation uint32 }

func keyOf(e ecs.Entity) key { return key{e.ID(), e.Generation()} }

// row is an entity, and the pose at which to draw it.
type row struct {
	position           mgl64.Vec3
	yaw                float64
	key                key
	id                 components.NetID
	kind               uint8
	isCharacter, isOwn bool
}

// body is the pose of one of the level's bodies.
type body struct {
	position mgl64.Vec3
	yaw      float64
	isOn     bool
}

type event struct {
	value       unsafe.Pointer
	who         key
	topic       uint16
	isRetracted bool
}

// position is where in a replicated component its entity's position is.
type position struct {
	component arche.ID
	offset    int
}

func (b *bridge) notePosition(group *catalog.Group) {
	for _, f := range group.Layout.Fields {
		if f.Position && f.Kind == reflect.Float64 {
			b.positions = append(b.positions, position{group.Component, f.Offset})
			return
		}
	}
}

// chooseEntities gives the page every entity that has a network id or a component that it knows.
func (b *bridge) chooseEntities() {
	world := b.app.World()
	b.ids.net = arche.ComponentID[components.NetID](world)
	b.ids.pose = arche.ComponentID[components.Shown](world)
	b.ids.scenery = arche.ComponentID[components.Scenery](world)
	wanted := anyOf{arche.All(b.ids.net)}
	for _, c := range b.components {
		wanted.mask.Set(c.id, true)
	}
	b.shown = &wanted
}

// anyOf matches the entities that have any of its components.
type anyOf struct{ mask arche.Mask }

func (f *anyOf) Matches(has *arche.Mask) bool { return has.ContainsAny(&f.mask) }

// gather fills in the exchange for the world as it is now.
func (b *bridge) gather() {
	own, hasOwn := b.client.Character()
	b.rows, b.addresses, b.modified = b.rows[:0], b.addresses[:0], b.modified[:0]
	for query := b.app.World().Query(b.shown); query.Next(); {
		b.rows = append(b.rows, row{isOwn: hasOwn && query.Entity() == own})
		added := &b.rows[len(b.rows)-1]
		b.fillRow(added, &query)
		for i := range b.components {
			b.addresses = append(b.addresses, query.Get(b.components[i].id))
		}
		if b.modifiers != nil {
			b.modified = b.modifiers.add(b.modified, query.Entity(), added.isCharacter)
		}
	}

	b.inputAddresses = b.inputAddresses[:0]
	for i := range b.inputs {
		in, address := &b.inputs[i], b.inputs[i].own
		if in.ofCharacter && hasOwn && b.app.World().Has(own, in.id) {
			address = b.app.World().Get(own, in.id)
		}
		b.inputAddresses = append(b.inputAddresses, address)
	}

	now := b.client.Level()
	b.bodies = b.bodies[:0]
	for i := range now.Level().Bodies {
		pose := now.Level().Pose(i, now.Time())
		b.bodies = append(b.bodies, body{pose.Position, pose.Yaw, now.IsOn(i)})
	}

	stats := b.client.Stats()
	b.stats = [...]float64{
		stats.RTT.Seconds() * 1000, float64(stats.Corrections), float64(stats.Moves), float64(stats.BytesIn), float64(stats.BytesOut), now.Time().Seconds(), 0,
	}
	if b.client.Stalled() {
		b.stats[6] = 1
	}
}

func (b *bridge) fillRow(r *row, query *arche.Query) {
	e := query.Entity()
	r.key = keyOf(e)
	if id := (*components.NetID)(query.Get(b.ids.net)); id != nil {
		r.id = *id
	}
	if shown := (*components.Shown)(query.Get(b.ids.pose)); shown != nil {
		r.position, r.yaw, r.isCharacter = shown.Position, shown.Yaw, true
		if len(b.kinds) > 1 {
			r.kind = uint8(slices.Index(b.kinds, systems.KindOf(b.app, e)))
		}
		return
	}
	if query.Has(b.ids.scenery) {
		pose, _ := scenery.PoseOf(b.app, e)
		r.position, r.yaw = pose.Position, pose.Yaw
		return
	}
	for _, p := range b.positions {
		if value := query.Get(p.component); value != nil {
			r.position = *(*mgl64.Vec3)(unsafe.Add(value, p.offset))
			return
		}
	}
}
