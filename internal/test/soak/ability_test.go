package soak

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/plugins/ability"
	"github.com/surefoot-go/surefoot/plugins/plugintest/harness"
	"github.com/surefoot-go/surefoot/plugins/softpush"
	"github.com/surefoot-go/surefoot/systems"
)

var (
	arrows = ability.Resource{Name: "arrows", Max: 1e6}
	volley = ability.Ability{Name: "volley", Cast: 230 * ms, Cooldown: 410 * ms, Speed: new(0.5), Cost: ability.Cost{"arrows": 3}}

	// archery gives heroes an ability and the soft push.
	archery = ecs.Func("archery", func(app *ecs.App) error {
		app.Include(arrows)
		app.Include(softpush.Plugin{})
		volley.Define(app, ability.Hooks{})
		return nil
	})
)

// Three archers who do not block each other keep firing as they crowd onto a ship, under modifiers and stalls.
func TestArchersKeepTheirRateOfFireAndTheirDistance(t *testing.T) {
	g, random := newGame(t), rand.New(rand.NewPCG(5, 6))
	players := []*harness.Player{g.join("knight", 200*ms, 144), g.join("rogue", 30*ms, 25), g.join("rogue", 120*ms, 60)}
	g.buildShip()
	for _, p := range players {
		require.NoError(t, systems.Tune(g.App, p.OnServer(), systems.Acknowledged(), func(m *systems.Movement) { m.Settings.Blocks = false }))
	}
	g.run(time.Second)
	hold := func(down bool) {
		for _, p := range players {
			require.NoError(t, volley.Hold(p.App, p.Character(), down))
		}
	}
	hold(true)
	// A volley starts every 640 ms, and the keys come up half way between two.
	volleys := int(soakLength() / 4 / (640 * ms))
	for beat := range 2*volleys - 1 {
		for _, p := range players {
			steer(p, g.place("harbour"))
		}
		switch p := players[random.IntN(len(players))]; beat % 40 {
		case 5, 25:
			g.giveBoots(p, 0.5+random.Float64())
		case 15:
			p.Link.Outage(400 * ms)
		}
		g.run(320 * ms)
	}
	hold(false)
	for _, p := range players {
		harness.Own[components.Input](p).Stick = mgl64.Vec2{}
	}
	g.run(4 * time.Second)
	for i, p := range players {
		left, most := arrows.Amount(g.App, p.OnServer())
		assert.Equal(t, float64(3*volleys), most-left)
		next := players[(i+1)%len(players)]
		assert.Greater(t, exact.Distance(harness.OnServer[components.Movement](p).Position, harness.OnServer[components.Movement](next).Position), 0.65)
		assert.Empty(t, p.Corrections)
	}
}
