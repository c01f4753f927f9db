package game

import (
	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/systems"
)

// PickupReach is how near to a pickup a character must come, in metres.
const PickupReach = 1.2

// Reached is the event of coming within reach of a pickup, however briefly.
type Reached struct {
	// Pickup is an index in Map.Pickups.
	Pickup uint8
}

func buildReach(app *ecs.App) error {
	reached, pickups := systems.Event[Reached](app), Arena().Pickups
	return systems.OnMove(app, systems.Finish, "reach", func(m *systems.Move) {
		for i, pickup := range pickups {
			if passesBy(m, pickup) && exact.Distance(m.Start, pickup) >= PickupReach {
				reached.Emit(m, Reached{Pickup: uint8(i)})
			}
		}
	})
}

// passesBy reports whether a move's path comes within reach of a pickup.
func passesBy(m *systems.Move, pickup mgl64.Vec3) bool {
	for from, to := range m.Path() {
		nearest, way := from, to.Sub(from)
		if along := exact.Dot(pickup.Sub(from), way); along > 0 {
			nearest = exact.AddScaled(from, way, min(along/exact.Dot(way, way), 1))
		}
		if exact.Distance(nearest, pickup) < PickupReach {
			return true
		}
	}
	return false
}
