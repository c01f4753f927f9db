package scenery_test

import (
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/plugins/plugintest/harness"
	"github.com/surefoot-go/surefoot/plugins/scenery"
	"github.com/surefoot-go/surefoot/systems"
)

// An owner hears of a change of course a round trip late, by when a thin piece may have gone right past it.

func TestAThinWallThatSetsOffPushesWhoeverItHasPassedUnheard(t *testing.T) {
	h := newHarbour(t)
	wall, p := build(t, h.App, vec{0.05, 3, 6}, vec{-0.5, 1.5, 0}), h.join(300*ms)
	h.Play(time.Second)
	require.NoError(t, scenery.Drive(h.App, wall, vec{11.5, 1.5, 0}, time.Second))
	h.Play(2 * time.Second)
	assert.InDelta(t, 11.525+0.34, harness.OnServer[components.Movement](p).Position[0], 0.01)
	assert.Empty(t, p.Corrections)
}

func TestAOneWayLiftThatSetsOffCatchesAJumper(t *testing.T) {
	for wait := time.Duration(0); wait < time.Second; wait += 110 * ms {
		h := newHarbour(t)
		lift, err := scenery.Build(h.App, scenery.Body{Size: vec{3, 0.1, 3}, Position: vec{0, 4.95, 0}, OneWay: true})
		require.NoError(t, err)
		h.spawn = func() vec { return vec{0.3, 5, 0} }
		p := h.join(250 * ms)
		harness.Own[components.Input](p).Jump = true
		h.Play(wait)
		require.NoError(t, scenery.Steer(h.App, lift, vec{0, 5, 0}, 0))
		h.Play(2 * time.Second)
		deck, _ := scenery.DeckOf(h.App, p.OnServer())
		assert.Equal(t, lift, deck, "after %v", wait)
		assert.Empty(t, p.Corrections)
	}
}

func TestNobodyStaysInsideAPressThatHasStopped(t *testing.T) {
	h := newHarbour(t)
	press, p := build(t, h.App, vec{9, 4, 9}, vec{0, 5, 0}), h.join(100*ms)
	squeezed := harness.Listen[systems.Squeezed](h.App)
	require.NoError(t, scenery.Drive(h.App, press, vec{0, 2, 0}, time.Second))
	h.Play(3 * time.Second)
	state := harness.OnServer[components.Movement](p)
	assert.Len(t, squeezed.Events, 1)
	assert.Zero(t, state.Crusher)
	assert.True(t, max(math.Abs(state.Position[0]), math.Abs(state.Position[2])) > 4.8 || state.Position[1] > 3.99, "it is at %v", state.Position)
	assert.Empty(t, p.Corrections)
}
