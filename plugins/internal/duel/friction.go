package duel

import (
	"math"

	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/systems"
)

// Friction measures the friction of the gait that the owner has asked for, by how
// its motion decays. It needs FrictionProbe, and a link of 100 fps.
func (d *Duel) Friction() components.Friction {
	d.t.Helper()
	const seconds = 0.05
	d.Input().Stick = Forward
	d.Play(0.3)
	decay := func(axis int, velocity [3]float64) float64 {
		Apply(d, Throw{velocity}, systems.Acknowledged())
		d.Until(func() bool { return math.Abs(d.Body().Velocity[axis]) > math.Abs(velocity[axis])/2 })
		before := d.Body().Velocity[axis]
		d.Play(seconds)
		rate := math.Log(before/d.Body().Velocity[axis]) / seconds
		Apply(d, Throw{}, systems.Acknowledged())
		d.Play(0.5)
		return math.Round(rate*1000) / 1000
	}
	measured := components.Friction{Steering: decay(0, [3]float64{1, 0, 0}), Braking: decay(2, [3]float64{0, 0, -50})}
	require.Empty(d.t, d.Owner.Corrections)
	return measured
}

// FrictionProbe takes away acceleration and braking, so that only friction changes velocity.
var FrictionProbe = ecs.Func("friction probe", func(app *ecs.App) error {
	app.Include(Hazards)
	return systems.OnMove(app, systems.Adjust, "friction probe", func(m *systems.Move) {
		m.Scale.Acceleration = 0
		m.Scale.Braking = 0
	})
})
