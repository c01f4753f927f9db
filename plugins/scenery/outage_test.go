package scenery_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/internal/test/effort"
	"github.com/surefoot-go/surefoot/plugins/plugintest/harness"
	"github.com/surefoot-go/surefoot/plugins/scenery"
)

// The player runs at a wall of many blocks that is built while its link is out. The outage
// must not be taken for congestion, whichever part of the link's half-second window it falls in.
func TestAFortThatIsBuiltDuringAnOutageCostsNoCorrection(t *testing.T) {
	const front = -7.1234567 + 0.125 // no round number, so that the records are long
	for _, outage := range effort.Pick([]time.Duration{740 * ms}, []time.Duration{300 * ms, 520 * ms, 740 * ms, 960 * ms}) {
		for phase := time.Duration(0); phase < 500*ms; phase += 50 * ms {
			h := newHarbour(t)
			ship, p := build(t, h.App, vec{2, 0.3, 2}, vec{-5, 0, 0}), h.join(170*ms)
			h.Play(2*time.Second + phase)
			harness.Own[components.Input](p).Stick = north
			require.NoError(t, scenery.Steer(h.App, ship, vec{0, 0, 1}, 0))
			p.Link.Outage(outage)
			for i := range 480 {
				build(t, h.App, vec{0.25, 0.25, 0.25}, vec{float64(i%12)/4 - 1.4123456, float64(i/12%10)/4 + 0.125, front - 0.125 - float64(i/120)/4})
			}
			h.Play(outage + 1500*ms)
			assert.Greater(t, h.Server.Clients(nil)[0].Bandwidth, 60000)
			assert.InDelta(t, front+0.34, harness.OnServer[components.Movement](p).Position[2], 0.01)
			assert.Empty(t, p.Corrections, "with an outage of %v at %v", outage, phase)
		}
	}
}
