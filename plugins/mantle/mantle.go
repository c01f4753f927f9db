package mantle

import (
	"cmp"
	"errors"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/internal/valid"
	"github.com/surefoot-go/surefoot/plugins/internal/traverse"
	"github.com/surefoot-go/surefoot/systems"
)

// Plugin adds mantling and vaulting.
type Plugin struct {
	// MaxHeight is the height of the highest ledge, above the feet. Default 2 m.
	MaxHeight float64
	// Reach is the greatest gap between the capsule and the ledge. A runner on the ground
	// reaches further, by the distance that it covers in 0.1 s. Default 0.5 m.
	Reach float64
	// MaxAngle is the greatest angle between the stick and the way straight at the ledge. Default 50°.
	MaxAngle float64
	// Speed is a mantle's average speed along its path. Default 3 m/s.
	Speed float64
	// MaxCatchSpeed is the greatest speed, relative to a ledge, at which a character can grab it. Default 15 m/s.
	MaxCatchSpeed float64
	// VaultHeight and VaultDepth are the size of the largest obstacle to vault. Defaults 1.2 m and 1 m.
	// With a VaultHeight of zero, the character only mantles.
	VaultHeight *float64
	VaultDepth  float64
	// VaultSpeed is the least speed for a vault. Default 3.5 m/s.
	VaultSpeed float64
	// Regrab is how long a character that was interrupted grabs nothing. Default 0.4 s.
	Regrab *time.Duration
	// Allow, if set, can refuse a ledge, as by its material or for lack of stamina. It is given
	// the ledge's top. It runs in a step, and must change nothing.
	Allow func(m *systems.Move, top collision.Hit) bool
}

// complete fills in the defaults, and reports a bad value.
func (p *Plugin) complete() error {
	p.MaxHeight, p.Reach, p.MaxAngle = cmp.Or(p.MaxHeight, 2), cmp.Or(p.Reach, 0.5), cmp.Or(p.MaxAngle, 50)
	p.Speed, p.MaxCatchSpeed = cmp.Or(p.Speed, 3), cmp.Or(p.MaxCatchSpeed, 15)
	p.VaultDepth, p.VaultSpeed = cmp.Or(p.VaultDepth, 1), cmp.Or(p.VaultSpeed, 3.5)
	return errors.Join(
		valid.Range("MaxHeight", p.MaxHeight, 0.01, 20),
		valid.Range("Reach", p.Reach, 0.01, 10),
		valid.Range("MaxAngle", p.MaxAngle, 1, 80),
		valid.Range("Speed", p.Speed, 0.1, 100),
		valid.Range("MaxCatchSpeed", p.MaxCatchSpeed, 0.1, 1000),
		valid.Default("VaultHeight", &p.VaultHeight, 1.2, 0, 20),
		valid.Range("VaultDepth", p.VaultDepth, 0.01, 10),
		valid.Range("VaultSpeed", p.VaultSpeed, 1, 100),
		valid.Default("Regrab", &p.Regrab, 400*time.Millisecond, 0, time.Minute),
	)
}

// Style is a way to get past a ledge.
type Style uint8

// The styles.
const (
	// None is the style of a character that is not climbing.
	None Style = iota
	// Mantle ends on the ledge.
	Mantle
	// Vault ends beyond the obstacle.
	Vault
)

// State is a character's mantle or vault. Every exported field reaches proxies. While Style is None,
// the other fields are as the last climb left them.
type State struct {
	// Progress is the share of the climb's time that has passed, from 0 to 1.
	Progress float64 `net:"proxy,min=0,max=1,step=0.002"`
	// Seconds is the climb's whole time.
	Seconds float64 `net:"proxy,step=0.01"`
	// Height is the ledge's height above the feet at the start.
	Height float64 `net:"proxy,step=0.01"`
	// Yaw points straight at the ledge.
	Yaw float64 `net:"proxy,angle"`
	// Ahead and Above place the ledge's edge from the feet, as they are now: see Edge.
	Ahead float64 `net:"proxy,step=0.01"`
	Above float64 `net:"proxy,step=0.01"`

	path   path
	memory traverse.Memory
	// lost is the distance that obstacles have taken from the path.
	lost   float64
	regrab time.Duration

	Style Style `net:"proxy,discrete,max=2"`
}

// Edge returns the point of the ledge's edge for the hands of a character whose feet are drawn at a position.
func (s *State) Edge(feet mgl64.Vec3) mgl64.Vec3 {
	return exact.AddScaled(feet.Add(traverse.Up(s.Above)), exact.Forward(s.Yaw), s.Ahead)
}

// Events for the owner, the server and proxies.
type (
	// Started is the start of a mantle or a vault, with State's Height and Seconds.
	Started struct {
		Style           Style `net:"discrete"`
		Height, Seconds float32
	}
	// Ended is the end of a mantle or a vault.
	Ended struct {
		Style Style
		// Completed is false if it was interrupted.
		Completed bool `net:"discrete"`
	}
)

// Names for ecs.Before and ecs.After. All are in phase Motion.
const (
	// StartStep starts from the ground, after forced moves and before ClimbStep.
	StartStep = "mantle.start"
	// ClimbStep moves the character along its path.
	ClimbStep = "mode." + modeName
	// CatchStep starts from the air or the water, after the motor.
	CatchStep = "mantle.catch"

	modeName = "mantle"
)

type climber struct {
	config  systems.ConfigHandle[Plugin]
	state   systems.StateHandle[State]
	mode    systems.ModeHandle
	started systems.EventHandle[Started]
	ended   systems.EventHandle[Ended]
	watcher traverse.Watcher
}

// Build implements ecs.Plugin.
func (p Plugin) Build(app *ecs.App) error {
	c := &climber{
		config:  systems.Config(app, p, (*Plugin).complete),
		state:   systems.Predicted[State](app).Blend(blend),
		started: systems.Event[Started](app).ForProxies(),
		ended:   systems.Event[Ended](app).ForProxies(),
		watcher: traverse.Watch(app),
	}
	c.mode = systems.Mode(app, modeName, c.climb)
	return errors.Join(
		systems.Pair(app, systems.Span[Started, Ended]{
			Start: c.started, End: c.ended,
			EndOf: func(start Started) Ended { return Ended{Style: start.Style} },
			Ongoing: func(e ecs.Entity, report func(Started)) {
				if s := ecs.Get[State](app, e); s != nil && s.Style != None {
					report(s.start())
				}
			},
		}),
		systems.OnMove(app, systems.Motion, StartStep, c.start,
			ecs.After("forced").IfPresent(), ecs.After("ladder.grab").IfPresent(), ecs.Before(ClimbStep)),
		systems.OnMove(app, systems.Motion, CatchStep, c.catch, ecs.After(systems.MotorStep), ecs.After("ladder.catch").IfPresent()),
	)
}

func (s *State) start() Started { return Started{s.Style, float32(s.Height), float32(s.Seconds)} }

// blend keeps a proxy from mixing one climb with the next.
func blend(shown, from, to *State, _ float64) {
	if to.Progress < from.Progress {
		*shown = *from
	}
}
