package main

import (
	"errors"
	"math"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/plugins/forced"
	"github.com/surefoot-go/surefoot/plugins/scenery"
	"github.com/surefoot-go/surefoot/systems"
)

// Buttons is the input beside components.Input.
type Buttons struct {
	Dash bool `net:"press"`
}

// Moves is what a hero remembers from one move to the next.
type Moves struct {
	// Wall is the way out from the wall that it clings to, or zero.
	Wall                    int8 `net:"proxy,discrete"`
	cling, kicked, recharge time.Duration
	// bounced says that it has landed on a head since it last stood, climbed or jumped off a wall.
	bounced bool
}

// Events, which reach each screen once however often a move is run.
type (
	Dashed  struct{}
	Stomped struct{ Victim components.NetID }
)

func (w world) buildMoves(app *ecs.App) error {
	systems.Replicated[Player](app)
	scenery.Watch(app) // coins are zones, so touching one is the event scenery.Entered
	buttons, state := systems.Input[Buttons](app), systems.Predicted[Moves](app)
	dashed, stomped := systems.Event[Dashed](app).ForProxies(), systems.Event[Stomped](app).ForProxies()
	mover, sense := forced.Use(app), systems.Sense(app, 0)

	dash := func(m *systems.Move) {
		s := state.Of(m)
		if s.recharge = max(0, s.recharge-m.Delta); !buttons.Of(m).Dash || s.recharge > 0 {
			return
		}
		leg := forced.Constant(mgl64.Vec3{math.Copysign(22, -m.State.Yaw), 0, 0}, 170*time.Millisecond)
		if mover.Start(m, forced.Options{End: forced.Resume, Gravity: forced.Off}, leg) == nil {
			s.recharge = 800 * time.Millisecond
			dashed.Emit(m, Dashed{})
		}
	}
	wallJump := func(m *systems.Move) {
		s := state.Of(m)
		s.cling, s.kicked = max(0, s.cling-m.Delta), max(0, s.kicked-m.Delta)
		switch {
		case s.cling == 0 || m.State.Mode != components.Falling:
			s.Wall = 0
		case m.Input.Jump && !m.Rooted:
			m.Launch(mgl64.Vec3{7 * float64(s.Wall), 14, 0})
			s.Wall, s.cling, s.kicked, s.bounced = 0, 0, 150*time.Millisecond, false
		default:
			m.State.Velocity[1] = max(m.State.Velocity[1], -4)
		}
		if s.kicked > 0 {
			m.Scale.AirControl = 0 // or the stick would undo the kick
		}
	}
	touch := func(m *systems.Move) {
		s, head := state.Of(m), components.NetID(0)
		for _, c := range sense.Contacts(m) {
			if c.Character != 0 && c.Floor {
				head = c.Character
			} else if c.Character == 0 && math.Abs(c.Normal[0]) > 0.9 && m.State.Mode == components.Falling {
				s.Wall, s.cling = int8(math.Round(c.Normal[0])), 150*time.Millisecond
			}
		}
		switch {
		case head == 0:
			s.bounced = s.bounced && m.State.Mode == components.Falling
		case s.bounced: // a second bounce scores nothing, and throws the hero off the head
			m.Launch(mgl64.Vec3{math.Copysign(3, -m.State.Yaw), 8, 0})
		default:
			m.Launch(mgl64.Vec3{m.State.Velocity[0], 13, 0})
			s.bounced = true
			stomped.Emit(m, Stomped{head})
		}
	}
	wrap := func(m *systems.Move) {
		at, size := m.State.Position, w.Bounds.Max
		if at[0] < 0 || at[0] > size[0] {
			m.Wrap(mgl64.Vec3{math.Copysign(size[0], -at[0]), 0, 0})
		} else if at[1] < -1 {
			m.Wrap(mgl64.Vec3{0, size[1] + 1, 0})
		}
	}
	return errors.Join(
		systems.OnMove(app, systems.Abilities, "dash", dash),
		systems.OnMove(app, systems.Abilities, "wall jump", wallJump),
		systems.OnMove(app, systems.Finish, "touch", touch),
		systems.OnMove(app, systems.Finish, "wrap", wrap, ecs.After("touch")),
	)
}
