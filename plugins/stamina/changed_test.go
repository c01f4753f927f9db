package stamina_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/plugins/internal/duel"
	"github.com/surefoot-go/surefoot/plugins/stamina"
	"github.com/surefoot-go/surefoot/systems"
)

func TestChangesFormOneChainAndCostNoMoves(t *testing.T) {
	d := duel.New(t, duel.Rough(500, 150*ms), stamina.Plugin{})
	changes := duel.Listen[stamina.Changed](d)
	moves := func(seconds float64) float64 {
		before, _ := d.Owner.ServerStats()
		d.Play(seconds)
		after, _ := d.Owner.ServerStats()
		return float64(after.Moves - before.Moves)
	}
	atRest := moves(2)
	require.Zero(t, *changes)

	duel.Apply(d, stamina.Set{Value: 40}, systems.Immediate())
	assert.InEpsilon(t, atRest, moves(2), 0.1)
	d.Play(2)
	for _, heard := range [][]stamina.Changed{changes.Owner, changes.Server} {
		// 60 points take 3 s to regain, and the server runs moves in most of its 180 ticks.
		require.Greater(t, len(heard), 60)
		assert.Less(t, heard[0].To, 46.0)
		value := 100.0
		for _, change := range heard {
			require.Equal(t, value, change.From)
			require.NotEqual(t, value, change.To)
			value = change.To
		}
		assert.Equal(t, 100.0, value)
	}
	assert.Empty(t, changes.Proxy)
}
