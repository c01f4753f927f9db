package systems_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/net"
	"github.com/surefoot-go/surefoot/net/simlink"
	"github.com/surefoot-go/surefoot/plugins/plugintest/harness"
	"github.com/surefoot-go/surefoot/systems"
)

// runner is an honest player who runs forward, with a viewer. It notes any
// report of abuse, and the most that the server moves it in 100 ms.
type runner struct {
	player
	viewer player
	abuse  *[]systems.ClockAbuse
}

func newRunner(t *testing.T, link simlink.Conditions, fps float64) runner {
	g := newGame(t, nil)
	r := runner{g.join(link, fps), g.watch(lagged, 60), heard[systems.ClockAbuse](g.App)}
	r.input().Stick = forward
	g.run(second)
	return r
}

// recovered requires that all three see it running as before, with no further correction.
func (r runner) recovered(maxCorrections int) {
	t := r.game.t
	t.Helper()
	r.game.run(2 * second)
	corrections := len(r.Corrections)
	proxy := func() mgl64.Vec3 { return seen[components.Shown](r.viewer, r.OnServer()).Position }
	start, proxyStart := r.serverState().Position, proxy()
	r.game.run(2 * second)
	assert.InDelta(t, 10, exact.Distance(start, r.serverState().Position), 0.5, "on the server")
	assert.InDelta(t, 10, exact.Distance(proxyStart, proxy()), 0.7, "as a proxy")
	assert.Less(t, exact.Distance(proxy(), r.serverState().Position), 2.0)
	assert.Len(t, r.Corrections, corrections)
	assert.Empty(t, *r.abuse)
	r.restsInAgreement(maxCorrections)
	for _, correction := range r.Corrections {
		assert.Equal(t, systems.CauseTiming, correction.Causes)
	}
}

func TestRecoveryFromSilence(t *testing.T) {
	faults := map[string]func(r runner, d time.Duration){
		"hitch":        func(r runner, d time.Duration) { r.Freeze(d) },
		"outage":       func(r runner, d time.Duration) { r.Link.Outage(d) },
		"stall":        func(r runner, d time.Duration) { r.Link.Stall(d) },
		"server hitch": func(r runner, d time.Duration) { r.game.FreezeServer(d) },
	}
	for name, fault := range faults {
		for _, d := range []time.Duration{150 * ms, 300 * ms, 500 * ms, 2 * second, 9 * second} {
			for _, fps := range []float64{30, 144} {
				t.Run(fmt.Sprint(name, d, fps), func(t *testing.T) {
					r := newRunner(t, rough, fps)
					before := r.serverState().Position
					fault(r, d)
					r.game.run(d + 200*ms)
					assert.Less(t, exact.Distance(before, r.serverState().Position), 5.0, "nothing fast-forwards")
					if d <= 150*ms && fps > 30 {
						r.recovered(0)
					} else {
						r.recovered(2)
					}
				})
			}
		}
	}
}

func TestAFrozenOwnerDoesNotHangInTheAir(t *testing.T) {
	r := newRunner(t, lagged, 144)
	r.input().Jump, r.input().Yaw = true, 45
	r.game.run(200 * ms)
	r.Freeze(5 * second)
	r.game.run(1500 * ms)
	assert.True(t, r.serverState().Grounded())
	assert.Zero(t, r.serverState().Velocity)
	assert.Equal(t, 45.0, r.serverState().Yaw, "it keeps its view")
}

func TestAHiddenTabComesBack(t *testing.T) {
	r := newRunner(t, rough, 144)
	r.input().Stick = still
	require.NoError(t, r.SetFPS(1))
	r.game.run(time.Minute)
	assert.LessOrEqual(t, len(r.Client.SavedMoves()), 256)
	require.NoError(t, r.SetFPS(144))
	r.input().Stick = forward
	r.recovered(62)
}

func TestAViewerThatFreezesComesBack(t *testing.T) {
	r := newRunner(t, lagged, 144)
	require.NoError(t, r.viewer.SetFPS(1))
	r.game.run(time.Minute)
	require.NoError(t, r.viewer.SetFPS(60))
	r.recovered(0)
	assert.Less(t, r.viewer.Client.Stats().ProxyDelay, 150*ms)
}

func TestClockDriftIsForgiven(t *testing.T) {
	for _, rate := range []float64{0.996, 1.004} {
		r := newRunner(t, rough, 144)
		r.ClockRate, r.viewer.ClockRate = rate, 2-rate
		for i := range 6 {
			r.input().Stick = []mgl64.Vec2{forward, {0, 1}}[i%2]
			r.game.run(30 * second)
		}
		assert.InDelta(t, 0, (onServer[components.Clock](r.player).World - r.game.Server.Time()).Seconds(), 0.08)
		r.recovered(0)
	}
}

func TestARoundTripThatJumps(t *testing.T) {
	r := newRunner(t, simlink.Conditions{RTT: 40 * ms}, 144)
	for i := range 12 {
		require.NoError(t, r.Link.SetConditions(simlink.Conditions{RTT: []time.Duration{300 * ms, 40 * ms}[i%2]}))
		r.game.run(3 * second)
	}
	r.recovered(1)
}

func TestAFastClockGainsNothingAndIsReported(t *testing.T) {
	for _, rate := range []float64{1.05, 1.1, 2, 20} {
		r := newRunner(t, rough, 60)
		start := r.serverState().Position
		r.ClockRate = rate
		r.game.run(20 * second)
		assert.LessOrEqual(t, exact.Distance(start, r.serverState().Position), 5*20.3, "at x%v", rate)
		assert.NotEmpty(t, *r.abuse, "at x%v", rate)
		assert.LessOrEqual(t, len(*r.abuse), 20)
		assert.InDelta(t, 0, (onServer[components.Clock](r.player).World - r.game.Server.Time()).Seconds(), 0.65)
	}
}

func TestASlowClockDoesNotFloat(t *testing.T) {
	r := newRunner(t, lagged, 60)
	r.ClockRate = 0.1
	require.NoError(t, r.game.Server.Teleport(r.OnServer(), mgl64.Vec3{0, 40, 0}))
	r.game.run(3200 * ms)
	assert.True(t, r.serverState().Grounded())
}

func TestSilenceEndsInATimeoutOnBothEnds(t *testing.T) {
	r := newRunner(t, lagged, 60)
	left := heard[systems.Left](r.game.App)
	r.Link.Outage(time.Minute)
	var closed *net.ClosedError
	require.ErrorAs(t, r.game.Run(time.Minute), &closed)
	assert.Equal(t, "timed out: the server sent nothing for 30s", closed.Reason)
	r.game.run(second)
	require.Len(t, *left, 1)
	assert.Equal(t, "timed out: the client sent nothing for 30s", (*left)[0].Reason)
}

func TestABacklogOfTinyMovesSavesUpNoTime(t *testing.T) {
	g := newGame(t, &systems.Server{Limits: systems.Limits{MovesPerTick: 4}})
	p := g.joinAs(harness.PlayerConfig{Link: lagged, FPS: 1000, Client: &systems.Client{NoCombining: true}})
	p.input().Stick = east
	g.run(5 * second)
	from := p.serverState().Position[0]
	require.NoError(t, p.SetFPS(60))
	p.ClockRate = 6
	g.run(2 * second)
	assert.Less(t, p.serverState().Position[0]-from, 5*(2+0.25+0.1+0.01))
}
