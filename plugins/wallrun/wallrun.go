package wallrun

import (
	"cmp"
	"errors"
	"time"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/internal/valid"
	"github.com/surefoot-go/surefoot/plugins/internal/traverse"
	"github.com/surefoot-go/surefoot/systems"
)

// Plugin adds wall running.
type Plugin struct {
	// MinSpeed is the least speed along a wall that starts a run. A run ends at half that speed. Default 4 m/s.
	MinSpeed float64
	// Reach is the greatest gap between the capsule and the wall. Default 0.3 m.
	Reach float64
	// Duration is how long a run lasts once the character has stopped rising. Default 1.25 s.
	Duration time.Duration
	// Gravity is the share of gravity under which a runner sinks. Default 0.1.
	Gravity *float64
	// SinkSpeed is the fastest that a runner sinks. A faster fall is braked to it. Default 1 m/s.
	SinkSpeed float64
	// JumpOff is a jump's speed away from the wall. Default 4 m/s.
	JumpOff *float64
	// Cooldown is the least time from the end of a run to the next. Default 0.25 s.
	Cooldown *time.Duration
	// Allow, if set, can refuse a wall, as by its material or for lack of stamina. It is asked
	// throughout a run too. It runs in a step, and must change nothing.
	Allow func(m *systems.Move, wall collision.Hit) bool
}

// complete fills in the defaults, and reports a bad value.
func (p *Plugin) complete() error {
	p.MinSpeed, p.Reach, p.SinkSpeed = cmp.Or(p.MinSpeed, 4), cmp.Or(p.Reach, 0.3), cmp.Or(p.SinkSpeed, 1)
	p.Duration = cmp.Or(p.Duration, 1250*time.Millisecond)
	return errors.Join(
		valid.Range("MinSpeed", p.MinSpeed, 0.1, 1000),
		valid.Range("Reach", p.Reach, 0.05, 10),
		valid.Range("Duration", p.Duration, time.Millisecond, time.Hour),
		valid.Default("Gravity", &p.Gravity, 0.1, 0, 1),
		valid.Range("SinkSpeed", p.SinkSpeed, 0.01, 100),
		valid.Default("JumpOff", &p.JumpOff, 4, 0, 100),
		valid.Default("Cooldown", &p.Cooldown, 250*time.Millisecond, 0, time.Hour),
	)
}

// Side is where a wall is, for a character that runs along it.
type Side uint8

// The sides.
const (
	// None is the side of a character that is not running on a wall.
	None Side = iota
	// Left is a wall on the runner's left.
	Left
	// Right is a wall on the runner's right.
	Right
)

// State is a character's run along a wall.
type State struct {
	// Yaw is the direction along the wall, while Side is not None. Proxies see it.
	Yaw float64 `net:"proxy,angle"`
	// Elapsed is how many seconds of Plugin.Duration are used. Proxies do not see it.
	Elapsed float64

	// speed is along the wall, and topSpeed what it returns to before any slow.
	speed, topSpeed float64
	// approach is the speed towards the wall, and flight the seconds until the wall is in reach.
	approach, flight float64
	// lastWall is the yaw of the normal of the last wall, which counts while tired.
	lastWall float64
	memory   traverse.Memory
	cooldown time.Duration
	// tired says that the character has not landed since its last run.
	tired bool

	// Side is None unless the character runs on a wall. Proxies see it.
	Side Side `net:"proxy,discrete,max=2"`
}

// Reason is why a run ended.
type Reason uint8

// The reasons.
const (
	// Interrupted is for a root, a stun, a knockback, a forced move, a teleport or a respawn.
	Interrupted Reason = iota
	// TimedOut is for a run that has lasted Plugin.Duration.
	TimedOut
	// Jumped is for a jump off the wall.
	Jumped
	// Released is for a stick that no longer points along the wall.
	Released
	// WallEnded is for a wall that stops, turns sharply or is no longer allowed.
	WallEnded
	// Stopped is for a runner that an obstacle or a slow has stopped.
	Stopped
	// Landed is for a runner that has come down on a floor.
	Landed
)

// Events for the owner, the server and proxies.
type (
	// Started is the start of a run.
	Started struct {
		Side Side `net:"discrete"`
	}
	// Ended is the end of a run.
	Ended struct {
		Reason Reason `net:"discrete"`
	}
)

// Names for ecs.Before and ecs.After. All are in phase Motion.
const (
	// RestStep runs the cooldown, after forced moves and before RunStep.
	RestStep = "wallrun.rest"
	// RunStep moves a runner.
	RunStep = "mode." + modeName
	// CatchStep starts a run, after the motor.
	CatchStep = "wallrun.catch"

	modeName = "wallrun"
)

type runner struct {
	config  systems.ConfigHandle[Plugin]
	state   systems.StateHandle[State]
	mode    systems.ModeHandle
	started systems.EventHandle[Started]
	ended   systems.EventHandle[Ended]
	jumped  systems.EventHandle[systems.Jumped]
	watcher traverse.Watcher
}

// Build implements ecs.Plugin.
func (p Plugin) Build(app *ecs.App) error {
	r := &runner{
		config:  systems.Config(app, p, (*Plugin).complete),
		state:   systems.Predicted[State](app).Blend(blend),
		started: systems.Event[Started](app).ForProxies(),
		ended:   systems.Event[Ended](app).ForProxies(),
		jumped:  systems.Event[systems.Jumped](app),
		watcher: traverse.Watch(app),
	}
	r.mode = systems.Mode(app, modeName, r.run)
	return errors.Join(
		systems.Pair(app, systems.Span[Started, Ended]{
			Start: r.started, End: r.ended,
			EndOf: func(Started) Ended { return Ended{Interrupted} },
			Ongoing: func(e ecs.Entity, report func(Started)) {
				if s := ecs.Get[State](app, e); s != nil && s.Side != None {
					report(Started{s.Side})
				}
			},
		}),
		systems.OnMove(app, systems.Motion, RestStep, r.rest, ecs.After("forced").IfPresent(), ecs.Before(RunStep)),
		systems.OnMove(app, systems.Motion, CatchStep, r.catch,
			ecs.After(systems.MotorStep), ecs.After("ladder.catch").IfPresent(), ecs.After("mantle.catch").IfPresent()),
	)
}

// blend keeps a proxy's yaw from mixing with the zero on either side of a run.
func blend(shown, from, to *State, _ float64) {
	if from.Side != to.Side {
		*shown = *from
	}
}
