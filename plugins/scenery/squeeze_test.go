package scenery_test

import (
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/plugins/plugintest/harness"
	"github.com/surefoot-go/surefoot/plugins/scenery"
)

// A slow barge squeezes a player against a quay for many seconds, and meanwhile a wall is built on the player.
func TestAWallThatIsBuiltOnASqueezedCharacterPutsItOut(t *testing.T) {
	const radius = 0.34
	for seed := range uint64(12) {
		h, random := newHarbour(t), rand.New(rand.NewPCG(seed, 1))
		build(t, h.App, vec{1, 3, 8}, vec{0.9, 1.5, 0})
		barge, p := build(t, h.App, vec{8, 0.8, 8}, vec{-4.4, 0.4, 0}), h.join(150*ms)
		require.NoError(t, scenery.Steer(h.App, barge, vec{0.5, 0, 0}, 0))
		h.Play(time.Second)
		require.NotZero(t, harness.OnServer[components.Movement](p).Crusher)

		// The thick wall has no face that touches the player.
		middle, half := vec{random.Float64() - 0.5, 1, random.Float64() - 0.5}, []float64{0.25, 1}[seed%2]
		build(t, h.App, vec{3, 3, 2 * half}, middle)
		h.Play(time.Second)
		at := harness.OnServer[components.Movement](p).Position
		beside := vec{max(math.Abs(at[0]-middle[0])-1.5, 0), max(at[1]+radius-2.5, 0), max(math.Abs(at[2]-middle[2])-half, 0)}
		assert.Greater(t, beside.Len(), radius-0.01, "seed %d: it is at %.2f, and the wall at %.2f", seed, at, middle)
		assert.Less(t, at[0], 0.4, "seed %d: it has not gone through the quay", seed)
		assert.Empty(t, p.Corrections)
	}
}
