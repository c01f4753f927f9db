package forced_test

import (
	"math/rand/v2"
	"testing"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/plugins/forced"
	"github.com/surefoot-go/surefoot/plugins/modifier"
	"github.com/surefoot-go/surefoot/plugins/plugintest"
	"github.com/surefoot-go/surefoot/plugins/turninplace"
	"github.com/surefoot-go/surefoot/systems"
)

func TestCheck(t *testing.T) {
	legs := []forced.Leg{
		east(-8, 170*ms), forced.MoveTo(vec{1, 0, 1}, 300*ms), forced.ArcTo(vec{0, 0, -2}, 1, 400*ms),
		forced.Radial(vec{1, 0, 0}, 6, 8, 250*ms), forced.Along("vault", 33), forced.Radial(vec{}, -6, 0, 90*ms),
		forced.Along("spin", -70),
	}
	meddle := func(app *ecs.App, e ecs.Entity, random *rand.Rand) error {
		delivery := []systems.Delivery{systems.Immediate(), systems.Acknowledged()}[random.IntN(2)]
		options := forced.Options{Priority: int8(random.IntN(3) - 1), End: forced.End(random.IntN(3)), Gravity: forced.Gravity(random.IntN(3))}
		switch random.IntN(8) {
		case 0:
			return forced.Stop(app, e, comboTag, delivery)
		case 1:
			return modifier.Knockback(app, e, vec{2, 3, 0}, delivery)
		case 2:
			_, err := modifier.Root.Apply(app, e, 1, 200*ms, delivery)
			return err
		case 3:
			options.Additive, options.End = true, forced.Rest
		}
		return forced.Apply(app, e, delivery, options, legs[random.IntN(len(legs))], legs[random.IntN(len(legs))])
	}
	plugintest.Check(t, curves, plugintest.With(spin, comboPlugin, modifier.Plugin{}, turninplace.Plugin{}), plugintest.OnServer(meddle))
}
