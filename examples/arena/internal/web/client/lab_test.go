package client

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/surefoot-go/surefoot/systems"
)

// experiment is the one that the panel suggests. It also returns how far the character was drawn going backwards.
func experiment(t *testing.T, delivery string) (trial Trial, markers []Correction, backwards float32) {
	r := joined(t, rigConfig{})
	require.NoError(t, r.SetLab(LabSettings{Latency: 200, Delivery: delivery}))
	r.run(2*time.Second, forward)
	r.SnareMe()
	for range 100 {
		r.frame(forward)
		backwards -= min(0, r.Frame.View.Travel)
	}
	require.EqualValues(t, 1, r.own().Snared)
	for _, news := range r.heard {
		if markers = append(markers, news.Corrections...); news.Trial != nil {
			trial = *news.Trial
		}
	}
	require.Equal(t, delivery, trial.Delivery)
	require.Empty(t, trial.Spoilt)
	t.Logf("%s: %d corrections of %.3f m, drawn %.3f m backwards", delivery, trial.Corrections, trial.Metres, backwards)
	return trial, markers, backwards
}

func TestTheRubberBandGoesWithTheDelivery(t *testing.T) {
	trial, markers, backwards := experiment(t, "immediate")
	assert.Greater(t, trial.Metres, 0.6)
	assert.Greater(t, backwards, float32(0.4))
	require.Len(t, markers, 1)
	assert.Contains(t, markers[0].Field, "modifier")
	assert.Equal(t, "effect", markers[0].Cause)

	trial, _, backwards = experiment(t, "authority")
	assert.Less(t, trial.Metres, 0.05)
	assert.Less(t, backwards, float32(0.01))

	trial, _, backwards = experiment(t, "acknowledged")
	assert.Zero(t, trial.Corrections)
	assert.Zero(t, backwards)
}

func TestTheGhostTrailsAndCatchesUp(t *testing.T) {
	r := joined(t, rigConfig{})
	require.NoError(t, r.SetLab(LabSettings{Latency: 200}))
	r.run(4*time.Second, forward)
	assert.InDelta(t, 230, r.Frame.View.RoundTrip, 30)
	assert.InDelta(t, 1.6, r.ghost().Position[2]-r.own().Position[2], 0.5)
	r.run(2*time.Second, Input{})
	assert.InDelta(t, r.own().Position[2], r.ghost().Position[2], 0.005)
}

func TestWithoutPredictionMovingWaitsForTheServer(t *testing.T) {
	r := joined(t, rigConfig{})
	require.NoError(t, r.SetLab(LabSettings{Latency: 200, NoPrediction: true}))
	r.run(time.Second, Input{})
	r.run(180*time.Millisecond, forward)
	assert.EqualValues(t, 22, r.own().Position[2])
	r.run(400*time.Millisecond, forward)
	assert.Less(t, r.own().Position[2], float32(21.5))
}

func TestFrameRateAndCombining(t *testing.T) {
	for _, c := range []struct {
		settings      LabSettings
		frames, moves float64
	}{
		{LabSettings{FrameRate: 15}, 15, 15},
		{LabSettings{FrameRate: 240}, 240, 60},
		{LabSettings{FrameRate: 240, NoCombining: true}, 240, 240},
	} {
		r := joined(t, rigConfig{})
		require.NoError(t, r.SetLab(c.settings))
		r.run(time.Second, forward)
		var seconds, frames, moves float32
		for range 150 {
			if view := &r.Frame.View; r.frame(forward) {
				seconds, frames, moves = seconds+view.Seconds, frames+view.Frames, moves+view.Moves
			}
		}
		assert.InDelta(t, 2, seconds, 0.07, "%+v", c.settings)
		assert.InEpsilon(t, c.frames, frames/seconds, 0.05, "%+v", c.settings)
		assert.InEpsilon(t, c.moves, moves/seconds, 0.1, "%+v", c.settings)
	}
}

func TestAPressBetweenSlowFramesIsKept(t *testing.T) {
	r := joined(t, rigConfig{})
	require.NoError(t, r.SetLab(LabSettings{FrameRate: 10}))
	require.False(t, r.frame(Input{Pressed: Jump}))
	r.run(200*time.Millisecond, Input{})
	assert.EqualValues(t, 1, r.own().Airborne)
}

func TestTheLabIsOffWhereTheServerSays(t *testing.T) {
	r := joined(t, rigConfig{labOff: true})
	assert.True(t, r.status.LabOff)
	require.NoError(t, r.SetLab(LabSettings{Latency: 400, NoPrediction: true}))
	r.SnareMe()
	r.run(time.Second, forward)
	assert.Less(t, r.Frame.View.RoundTrip, float32(60))
	assert.False(t, r.client.NoPrediction)
	assert.Zero(t, r.own().Snared)
	assert.Len(t, r.Frame.Figures, 1, "no ghost")
}

func TestBadLabSettingsAreNamed(t *testing.T) {
	r := newRig(t, rigConfig{})
	for name, settings := range map[string]LabSettings{"Loss": {Loss: 2}, "FrameRate": {FrameRate: -1}, `"late"`: {Delivery: "late"}} {
		assert.ErrorContains(t, r.SetLab(settings), name)
	}
}

func TestOneStallCostsNothingAndTheNextRunsOutOfPatience(t *testing.T) {
	r := running(t, systems.Limits{}, LabSettings{Latency: 100})
	before, received := r.client.Stats().Corrections, r.client.Stats().PacketsIn
	r.StallLink()
	r.run(800*time.Millisecond, forward)
	assert.Equal(t, received, r.client.Stats().PacketsIn)
	r.run(time.Second, forward)
	assert.Equal(t, before, r.client.Stats().Corrections)
	r.StallLink()
	r.run(2*time.Second, forward)
	assert.Greater(t, r.client.Stats().Corrections, before)
}
