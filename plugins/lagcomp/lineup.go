package lagcomp

import (
	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/internal/sim/boxes"
	"github.com/surefoot-go/surefoot/internal/sim/geom"
	"github.com/surefoot-go/surefoot/internal/sim/mover"
)

// freshShots is how many shots of a volley each read all characters afresh.
const freshShots = 4

// lineup is the broad phase for shots that are not rewound: the characters where this app last drew them.
// It is shared by a volley, which is the shots of one system, or of the events that are queued together.
type lineup struct {
	boxes      boxes.List
	characters []ecs.Entity
	// shots counts those of this volley, and resizes is the store's count when the boxes were read.
	shots   int
	resizes uint64
	found   []int32
}

// volleyEnded is queued by a volley's first shot, and so is delivered before any other system runs.
type volleyEnded struct{}

func (l *lineup) start(app *ecs.App) {
	ecs.On(app, func(ecs.Entity, volleyEnded) { l.shots = 0 })
}

// appendNear appends at least the characters that are drawn within a radius of a line.
func (l *lineup) appendNear(near []ecs.Entity, app *ecs.App, from, to mgl64.Vec3, radius float64) []ecs.Entity {
	if l.shots++; l.shots == 1 {
		ecs.Emit(app, ecs.Entity{}, volleyEnded{})
	}
	if store := ecs.Resource[mover.Store](app); l.shots <= freshShots || l.resizes != store.Resizes {
		l.read(store)
	}
	line := boxes.NewLine(geom.From(from), geom.From(to), radius)
	l.found = l.boxes.Along(l.found[:0], &line)
	for _, i := range l.found {
		near = append(near, l.characters[i])
	}
	return near
}

func (l *lineup) read(store *mover.Store) {
	const slack = 0.01 // metres, for rounding
	l.boxes.Clear()
	l.characters, l.resizes = l.characters[:0], store.Resizes
	store.EachShown(func(e ecs.Entity, state *components.Movement, shown *components.Shown) {
		box := geom.Cube(geom.From(shown.Position), state.Capsule.Radius+slack)
		box.Lo.Y += state.Capsule.Radius
		box.Hi.Y += geom.Max(state.Capsule.Height-state.Capsule.Radius, state.Capsule.Radius)
		l.boxes.Add(box)
		l.characters = append(l.characters, e)
	})
}
