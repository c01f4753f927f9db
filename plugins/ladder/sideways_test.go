package ladder_test

import (
	"testing"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/plugins/ladder"
	"github.com/surefoot-go/surefoot/systems"
)

func TestALadderOfTilesInASideScroller(t *testing.T) {
	level, err := collision.TileGrid{
		Legend: map[rune]collision.Tile{'H': {Shape: collision.TileLadder}, '-': {Shape: collision.TileOneWay}},
		Text: `
			###H###
			...H...
			...H...
			...H...
			-------
			.......
			#######`,
	}.Level()
	require.NoError(t, err)
	zone := ladder.Plugin{}
	listed := ladder.Plugin{Ladders: []ladder.Ladder{{Foot: vec{3.5, 3, 0}, Height: 4}}}
	for i, fps := range []float64{15, 60, 144, 240} {
		settings := components.DefaultSettings()
		settings.Plane, settings.FlatFoot = components.SideScrolling, i >= 2
		c := start(t, vec{3.5, 3, 0}, fps, []ladder.Plugin{zone, listed}[i%2], systems.Movement{Level: level, Settings: &settings})
		c.input().Rise = 1
		c.hold(mgl64.Vec2{}, 3*second)
		assert.InDelta(t, 7, c.state().Position[1], 1e-6, "it stands on the top, at %v fps", fps)
		assert.True(t, c.state().Grounded())

		c.input().Rise = 0
		c.until(right, func() bool { return c.state().Position[0] > 4.5 })
		c.until(right.Mul(-0.2), func() bool { return c.state().Position[0] < 3.6 })
		assert.InDelta(t, 7, c.state().Position[1], 1e-6, "the top is a floor")

		c.input().Rise = -1
		c.hold(mgl64.Vec2{}, 3*second)
		assert.InDelta(t, 3, c.state().Position[1], 1e-6, "it stops on the plank at the foot, at %v fps", fps)
		assert.True(t, c.state().Grounded())
		c.input().Rise = 0
		c.restsUncorrected()
	}
}

func TestAClimberAtTheEdgeClearsTheLedgeBesideTheLadder(t *testing.T) {
	level, err := collision.TileGrid{Legend: map[rune]collision.Tile{'H': {Shape: collision.TileLadder}}, Text: "#H#\n.H.\n.H.\n.H.\n###"}.Level()
	require.NoError(t, err)
	for i, x := range []float64{1.02, 1.98} {
		for from, to := range map[float64]float64{1: 5, 5: 1} {
			settings := components.DefaultSettings()
			settings.Plane, settings.FlatFoot = components.SideScrolling, true
			c := start(t, vec{x, from, 0}, []float64{30, 144}[i], ladder.Plugin{}, systems.Movement{Level: level, Settings: &settings})
			c.input().Rise = (to - from) / 4
			c.hold(mgl64.Vec2{}, 3*second)
			assert.InDelta(t, to, c.state().Position[1], 1e-6, "from %v, %v", x, from)
			c.input().Rise = 0
			c.restsUncorrected()
		}
	}
}
