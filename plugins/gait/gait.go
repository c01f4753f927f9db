package gait

import (
	"fmt"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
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

// StepName names the plugin's step in phase Abilities, for ecs.Before and ecs.After.
const StepName = "gait"

const gaitPriority = 10

// Build implements ecs.Plugin.
func (p Plugin) Build(app *ecs.App) error {
	config := systems.Config(app, p, (*Plugin).complete).Inherit((*Plugin).inherit)
	input, state := systems.Input[Input](app), systems.Predicted[State](app)
	announce := declareEvents(app)
	ecs.Resource[speedometer](app).config = &config

	if err := announce.pair(app, config); err != nil {
		return err
	}
	return systems.OnMove(app, systems.Abilities, StepName, func(m *systems.Move) {
		p, in, s := config.Of(m), input.Of(m), state.Of(m)
		before := *s
		// Blocked input reads as Run, which is not what the player wants.
		if !m.AbilitiesBlocked() {
			s.Gait = in.Gait
		}
		switch s.Gait {
		case Stroll:
			propose(m, p.Stroll, p.StrollFriction)
		case Walk:
			propose(m, p.Walk, p.WalkFriction)
		case Strafe:
			propose(m, p.Strafe, p.StrafeFriction)
		}
		s.Aiming = in.Aim
		if s.Aiming {
			p.aim(m)
		}
		if p.Events {
			announce.emit(m, before, *s)
		}
	}, ecs.Before("sprint").IfPresent())
}

func propose(m *systems.Move, gait components.Gait, friction components.Friction) {
	gait.Speed = min(gait.Speed, m.Settings.Gait.Speed)
	m.SetGait(gait, gaitPriority)
	m.SetFriction(gait, friction)
}

func (p *Plugin) aim(m *systems.Move) {
	m.Scale.Speed *= *p.AimSpeed
	m.Scale.Acceleration *= *p.AimAcceleration
	m.Scale.Braking *= *p.AimBraking
	if !p.SprintWhileAiming {
		m.SprintScale = 0
	}
}
