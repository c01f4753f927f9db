package sprint

import (
	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/systems"
)

// Input is the level that the player asks for, or 0. One that does not exist counts as 0.
type Input struct{ Level uint8 }

// State is the level in force, or 0.
type State struct {
	Level uint8 `net:"proxy,discrete"`
}

// Events for the owner, the server and proxies. Going from one level to another is neither.
type (
	// Started is the start of a sprint.
	Started struct{ Level uint8 }
	// Stopped is the end of a sprint, with the level that it had.
	Stopped struct{ Level uint8 }
)

const gaitPriority = 20

// Build implements ecs.Plugin.
func (p Plugin) Build(app *ecs.App) error {
	if err := p.complete(); err != nil {
		return err
	}
	systems.Tuning(app, p)
	vetoes := ecs.Resource[vetoes](app)

	input, state := systems.Input[Input](app), systems.Predicted[State](app)
	started, stopped := systems.Event[Started](app).ForProxies(), systems.Event[Stopped](app).ForProxies()

	return systems.OnMove(app, systems.Abilities, StepName, func(m *systems.Move) {
		level := input.Of(m).Level
		if level == 0 || int(level) > len(p.Levels) || !p.canSprint(m) {
			level = 0
		}
		for level > 0 && vetoes.forbid(m, level) {
			level--
		}
		if level > 0 {
			m.SetGait(noSlower(p.Levels[level-1], m.Settings.Gait), gaitPriority)
		}

		was := state.Of(m).Level
		state.Of(m).Level = level
		switch {
		case was == 0 && level > 0:
			started.Emit(m, Started{level})
			p.OnStart(m, level)
		case was > 0 && level == 0:
			stopped.Emit(m, Stopped{was})
			p.OnStop(m, was)
		}
	})
}

// noSlower keeps a sprint from holding back a character whose run is faster.
func noSlower(sprint, run components.Gait) components.Gait {
	if run.Speed > sprint.Speed {
		sprint.Speed = run.Speed
		sprint.Acceleration = max(sprint.Acceleration, run.Acceleration)
	}
	return sprint
}

func (p *Plugin) canSprint(m *systems.Move) bool {
	// Input is quantized, and a key's diagonal must not flicker at a limit of 45°.
	const slack = 0.1

	onFoot := m.State.Mode == components.Walking || m.State.Mode == components.Falling
	stick := mgl64.Vec3{m.Input.Stick[0], 0, m.Input.Stick[1]}
	if !onFoot || m.Rooted || stick == (mgl64.Vec3{}) {
		return false
	}
	angle := exact.Turn(m.Input.Yaw, exact.YawOf(stick))
	return max(angle, -angle) <= p.MaxAngle+slack
}
