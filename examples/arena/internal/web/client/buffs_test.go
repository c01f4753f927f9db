package client

import (
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/examples/arena/internal/game"
	"github.com/surefoot-go/surefoot/plugins/modifier"
	"github.com/surefoot-go/surefoot/systems"
)

// bars returns each buff bar that the page has been sent.
func (r *rig) bars() (bars [][]Buff) {
	for _, news := range r.heard {
		if news.Buffs != nil {
			bars = append(bars, news.Buffs)
		}
	}
	return bars
}

func TestTheBuffBarCountsDownAndNamesTheSource(t *testing.T) {
	r := joined(t, rigConfig{})
	foe := r.spawn("Ibex", mgl64.Vec3{-23.5, 0, 15})
	r.run(500*time.Millisecond, Input{})
	options := modifier.Options{Duration: 2 * time.Second, Source: systems.IDOf(r.world, foe)}
	_, err := modifier.Snare.ApplyWith(r.world, r.onServer(), options, systems.Acknowledged())
	require.NoError(t, err)

	r.run(time.Second, Input{})
	require.Len(t, r.Frame.Timers, 1)
	assert.InDelta(t, 1, r.Frame.Timers[0].Left, 0.1)
	assert.InDelta(t, 0.5, r.Frame.Timers[0].Share, 0.05)

	r.run(1500*time.Millisecond, Input{})
	assert.Empty(t, r.Frame.Timers)
	assert.Equal(t, [][]Buff{{{Name: "snare", Source: "Ibex"}}, {}}, r.bars())
}

func TestMudIsInTheBuffBarWithNoTime(t *testing.T) {
	r := joined(t, rigConfig{})
	patch := game.Arena().Mud[0]
	require.NoError(t, r.server.Respawn(r.onServer(), patch.Min.Add(patch.Max).Mul(0.5), 0))
	r.run(time.Second, Input{})
	assert.Equal(t, [][]Buff{{{Name: "mud"}}}, r.bars())
	assert.Equal(t, []Timer{{Share: 1}}, r.Frame.Timers)
}
