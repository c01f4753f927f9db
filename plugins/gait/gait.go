package gait

import (
	"fmt"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/plugins/internal/slowgait"
	"github.com/surefoot-go/surefoot/plugins/sprint"
	"github.com/surefoot-go/surefoot/systems"
)

// Gait names a way of moving on foot.
type Gait uint8

// The gaits.
const (
	Run Gait = iota
	Stroll
	Walk
	Strafe
)

func (g Gait) String() string {
	if g > Strafe {
		return fmt.Sprintf("gait %d", uint8(g))
	}
	return [...]string{"run", "stroll", "walk", "strafe"}[g]
}

// Input is what the player wants.
type Input struct {
	Gait Gait `net:"max=3"`
	Aim  bool
}

// State is what is in force.
type State struct {
	Gait   Gait `net:"proxy,discrete,max=3"`
	Aiming bool `net:"proxy"`
}

const gaitPriority = 10

// Build implements ecs.Plugin.
func (p Plugin) Build(app *ecs.App) error {
	if err := p.complete(); err != nil {
		return err
	}
	systems.Tuning(app, p)
	input, state := systems.Input[Input](app), systems.Predicted[State](app)
	if !p.SprintWhileAiming {
		sprint.Veto(app, func(m *systems.Move, _ uint8) bool { return state.Of(m).Aiming })
	}

	return systems.OnMove(app, systems.Abilities, StepName, func(m *systems.Move) {
		in, s := input.Of(m), state.Of(m)
		// Blocked input reads as Run, which is not what the player wants.
		if !m.AbilitiesBlocked() {
			s.Gait = in.Gait
		}
		switch s.Gait {
		case Stroll:
			m.SetGait(slowgait.For(m.Settings, p.Stroll), gaitPriority)
		case Walk:
			m.SetGait(slowgait.For(m.Settings, p.Walk), gaitPriority)
		case Strafe:
			m.SetGait(slowgait.For(m.Settings, p.Strafe), gaitPriority)
		}
		if s.Aiming = in.Aim; s.Aiming {
			m.Scale.Speed *= *p.AimSpeed
			m.Scale.Acceleration *= *p.AimAcceleration
			m.Scale.Braking *= *p.AimBraking
		}
	}, ecs.Before("sprint").IfPresent())
}
