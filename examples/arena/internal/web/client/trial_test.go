package client

import (
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/examples/arena/internal/game"
	"github.com/surefoot-go/surefoot/internal/test/effort"
	"github.com/surefoot-go/surefoot/plugins/modifier"
	"github.com/surefoot-go/surefoot/systems"
)

// running returns a rig whose character is at full speed, with the lab's settings in force.
func running(t *testing.T, limits systems.Limits, settings LabSettings) *rig {
	r := joined(t, rigConfig{limits: limits})
	require.NoError(t, r.SetLab(settings))
	r.run(5*time.Second, Input{})
	r.run(time.Second, forward)
	r.heard = nil
	return r
}

// stall freezes the page, while the server runs on.
func (r *rig) stall(d time.Duration) {
	for range d / displayFrame {
		r.tickServer()
	}
	_, err := r.Advance(d.Truncate(displayFrame), forward)
	require.NoError(r.t, err)
}

// outcome plays on, and returns the one trial that is reported.
func (r *rig) outcome(input Input) Trial {
	r.run(3*time.Second, input)
	var trials []Trial
	for _, news := range r.heard {
		if news.Trial != nil {
			trials = append(trials, *news.Trial)
		}
	}
	require.Len(r.t, trials, 1)
	return trials[0]
}

func TestAStallIsNotChargedToTheDelivery(t *testing.T) {
	for _, delivery := range []string{"acknowledged", "immediate", "authority"} {
		for _, after := range effort.Pick([]time.Duration{100 * time.Millisecond}, []time.Duration{0, 100 * time.Millisecond, 300 * time.Millisecond}) {
			for _, length := range []time.Duration{220 * time.Millisecond, 600 * time.Millisecond, 4 * time.Second} {
				r := running(t, systems.Limits{}, LabSettings{Latency: 200, Delivery: delivery})
				r.SnareMe()
				r.run(after, forward)
				r.stall(length)
				trial := r.outcome(forward)
				if trial.Spoilt != Stall {
					assert.Equal(t, Trial{Delivery: "acknowledged"}, trial, "%s: a stall of %v after %v", delivery, length, after)
				}
				assert.Nil(t, trial.Late)
			}
		}
	}
}

func TestAnOutageSpoilsATrialAndCountsForNothing(t *testing.T) {
	r := running(t, systems.Limits{}, LabSettings{Latency: 200})
	r.wire.Outage(1600 * time.Millisecond)
	r.SnareMe()
	assert.Equal(t, Trial{Delivery: "acknowledged", Spoilt: Stall}, r.outcome(forward))
	assert.Positive(t, r.client.Stats().Corrections)
}

func TestASlowFrameRateIsNoStall(t *testing.T) {
	r := running(t, systems.Limits{}, LabSettings{Latency: 200, FrameRate: 10, Delivery: "immediate"})
	r.SnareMe()
	trial := r.outcome(forward)
	assert.Empty(t, trial.Spoilt)
	assert.Equal(t, 1, trial.Corrections)
}

func TestAMissedDeadlineNamesTheCap(t *testing.T) {
	for _, c := range []struct {
		wait    time.Duration
		latency int
		cap     int64
	}{{0, 500, 500}, {100 * time.Millisecond, 200, 100}} {
		r := running(t, systems.Limits{EffectWait: c.wait}, LabSettings{Latency: c.latency})
		r.SnareMe()
		trial := r.outcome(forward)
		require.NotNil(t, trial.Late)
		assert.EqualValues(t, c.cap, trial.Late.EffectWait)
		assert.InDelta(t, c.latency+30, trial.Late.RoundTrip, 30)
		assert.True(t, trial.Late.Capped)
	}
}

func TestAStallDoesNotHideTheCap(t *testing.T) {
	r := running(t, systems.Limits{}, LabSettings{Latency: 500})
	r.SnareMe()
	r.run(400*time.Millisecond, forward)
	r.stall(400 * time.Millisecond)
	trial := r.outcome(forward)
	assert.Equal(t, Stall, trial.Spoilt)
	require.NotNil(t, trial.Late)
	assert.True(t, trial.Late.Capped)
}

func TestALongerCapCoversASlowLink(t *testing.T) {
	for wait, latency := range map[time.Duration]int{0: 430, time.Second: 500} {
		r := running(t, systems.Limits{EffectWait: wait}, LabSettings{Latency: latency})
		r.SnareMe()
		assert.Equal(t, Trial{Delivery: "acknowledged"}, r.outcome(forward))
	}
}

func TestStandingStillSpoilsATrial(t *testing.T) {
	r := joined(t, rigConfig{})
	r.SnareMe()
	assert.Equal(t, Standstill, r.outcome(Input{}).Spoilt)
}

func TestASlowRunIsNoStandstill(t *testing.T) {
	for _, delivery := range []string{"acknowledged", "immediate", "authority"} {
		for _, speed := range []float64{1, 3} {
			r := joined(t, rigConfig{})
			require.NoError(t, r.SetLab(LabSettings{Latency: 200, Delivery: delivery}))
			slowly := Input{Stick: mgl64.Vec2{0, speed / components.DefaultSettings().Gait.Speed}}
			r.run(3*time.Second, slowly)
			require.InDelta(t, speed, r.own().Velocity.Len(), 0.1)
			r.SnareMe()
			assert.Empty(t, r.outcome(slowly).Spoilt, "%s at %v m/s", delivery, speed)
		}
	}
}

func TestAnotherEffectSpoilsATrial(t *testing.T) {
	for name, meddle := range map[string]func(*rig) error{
		"a shot": func(r *rig) error {
			shooter := systems.IDOf(r.world, r.spawn("Bo", mgl64.Vec3{-20, 0, 20}))
			return systems.Apply(r.world, r.onServer(), game.Hit{Shooter: shooter}, systems.Immediate())
		},
		"a boost": func(r *rig) error {
			_, err := modifier.Boost.Apply(r.world, r.onServer(), 1, time.Second, systems.Immediate())
			return err
		},
	} {
		r := running(t, systems.Limits{}, LabSettings{Latency: 200, Delivery: "immediate"})
		r.SnareMe()
		r.run(300*time.Millisecond, forward)
		require.NoError(t, meddle(r))
		assert.Equal(t, Interference, r.outcome(forward).Spoilt, name)
	}
}

func TestAnIgnoredRequestLendsTheNextTrialNothing(t *testing.T) {
	r := running(t, systems.Limits{}, LabSettings{Delivery: "acknowledged"})
	r.SnareMe()
	r.run(800*time.Millisecond, forward)
	r.SnareMe() // within a second of the last
	r.run(1500*time.Millisecond, forward)
	r.heard = nil
	require.NoError(t, r.SetLab(LabSettings{Delivery: "immediate"}))
	r.SnareMe()
	assert.Equal(t, "immediate", r.outcome(forward).Delivery)
}
