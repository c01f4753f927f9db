package stored

import (
	"slices"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/examples/curses"
	"github.com/surefoot-go/surefoot/plugins/ability"
	"github.com/surefoot-go/surefoot/plugins/mantle"
	"github.com/surefoot-go/surefoot/plugins/slide"
	"github.com/surefoot-go/surefoot/plugins/softpush"
	"github.com/surefoot-go/surefoot/plugins/sprint"
	"github.com/surefoot-go/surefoot/plugins/wallrun"
	"github.com/surefoot-go/surefoot/systems"
)

var (
	mana  = ability.Resource{Name: "mana", Max: 100, Regain: 5}
	blink = ability.Ability{Name: "blink", Cost: ability.Cost{"mana": 20}, Cooldown: 3 * time.Second, Charges: 2}
	bolt  = ability.Ability{Name: "bolt", Cost: ability.Cost{"mana": 30}, Cooldown: 5 * time.Second, Cast: 700 * time.Millisecond}
)

// heroes lists the plugins with state that came in v0.3.0. Its level has a ledge at x = 20, and a wall at x = 40.
func heroes(t testing.TB) []ecs.Plugin {
	mesh, err := collision.NewMesh(slices.Concat(
		collision.Box(mgl64.Vec3{-99, -1, -99}, mgl64.Vec3{99, 0, 99}),
		collision.Box(mgl64.Vec3{18, 0, -9}, mgl64.Vec3{22, 1.8, 0}),
		collision.Box(mgl64.Vec3{40, 0, -50}, mgl64.Vec3{41, 9, 50}),
	))
	require.NoError(t, err)
	return []ecs.Plugin{
		systems.Movement{Level: &collision.Level{Solid: mesh}}, systems.Tunable{}, sprint.Plugin{}, sprint.Pacing{},
		mantle.Plugin{}, slide.Plugin{}, wallrun.Plugin{MinSpeed: 2}, softpush.Plugin{}, curses.All, mana, blink, bolt,
	}
}

// jumpAt runs forward, and jumps at a time.
func jumpAt(at time.Duration) func(*world) {
	return func(w *world) {
		forward(w)
		w.run(at)
		of[components.Input](w).Jump = true
	}
}

var heroScenes = []scene{
	{name: "casting", game: heroes, prepare: func(w *world) {
		w.must(systems.Tune(w.app, w.hero, now, func(p *softpush.Plugin) { p.Weight = 3 }))
		w.must(blink.Press(w.app, w.hero))
		w.run(500 * time.Millisecond)
		w.must(bolt.Press(w.app, w.hero))
	}},
	{name: "cursed", game: heroes, input: forward, prepare: func(w *world) {
		w.apply(curses.Bleed, 5*time.Second)
		w.apply(curses.Reversed, time.Minute)
		w.apply(curses.Shrink, 1200*time.Millisecond)
	}},
	{name: "mantling", game: heroes, at: mgl64.Vec3{20, 0, 0.5}, input: forward, prepare: jumpAt(600 * time.Millisecond)},
	{name: "wall-running", game: heroes, at: mgl64.Vec3{39.6, 0, 0}, input: forward, prepare: jumpAt(400 * time.Millisecond)},
	{name: "sliding", game: heroes, prepare: func(w *world) {
		sprinting(w)
		w.run(800 * time.Millisecond)
	}, input: func(w *world) {
		sprinting(w)
		of[slide.Input](w).Slide = true
	}},
}
