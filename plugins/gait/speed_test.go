package gait_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/plugins/gait"
	"github.com/surefoot-go/surefoot/plugins/internal/duel"
)

func TestAtSpeedGoesByTheRealSpeed(t *testing.T) {
	d := duel.New(t, duel.Lag(144, 100*time.Millisecond), gait.Plugin{})
	reached := func(app *ecs.App, e ecs.Entity) (gaits []gait.Gait) {
		for _, g := range []gait.Gait{gait.Stroll, gait.Walk, gait.Strafe, gait.Run, 9} {
			if gait.AtSpeed(app, e, g) {
				gaits = append(gaits, g)
			}
		}
		return gaits
	}
	// A run is 5 m/s, and the others 1.2, 2.6 and 4.
	for _, c := range []struct {
		tilt float64
		want []gait.Gait
	}{{0, nil}, {0.3, []gait.Gait{gait.Stroll}}, {0.6, []gait.Gait{gait.Stroll, gait.Walk}}, {1, []gait.Gait{gait.Stroll, gait.Walk, gait.Strafe, gait.Run}}} {
		d.Input().Stick = duel.Forward.Mul(c.tilt)
		d.Play(1)
		assert.Equal(t, c.want, reached(d.Owner.App, d.Owner.Character()))
		assert.Equal(t, c.want, reached(d.App, d.Owner.OnServer()))
		assert.Equal(t, c.want, reached(d.Observer.App, d.Observer.Sees(d.Owner.OnServer())))
	}
	assert.Empty(t, reached(d.App, ecs.Entity{}))
}
