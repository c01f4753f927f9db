package rules

import (
	"time"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/examples/arena/internal/game"
)

const pickupReturn = 10 * time.Second

// stock is the server's side of a game.Pickup.
type stock struct {
	readyAt time.Duration
	// index is its place in Map.Pickups.
	index int
	// reachedBy is the first character to have come within reach in this tick.
	reachedBy ecs.Entity
}

func (r *Rules) placePickups() error {
	for i, position := range game.Arena().Pickups {
		e := r.app.World().NewEntity()
		ecs.Set(r.app, e, game.Pickup{Position: position, Ready: true})
		ecs.Set(r.app, e, stock{index: i})
	}
	return nil
}

func (r *Rules) reached(who ecs.Entity, event game.Reached) {
	ecs.Each(r.app, func(_ ecs.Entity, stock *stock) {
		if stock.index == int(event.Pickup) && stock.reachedBy.IsZero() {
			stock.reachedBy = who
		}
	})
}

func (r *Rules) handOutPickups(time.Duration) error {
	var takers []ecs.Entity
	ecs.Each(r.app, func(e ecs.Entity, pickup *game.Pickup) {
		stock := ecs.Get[stock](r.app, e)
		taker := stock.reachedBy
		stock.reachedBy = ecs.Entity{}
		if pickup.Ready = r.server.Time() >= stock.readyAt; !pickup.Ready {
			return
		}
		if nearest, ok := r.nearest(pickup); ok {
			taker = nearest
		}
		if !taker.IsZero() && r.app.World().Alive(taker) {
			pickup.Ready, stock.readyAt = false, r.server.Time()+pickupReturn
			takers = append(takers, taker)
		}
	})
	for _, taker := range takers {
		r.boost(taker)
	}
	return nil
}

// nearest returns the fighter that is nearest to a pickup, if any is in reach.
func (r *Rules) nearest(pickup *game.Pickup) (nearest ecs.Entity, ok bool) {
	least := game.PickupReach
	ecs.Each(r.app, func(e ecs.Entity, _ *Fighter) {
		if distance := exact.Distance(ecs.Get[components.Movement](r.app, e).Position, pickup.Position); distance < least {
			nearest = e
			least = distance
			ok = true
		}
	})
	return nearest, ok
}
