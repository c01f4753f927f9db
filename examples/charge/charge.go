package charge

import (
	"time"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/plugins/modifier"
	"github.com/surefoot-go/surefoot/systems"
)

// Input is what the player asks for.
type Input struct {
	Charge bool `net:"press"`
}

// Hit is a charge that has reached an enemy: anyone who shares no layer with the charger.
type Hit struct{ Enemy components.NetID }

type state struct{ rushing, cooldown time.Duration }

// Plugin gives every character a charge.
var Plugin = ecs.Func("charge", func(app *ecs.App) error {
	app.Include(modifier.Plugin{})
	input, timers := systems.Input[Input](app), systems.Predicted[state](app)
	hit, sense := systems.Event[Hit](app), systems.Sense(app, 8)
	ecs.On(app, func(charger ecs.Entity, h Hit) {
		if enemy, ok := systems.Find(app, h.Enemy); ok && systems.ServerOf(app) != nil {
			blow := exact.RotateY([3]float64{0, 3, -9}, ecs.Get[components.Movement](app, charger).Yaw)
			_ = modifier.Knockback(app, enemy, blow, systems.Acknowledged()) // a kind may be immune
		}
	})
	return systems.OnMove(app, systems.Abilities, "charge", func(m *systems.Move) {
		s := timers.Of(m)
		if input.Of(m).Charge && s.cooldown == 0 {
			*s = state{rushing: 500 * time.Millisecond, cooldown: 2 * time.Second}
		}
		if s.rushing > 0 {
			way := exact.Scale(exact.Forward(m.State.Yaw), 14*min(s.rushing, m.Delta).Seconds())
			enemy, share, met := sense.Sweep(m, way, func(o components.Other) bool { return o.Layers&m.Settings.Layers != 0 })
			m.Override = components.Override{Seconds: m.Seconds, Displacement: exact.Scale(way, share)}
			if met {
				s.rushing = 0
				hit.Emit(m, Hit{enemy.ID})
			}
		}
		*s = state{max(0, s.rushing-m.Delta), max(0, s.cooldown-m.Delta)}
	})
})
