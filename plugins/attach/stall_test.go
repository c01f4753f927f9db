package attach_test

import (
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/assert"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/plugins/plugintest/harness"
)

func TestAStallNeitherThrowsAPassengerOffNorJerksItsCamera(t *testing.T) {
	for _, speed := range []float64{5, 30} {
		tr := newTrip(t)
		gait := &harness.OnServer[components.Settings](tr.driver).Gait
		gait.Speed, gait.Acceleration = speed, 100
		tr.mount()
		harness.Own[components.Input](tr.driver).Stick = mgl64.Vec2{1, 0}
		tr.Play(time.Second)
		last, fastest := harness.Own[components.Shown](tr.passenger).Position, 0.0
		tr.passenger.AfterFrame = func(dt time.Duration) {
			at := harness.Own[components.Shown](tr.passenger).Position
			last, fastest = at, max(fastest, exact.Distance(at, last)/dt.Seconds())
		}
		tr.passenger.Link.Outage(950 * ms)
		tr.Play(3 * time.Second)
		assert.True(t, tr.rides(), speed)
		assert.Less(t, exact.Distance(tr.position(tr.passenger), tr.position(tr.driver)), 4.0, speed)
		assert.Less(t, fastest, 8*speed, speed)
		assert.Empty(t, tr.passenger.Corrections, speed)
	}
}
