package bots

import (
	"math/rand/v2"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/examples/arena/internal/game"
	"github.com/surefoot-go/surefoot/examples/dash"
	"github.com/surefoot-go/surefoot/plugins/gait"
	"github.com/surefoot-go/surefoot/plugins/navigate"
	"github.com/surefoot-go/surefoot/plugins/sprint"
	"github.com/surefoot-go/surefoot/plugins/stance"
	"github.com/surefoot-go/surefoot/systems"
)

// Brain is the plugin that plays a client's character: it runs errands about the
// map, and shoots at whoever it sees on the way.
type Brain struct {
	Client *systems.Client
	Seed   uint64
}

// turnRate is how fast a bot's view turns, in degrees a second.
const turnRate = 420

// mind is a Brain at work.
type mind struct {
	app    *ecs.App
	client *systems.Client
	random *rand.Rand

	// self and state are the character's, in this frame.
	self  ecs.Entity
	state *components.Movement

	route
	fight
}

// intent is what a bot wants in one frame.
type intent struct {
	yaw, pitch       float64
	gait             gait.Input
	sprint           uint8
	stance           stance.Stance
	jump, dash, dive bool
	attack           game.AttackInput
}

// Build implements ecs.Plugin.
func (b Brain) Build(app *ecs.App) error {
	steering, err := navigation()
	if err != nil {
		return err
	}
	app.Include(steering)
	m := newMind(b.Client, b.Seed)
	m.app = app
	ecs.On(app, func(ecs.Entity, systems.Possessed) {
		m.pickErrand()
		m.holdFire()
	})
	return app.AddSystem(ecs.Input, "arena.bot", m.think, ecs.After(navigate.System))
}

func newMind(client *systems.Client, seed uint64) *mind {
	m := &mind{client: client, random: rand.New(rand.NewPCG(seed, 0))}
	m.pickErrand()
	return m
}

func (m *mind) think(dt time.Duration) error {
	var ok bool
	if m.self, ok = m.client.Character(); !ok {
		return nil
	}
	m.state = ecs.Get[components.Movement](m.app, m.self)
	input := ecs.Get[components.Input](m.app, m.self)

	want := intent{yaw: input.Yaw}
	if err := m.travel(&want, dt); err != nil {
		return err
	}
	m.shoot(&want, input, dt)

	most := turnRate * dt.Seconds()
	input.Yaw = exact.WrapAngle(input.Yaw + mgl64.Clamp(exact.Turn(input.Yaw, want.yaw), -most, most))
	input.Pitch += mgl64.Clamp(want.pitch-input.Pitch, -most, most)
	input.Jump = input.Jump || want.jump
	if want.dive {
		input.Rise = -0.4
	}
	ecs.Set(m.app, m.self, want.gait)
	ecs.Set(m.app, m.self, dash.Input{Dash: want.dash})
	ecs.Set(m.app, m.self, want.attack)
	ecs.Set(m.app, m.self, sprint.Input{Level: want.sprint})
	ecs.Set(m.app, m.self, stance.Input{Stance: want.stance})
	return nil
}

// between returns a random time.
func (m *mind) between(low, high time.Duration) time.Duration {
	return low + time.Duration(m.random.Int64N(int64(high-low)))
}

// onceIn is true about once in so long.
func (m *mind) onceIn(period, dt time.Duration) bool { return m.between(0, period) < dt }
