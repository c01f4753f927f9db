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
	"github.com/surefoot-go/surefoot/plugins/scenery"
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
	assert.Equal(t, Try{Times: 1}, r.Frame.Tries[walling])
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
	r := lagged(t)
	misplace := func() {
		ecs.Get[components.Movement](r.world, r.onServer()).Position[0] += 0.1
		r.run(time.Second, Input{})
	}
	misplace()
	r.run(time.Second, Input{Pressed: RaiseWall})
	misplace()
	assert.Equal(t, []float32{0, 1, 0}, []float32{r.Frame.Tries[shoving].Corrections, r.Frame.Tries[walling].Corrections, r.Frame.Tries[rafting].Corrections})
}

func lagged(t *testing.T) *rig {
	r := joined(t, rigConfig{})
	require.NoError(t, r.SetLab(LabSettings{Latency: 200}))
	r.run(time.Second, Input{})
	return r
}

func TestOnlyAHeavyThatWalksIntoSomeoneShoves(t *testing.T) {
	for name, c := range map[string]struct {
		press  Buttons
		input  Input
		shoves bool
	}{
		"an idle runner":        {},
		"a pushing runner":      {input: forward},
		"an idle heavy":         {press: SwitchKind},
		"a heavy that backs up": {press: SwitchKind, input: Input{Stick: mgl64.Vec2{0, -0.1}}},
		"a pushing heavy":       {press: SwitchKind, input: forward, shoves: true},
	} {
		r := lagged(t)
		r.run(time.Second, Input{Pressed: c.press})
		r.spawn("Bo", mgl64.Vec3{-23.5, 0, 21.2})
		r.run(time.Second, c.input)
		assert.Equal(t, c.shoves, r.Frame.Tries[shoving] != Try{}, name)
	}
}

func TestOnlyAWallThatThePlayerRaisedCounts(t *testing.T) {
	r := lagged(t)
	_, err := scenery.Build(r.world, scenery.Body{Mesh: game.Arena().Pieces[game.Wall], Position: mgl64.Vec3{-23.5, game.WallHeight, 24}})
	require.NoError(t, err)
	r.run(time.Second, Input{})
	ecs.Get[components.Movement](r.world, r.onServer()).Position[0] += 0.1
	r.run(time.Second, Input{})
	r.put(mgl64.Vec3{-23.5, game.WallHeight + 0.1, 24}, 0)
	assert.Equal(t, make([]Try, suggestions), r.Frame.Tries, "beside another's wall, and on it")

	r.put(mgl64.Vec3{-23.5, 0, 22}, 0)
	r.run(time.Second, Input{Pressed: RaiseWall})
	r.run(time.Second, Input{Pressed: RaiseWall}) // refused while the first stands
	assert.Equal(t, Try{Times: 1}, r.Frame.Tries[walling])
}

func TestNothingCountsWithLessLatency(t *testing.T) {
	for _, latency := range []int{0, 190} {
		r := joined(t, rigConfig{})
		require.NoError(t, r.SetLab(LabSettings{Latency: latency}))
		r.spawn("Bo", mgl64.Vec3{-23.5, 0, 21})
		r.run(time.Second, Input{Pressed: SwitchKind})
		r.run(time.Second, forward)
		r.run(time.Second, Input{Pressed: RaiseWall})
		waters := game.RaftWaters()
		r.put(mgl64.Vec3{waters.Min[0], 0.1, waters.Max[2]}, 0)
		assert.Equal(t, []Try{{Unlagged: 1}, {Unlagged: 1}, {Unlagged: 1}}, r.Frame.Tries)
	}
}
