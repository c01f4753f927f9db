package soak

import (
	"math"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/examples/curses"
	"github.com/surefoot-go/surefoot/plugins/modifier"
	"github.com/surefoot-go/surefoot/plugins/plugintest/harness"
	"github.com/surefoot-go/surefoot/systems"
)

const fright = 600 * ms

var hexes = modifier.Kinds{curses.Fear, curses.Bleed}

// cursing has a guard frighten and wound the players in turn. A bleed must tick six times, though
// its victim stalls or leaves and comes back, and a frightened player must face away from the guard.
type cursing struct {
	guard               ecs.Entity
	bleeds, ticks, fled int
}

func (g *game) startCursing() *cursing {
	c := &cursing{}
	ecs.Each(g.App, func(e ecs.Entity, _ *components.Movement) {
		if systems.KindOf(g.App, e) == "guard" {
			c.guard = e
		}
	})
	ecs.On(g.App, func(ecs.Entity, curses.Bled) { c.ticks++ })
	return c
}

func (c *cursing) beat(g *game, players []*harness.Player, beat int) {
	for _, p := range players {
		// A fear that was forced on a stalled player may have had no move yet.
		if left := curses.Fear.Remaining(g.App, p.OnServer()); left > 0 && left < fright {
			state := harness.OnServer[components.Movement](p)
			away := state.Position.Sub(ecs.Get[components.Movement](g.App, c.guard).Position)
			sin, cos := math.Sincos(mgl64.DegToRad(state.Yaw))
			// The ship can shove the guard, and a victim learns of that a round trip late.
			const unheard = 0.5
			assert.Greater(g.t, -sin*away[0]-cos*away[2], 0.95*math.Hypot(away[0], away[2])-unheard, "at %v: %+v", g.Now(), *state)
			c.fled++
		}
	}
	if beat%10 != 4 {
		return
	}
	for i, lasts := range []time.Duration{fright, 3 * time.Second} {
		options := modifier.Options{Duration: lasts, Source: systems.IDOf(g.App, c.guard)}
		_, err := hexes[i].ApplyWith(g.App, players[c.bleeds%len(players)].OnServer(), options, systems.Acknowledged())
		require.NoError(g.t, err)
	}
	c.bleeds++
}

// check needs the last bleed to have ended.
func (c *cursing) check(g *game) {
	assert.Equal(g.t, 6*c.bleeds, c.ticks)
	assert.Greater(g.t, c.fled, c.bleeds/2)
}
