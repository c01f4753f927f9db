package stamina

import (
	"time"

	arche "github.com/mlange-42/arche/ecs"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/systems"
)

// Changed tells the owner and the server, at most once a frame, that a character's stamina has another
// value, for any reason: a move, an effect, a correction or a respawn. Each From is the last To, and the
// first is zero, so the event alone can drive a bar. It is never sent, and never retracted.
type Changed struct{ From, To float64 }

// reported is the value that the game has last been told.
type reported struct{ value float64 }

// reportChanges compares values after the frame's moves. An event from the step would seal every move
// in which stamina is regained, and so end the combining of moves.
func reportChanges(app *ecs.App) error {
	systems.Attach[reported](app)
	world := app.World()
	state, told, role := arche.ComponentID[State](world), arche.ComponentID[reported](world), arche.ComponentID[components.Role](world)
	characters := arche.All(state, told, role)

	return app.AddSystem(ecs.Simulate, ChangeSystem, func(time.Duration) error {
		for query := world.Query(&characters); query.Next(); {
			last, value := (*reported)(query.Get(told)), (*State)(query.Get(state)).Value
			if value != last.value && *(*components.Role)(query.Get(role)) != components.Proxy {
				ecs.Emit(app, query.Entity(), Changed{last.value, value})
				last.value = value
			}
		}
		return nil
	}, ecs.After(systems.ServerCheck).IfPresent(), ecs.After(systems.ClientSmooth).IfPresent())
}
