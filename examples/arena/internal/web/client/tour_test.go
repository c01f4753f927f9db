package client

import (
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/examples/arena/internal/game"
)

func TestShovingAWallAndTheRaftCostNoCorrectionAt200ms(t *testing.T) {
	r := joined(t, rigConfig{})
	require.NoError(t, r.SetLab(LabSettings{Latency: 200, Jitter: 15, Loss: 0.02}))
	noneSoFar := func() {
		t.Helper()
		for _, news := range r.heard {
			assert.Empty(t, news.Corrections)
		}
	}
	bot := r.spawn("Bo", mgl64.Vec3{-23.4, 0, 18})
	r.run(time.Second, Input{Pressed: SwitchKind})
	assert.Equal(t, make([]Try, suggestions), r.Frame.Tries)

	r.run(3*time.Second, forward)
	assert.Less(t, r.own().Position[2], float32(15))
	assert.Greater(t, ecs.Get[components.Movement](r.world, bot).Position.Sub(mgl64.Vec3{-23.4, 0, 18}).Len(), 0.3)
	assert.Greater(t, r.Frame.Tries[shoving].Seconds, float32(0.1))

	r.run(time.Second, Input{})
	r.run(time.Second, Input{Pressed: RaiseWall})
	before := r.own().Position[2]
	r.run(2*time.Second, forward)
	assert.InDelta(t, 3-0.2-0.44, before-r.own().Position[2], 0.02)
	assert.Greater(t, r.Frame.Tries[byAWall].Seconds, float32(2))
	noneSoFar()

	waters := game.RaftWaters()
	r.put(mgl64.Vec3{waters.Min[0], 0.1, waters.Max[2]}, 0)
	r.run(5*time.Second, Input{})
	assert.InDelta(t, waters.Min[2], r.own().Position[2], 0.2)
	assert.Greater(t, r.Frame.Tries[rafting].Seconds, float32(4))
	noneSoFar()
	for _, try := range r.Frame.Tries {
		assert.Zero(t, try.Corrections)
	}
}

func TestACorrectionIsChargedToWhatWasBeingTried(t *testing.T) {
	r := joined(t, rigConfig{})
	misplace := func() {
		ecs.Get[components.Movement](r.world, r.onServer()).Position[0] += 0.1
		r.run(time.Second, Input{})
	}
	misplace()
	r.run(time.Second, Input{Pressed: RaiseWall})
	misplace()
	assert.Equal(t, []float32{0, 1, 0}, []float32{r.Frame.Tries[shoving].Corrections, r.Frame.Tries[byAWall].Corrections, r.Frame.Tries[rafting].Corrections})
}
