package bench

import (
	"strconv"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/plugins/mantle"
	"github.com/surefoot-go/surefoot/plugins/slide"
	"github.com/surefoot-go/surefoot/plugins/wallrun"
	"github.com/surefoot-go/surefoot/systems"
)

// mantling puts a low fence round every fifth spawn, and has players jump once in 2 s.
var mantling = feature{
	name:    "mantling",
	plugins: list(mantle.Plugin{}),
	setUp: func(c *course, movement *systems.Movement) {
		var fence collision.Geometry
		for yaw := 0.0; yaw < 360; yaw += 90 {
			fence = append(fence, collision.Box(mgl64.Vec3{-1.5, -1, 1.1}, mgl64.Vec3{1.5, 1.1, 1.5}).Turned(yaw)...)
		}
		buildAtSpawns(c, movement.Level, "fence", 2, fence)
	},
	play: func(t turn) {
		if t.every(2 * time.Second) {
			ecs.Get[components.Input](t.app, t.character).Jump = true
		}
	},
	outcome: events[mantle.Started],
}

// wallRunning puts every fifth spawn in an alley.
var wallRunning = feature{
	name:    "wall running",
	plugins: list(wallrun.Plugin{MinSpeed: 2}),
	setUp: func(c *course, movement *systems.Movement) {
		wall := collision.Box(mgl64.Vec3{0.7, -2, -6}, mgl64.Vec3{1, 5, 6})
		buildAtSpawns(c, movement.Level, "alley", 4, append(wall, wall.Turned(180)...))
	},
	outcome: events[wallrun.Started],
}

// sliding has players hold the slide button for a third of the time.
var sliding = feature{
	name:    "sliding",
	plugins: list(slide.Plugin{MinSpeed: 4.5}),
	play: func(t turn) {
		if t.every(time.Second) {
			ecs.Get[slide.Input](t.app, t.character).Slide = t.random.IntN(3) == 0
		}
	},
	outcome: events[slide.Started],
}

// buildAtSpawns adds a body at every fifth spawn, from the first that is given.
func buildAtSpawns(c *course, level *collision.Level, name string, first int, shape collision.Geometry) {
	for i := first; i < len(c.walkers); i += 5 {
		mesh, err := collision.NewMesh(shape.Moved(c.walkers[i].position))
		if err != nil {
			panic(err) // every size is written in the code
		}
		level.Bodies = append(level.Bodies, collision.Body{Name: name + " " + strconv.Itoa(i), Mesh: mesh})
	}
}
