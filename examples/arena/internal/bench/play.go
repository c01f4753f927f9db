package bench

import (
	"math/rand/v2"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/net/simlink"
	"github.com/surefoot-go/surefoot/plugins/modifier"
	"github.com/surefoot-go/surefoot/plugins/sprint"
	"github.com/surefoot-go/surefoot/systems"
)

// This file is ordinary play: what makes a real match cost more than steady circles on a clean link.

// snareEvery is how often, on average, the server snares each player for a second.
const snareEvery = 10 * time.Second

// ordinaryLink is somebody's home connection.
func ordinaryLink(random *rand.Rand) simlink.Conditions {
	return simlink.Conditions{RTT: time.Duration(30+random.IntN(121)) * time.Millisecond, Jitter: 15 * time.Millisecond, Loss: 0.02}
}

// hands are one player's keys and mouse, which change about twice a second.
type hands struct {
	random *rand.Rand
	// held is for how much longer the rest stays as it is.
	held time.Duration
	// heading is that of the keys from the view, in degrees, unless standing.
	heading            float64
	standing, sprints  bool
	yawRate, pitchRate float64
}

func newHands(player int) *hands { return &hands{random: rand.New(rand.NewPCG(uint64(player), 1))} }

func (h *hands) change() (jumps bool) {
	r := h.random
	h.held = time.Duration(150+r.IntN(700)) * time.Millisecond
	h.standing = r.Float64() < 0.2
	h.sprints = r.Float64() < 0.33
	h.heading = 0
	if r.Float64() < 0.5 {
		h.heading = 45 * float64(r.IntN(8))
	}
	h.yawRate = 0
	h.pitchRate = 0
	if r.Float64() < 0.55 {
		h.yawRate = 100 * r.NormFloat64()
		h.pitchRate = 20 * r.NormFloat64()
	}
	return r.Float64() < 0.12
}

// play writes a frame's input.
func (h *hands) play(app *ecs.App, e ecs.Entity, dt time.Duration) {
	input := ecs.Get[components.Input](app, e)
	h.held -= dt
	if h.held <= 0 {
		input.Jump = h.change()
	}
	// No hand moves a mouse evenly.
	swing := dt.Seconds() * (0.6 + 0.8*h.random.Float64())
	input.Yaw = exact.WrapAngle(input.Yaw + h.yawRate*swing)
	input.Pitch = mgl64.Clamp(input.Pitch+h.pitchRate*swing, -40, 40)
	input.Stick = mgl64.Vec2{}
	if !h.standing {
		way := exact.Forward(input.Yaw + h.heading)
		input.Stick = mgl64.Vec2{way[0], way[2]}
	}
	ecs.Get[sprint.Input](app, e).Level = 0
	if h.sprints {
		ecs.Get[sprint.Input](app, e).Level = 1
	}
}

// addSnares has a server snare its players at random.
func addSnares(app *ecs.App) error {
	return forEachPlayer(app, "snares", snareEvery, func(t turn) error {
		_, err := modifier.Snare.Apply(app, t.character, 1, time.Second, systems.Acknowledged())
		return err
	})
}
