package slide

import (
	"cmp"
	"errors"
	"time"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/internal/valid"
	"github.com/surefoot-go/surefoot/plugins/internal/traverse"
	"github.com/surefoot-go/surefoot/plugins/stance"
	"github.com/surefoot-go/surefoot/systems"
)

// Plugin adds sliding.
type Plugin struct {
	// OnCrouch makes the crouch of package stance count as Input.Slide.
	OnCrouch bool
	// MinSpeed is the least speed at which a slide starts, and StopSpeed the speed at which it ends. Defaults 6 and 2 m/s.
	MinSpeed, StopSpeed float64
	// MaxSpeed is the speed beyond which neither the boost nor a slope adds any. Default 20 m/s.
	MaxSpeed float64
	// Boost is the speed gained at the start. Default 1 m/s.
	Boost *float64
	// Braking is the deceleration on level, plain ground. Default 6 m/s².
	Braking float64
	// Steering is how fast the stick turns a slide. Default 60° a second.
	Steering *float64
	// Height is the capsule's height during a slide. Default 0.9 m.
	Height float64
	// CrawlSpeed is the top speed of a character that has no room to rise after a slide. Default 1.5 m/s.
	CrawlSpeed float64
	// Cooldown is the least time from the end of a slide to the next. Default 0.5 s.
	Cooldown *time.Duration
	// Allow, if set, can refuse to start a slide, as for lack of stamina. It runs in a step, and must change nothing.
	Allow func(m *systems.Move) bool
}

// complete fills in the defaults, and reports a bad value.
func (p *Plugin) complete() error {
	p.MinSpeed, p.MaxSpeed = cmp.Or(p.MinSpeed, 6), cmp.Or(p.MaxSpeed, max(20, p.MinSpeed))
	p.StopSpeed = cmp.Or(p.StopSpeed, min(2, p.MinSpeed))
	p.Braking, p.Height, p.CrawlSpeed = cmp.Or(p.Braking, 6), cmp.Or(p.Height, 0.9), cmp.Or(p.CrawlSpeed, 1.5)
	return errors.Join(
		valid.Range("MinSpeed", p.MinSpeed, 0.1, 1000),
		valid.Range("StopSpeed", p.StopSpeed, 0.1, p.MinSpeed),
		valid.Range("MaxSpeed", p.MaxSpeed, p.MinSpeed, 1000),
		valid.Default("Boost", &p.Boost, 1, 0, 100),
		valid.Range("Braking", p.Braking, 0.001, 1000),
		valid.Default("Steering", &p.Steering, 60, 0, 3600),
		valid.Range("Height", p.Height, 0.02, 200),
		valid.Range("CrawlSpeed", p.CrawlSpeed, 0.01, 100),
		valid.Default("Cooldown", &p.Cooldown, 500*time.Millisecond, 0, time.Hour),
	)
}

// Input is what the player asks for.
type Input struct {
	// Slide is held for as long as the slide should last.
	Slide bool
}

// State is a character's slide.
type State struct {
	memory traverse.Memory
	// Cooldown is the time until another slide can start. Proxies do not see it.
	Cooldown time.Duration
	// Sliding says that the character slides now.
	Sliding bool `net:"proxy"`
	// Crawling says that a slide has ended, and the character has no room to rise yet.
	Crawling bool `net:"proxy"`
	// low says that the character has not risen since its last slide.
	low bool
	// spent says that the input has been held since a slide started.
	spent bool
}

// Reason is why a slide ended.
type Reason uint8

// The reasons.
const (
	// Interrupted is for a root, a stun, a knockback, a forced move, a teleport or a respawn.
	Interrupted Reason = iota
	// Stopped is for a slide that has slowed to Plugin.StopSpeed, by itself or against a wall.
	Stopped
	// Released is for input that is no longer held.
	Released
	// Jumped is for a jump out of the slide.
	Jumped
	// LeftGround is for a slide off an edge or into water.
	LeftGround
)

// Events for the owner, the server and proxies.
type (
	// Started is the start of a slide.
	Started struct{}
	// Ended is the end of a slide.
	Ended struct {
		Reason Reason `net:"discrete"`
	}
)

// Names for ecs.Before and ecs.After.
const (
	// RestrictStep forbids sprinting while the character is low, in phase Prepare.
	RestrictStep = "slide.restrict"
	// StepName starts, steers and ends a slide, in phase Motion after forced moves and before the motor.
	StepName = "slide"
	// SettleStep ends a slide that the motor has stopped, in phase Motion.
	SettleStep = "slide.settle"
)

type slider struct {
	config  systems.ConfigHandle[Plugin]
	input   systems.InputHandle[Input]
	state   systems.StateHandle[State]
	stance  systems.OptionalHandle[stance.State]
	started systems.EventHandle[Started]
	ended   systems.EventHandle[Ended]
	watcher traverse.Watcher
}

// Build implements ecs.Plugin.
func (p Plugin) Build(app *ecs.App) error {
	r := &slider{
		config:  systems.Config(app, p, (*Plugin).complete),
		input:   systems.Input[Input](app),
		state:   systems.Predicted[State](app),
		stance:  systems.Optional[stance.State](app),
		started: systems.Event[Started](app).ForProxies(),
		ended:   systems.Event[Ended](app).ForProxies(),
		watcher: traverse.Watch(app),
	}
	return errors.Join(
		systems.Pair(app, systems.Span[Started, Ended]{
			Start: r.started, End: r.ended,
			EndOf: func(Started) Ended { return Ended{Interrupted} },
			Ongoing: func(e ecs.Entity, report func(Started)) {
				if s := ecs.Get[State](app, e); s != nil && s.Sliding {
					report(Started{})
				}
			},
		}),
		systems.OnMove(app, systems.Prepare, RestrictStep, r.restrict),
		systems.OnMove(app, systems.Motion, StepName, r.step, ecs.After("forced").IfPresent(), ecs.Before(systems.MotorStep)),
		systems.OnMove(app, systems.Motion, SettleStep, r.settle, ecs.After(systems.MotorStep)),
	)
}
