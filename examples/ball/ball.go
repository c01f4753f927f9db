// Package ball is a ball game's core: a walled pitch, a ball that any player can kick, and a goal at each end.
package ball

import (
	"math"
	"slices"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/plugins/scenery"
	"github.com/surefoot-go/surefoot/systems"
)

// These are in metres.
const (
	// Length, Width and GoalWidth are measured from the middle.
	Length    = 20.0
	Width     = 12.0
	GoalWidth = 4.0
	Radius    = 0.3
	// Reach is the widest gap between a player's capsule and a ball that it can kick.
	Reach = 0.6
)

// Input is what the player asks for.
type Input struct {
	Kick bool `net:"press"`
}

// Score is a component of the ball. It counts the goals at each end.
type Score struct{ North, South uint8 }

// Plugins returns what server and clients list.
func Plugins() []ecs.Plugin {
	box := func(x0, z0, x1, z1, top float64) collision.Geometry {
		return collision.Box(mgl64.Vec3{x0, -1, z0}, mgl64.Vec3{x1, top, z1})
	}
	const x, z, high = Width, Length, 12
	pitch := slices.Concat(box(-x, -z, x, z, 0), box(-x-1, -z, -x, z, high), box(x, -z, x+1, z, high), box(-x, -z-1, x, -z, high), box(-x, z, x, z+1, high))
	return []ecs.Plugin{systems.Movement{Level: &collision.Level{Solid: collision.Must(collision.NewMesh(pitch))}}, ecs.Func("ball", build)}
}

func build(app *ecs.App) error {
	input, editor := systems.Input[Input](app), scenery.Edit(app)
	systems.Replicated[Score](app)
	if systems.ServerOf(app) != nil {
		if err := app.AddSystem(ecs.Logic, "ball.referee", referee(app)); err != nil {
			return err
		}
	}
	return systems.OnMove(app, systems.Abilities, "ball.kick", func(m *systems.Move) {
		if !input.Of(m).Kick {
			return
		}
		if ball, near := editor.Nearest(m, Reach); near {
			_ = editor.Kick(m, ball.ID, exact.RotateY(mgl64.Vec3{0, 3, -12}, m.Input.Yaw), 0) // a rival's kick may come first
		}
	})
}

// referee brings out the ball, counts goals, and puts the ball back after each.
func referee(app *ecs.App) ecs.System {
	var ball ecs.Entity
	spot := mgl64.Vec3{0, 3, 0}
	return func(time.Duration) (err error) {
		if ball.IsZero() {
			ball, err = scenery.Toss(app, scenery.Loose{Radius: Radius, Position: spot})
			ecs.Set(app, ball, Score{})
			return err
		}
		pose, _ := scenery.PoseOf(app, ball)
		if math.Abs(pose.Position[2]) < Length-1 || math.Abs(pose.Position[0]) > GoalWidth {
			return nil
		}
		if score := ecs.Get[Score](app, ball); pose.Position[2] < 0 {
			score.North++
		} else {
			score.South++
		}
		return scenery.Place(app, ball, spot, 0)
	}
}
