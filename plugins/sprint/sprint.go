package sprint

import (
	"errors"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/systems"
)

// Input is the level that the player asks for, or 0. A level that does not exist counts as 0.
type Input struct{ Level uint8 }

// State is the level in force, or 0.
type State struct {
	Level uint8 `net:"proxy,discrete"`
}

// Held is the level of a sprint that is on but out of effect, or 0. State has 0
// meanwhile. Only Plugin.HoldOutsideAngle holds a sprint.
type Held struct {
	Level uint8 `net:"proxy,discrete"`
}

// Events for the owner, the server and proxies. Going from one level to another is neither.
type (
	// Started is the start of a sprint.
	Started struct{ Level uint8 }
	// Stopped is the end of a sprint, with the level that it had.
	Stopped struct{ Level uint8 }
)

// StepName names the step that starts and stops a sprint, in phase Abilities, for ecs.Before and ecs.After.
const StepName = "sprint"

const gaitPriority = 20

type sprinter struct {
	config  systems.ConfigHandle[Plugin]
	input   systems.InputHandle[Input]
	state   systems.StateHandle[State]
	held    systems.StateHandle[Held]
	started systems.EventHandle[Started]
	stopped systems.EventHandle[Stopped]
}

// Build implements ecs.Plugin.
func (p Plugin) Build(app *ecs.App) error {
	s := &sprinter{
		config:  systems.Config(app, p, (*Plugin).complete).Inherit((*Plugin).inherit),
		input:   systems.Input[Input](app),
		state:   systems.Predicted[State](app),
		held:    systems.Predicted[Held](app),
		started: systems.Event[Started](app).ForProxies(),
		stopped: systems.Event[Stopped](app).ForProxies(),
	}
	return errors.Join(systems.OnMove(app, systems.Abilities, StepName, s.step), s.pairEvents(app))
}

func (s *sprinter) step(m *systems.Move) {
	p, state, held := s.config.Of(m), s.state.Of(m), s.held.Of(m)
	was := max(state.Level, held.Level)
	level, inEffect := s.choose(m, p, was)
	state.Level = 0
	if level > 0 && inEffect {
		state.Level = level
		p.propose(m, level)
	}
	held.Level = level - state.Level

	switch {
	case was == 0 && level > 0:
		s.started.Emit(m, Started{level})
		if p.OnStart != nil {
			p.OnStart(m, level)
		}
	case was > 0 && level == 0:
		s.stopped.Emit(m, Stopped{was})
		if p.OnStop != nil {
			p.OnStop(m, was)
		}
	}
}

// choose returns the level that is on in this move, or 0.
func (s *sprinter) choose(m *systems.Move, p *Plugin, was uint8) (level uint8, inEffect bool) {
	level = s.input.Of(m).Level
	if level == 0 || int(level) > len(p.Levels) || !canSprint(m) {
		return 0, false
	}
	inEffect = p.withinAngle(m)
	if mayHold := p.HoldOutsideAngle && was > 0; !inEffect && !mayHold {
		return 0, false
	}
	for level > 0 && vetoed(m, level) {
		level--
	}
	return level, inEffect
}

func (p *Plugin) propose(m *systems.Move, level uint8) {
	gait := noSlower(p.Levels[level-1], m.Settings.Gait)
	if m.SprintScale != 1 {
		// A scaled sprint is still no slower than the gait that it replaces.
		gait.Speed = max(gait.Speed*m.SprintScale, m.Gait.Speed)
	}
	m.SetGait(gait, gaitPriority)
	m.SetFriction(gait, p.Frictions[min(int(level), len(p.Frictions))-1])
}

// noSlower keeps a sprint from holding back a character whose run is faster.
func noSlower(sprint, run components.Gait) components.Gait {
	if run.Speed > sprint.Speed {
		sprint.Speed = run.Speed
		sprint.Acceleration = max(sprint.Acceleration, run.Acceleration)
	}
	return sprint
}

func canSprint(m *systems.Move) bool {
	onFoot := m.State.Mode == components.Walking || m.State.Mode == components.Falling
	return onFoot && !m.Rooted && m.SprintScale > 0 && m.Input.Stick != mgl64.Vec2{}
}

func (p *Plugin) withinAngle(m *systems.Move) bool {
	// Input is quantized, and a key's diagonal must not flicker at a limit of 45°.
	const slack = 0.1

	angle := exact.Turn(m.Input.Yaw, exact.YawOf(mgl64.Vec3{m.Input.Stick[0], 0, m.Input.Stick[1]}))
	return max(angle, -angle) <= p.MaxAngle+slack
}

// pairEvents has the framework emit Started and Stopped where the step cannot, as at a respawn.
func (s *sprinter) pairEvents(app *ecs.App) error {
	return systems.Pair(app, systems.Span[Started, Stopped]{
		Start: s.started, End: s.stopped,
		EndOf: func(start Started) Stopped { return Stopped(start) },
		Ongoing: func(e ecs.Entity, report func(Started)) {
			if state := ecs.Get[State](app, e); state != nil {
				if level := max(state.Level, ecs.Get[Held](app, e).Level); level > 0 {
					report(Started{level})
				}
			}
		},
	})
}
