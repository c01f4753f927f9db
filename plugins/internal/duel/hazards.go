package duel

import (
	"errors"
	"math/rand/v2"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/systems"
)

// Effects that Hazards declares.
type (
	// Hold roots, stuns or slowly pushes a character for a while.
	Hold struct {
		For              time.Duration
		Root, Stun, Push bool
	}
	// Throw replaces its velocity.
	Throw struct{ Velocity mgl64.Vec3 }
	// SetMode changes its mode.
	SetMode struct{ Mode components.Mode }
)

// Hazards stands in for the plugins that do things to a character.
var Hazards = ecs.Func("hazards", func(app *ecs.App) error {
	held := systems.Predicted[Hold](app)
	return errors.Join(
		systems.Effect(app, func(m *systems.Move, hold Hold) { *held.Of(m) = hold }),
		systems.Effect(app, func(m *systems.Move, throw Throw) { m.Launch(throw.Velocity) }),
		systems.Effect(app, func(m *systems.Move, set SetMode) { m.State.Mode = set.Mode }),
		systems.OnMove(app, systems.Prepare, "hazards", func(m *systems.Move) {
			hold := held.Of(m)
			if hold.For <= 0 {
				return
			}
			hold.For -= m.Delta
			m.Rooted, m.NoTurn = hold.Root || hold.Stun, hold.Stun
			if hold.Stun {
				m.BlockAbilities()
			}
			if hold.Push {
				m.Push[0] = m.Seconds
			}
		}),
	)
})

// Harass applies a random hazard. It is a plugintest.Action for the server.
func Harass(app *ecs.App, e ecs.Entity, random *rand.Rand) error {
	delivery := []systems.Delivery{systems.Immediate(), systems.Acknowledged()}[random.IntN(2)]
	kind := random.IntN(4)
	if kind == 3 {
		return systems.Apply(app, e, Throw{mgl64.Vec3{3, 2, 0}}, delivery)
	}
	return systems.Apply(app, e, Hold{100 * time.Millisecond, kind == 0, kind == 1, kind == 2}, delivery)
}
