package changing

import (
	"errors"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/plugins/scenery"
	"github.com/surefoot-go/surefoot/systems"
)

// Purse is a character's coins.
type Purse struct{ Coins int32 }

type (
	// Taken is a coin that a character has reached. Its owner hides the coin at once.
	Taken struct{ Coin components.NetID }
	// TakenBack follows if a rival was there first.
	TakenBack Taken
)

// won marks, on the server, a coin that somebody has.
type won struct{}

// Coins lets characters pick up the zones of CoinTag that the server has made.
var Coins = ecs.Func("changing.coins", func(app *ecs.App) error {
	app.Include(scenery.Plugin{})
	purse, zones := systems.Predicted[Purse](app), scenery.Watch(app)
	taken, takenBack := systems.Event[Taken](app), systems.Event[TakenBack](app)
	if server := systems.ServerOf(app); server != nil {
		// Both rivals' moves take the coin, as both have seen. The server's game says who keeps it.
		ecs.On(app, func(who ecs.Entity, t Taken) {
			if coin, found := systems.Find(app, t.Coin); found && ecs.Get[won](app, coin) == nil {
				ecs.Set(app, coin, won{})
				_ = server.Despawn(coin) // it has just been found
			} else {
				_ = systems.Apply(app, who, refund(t), systems.Acknowledged()) // one who has left keeps nothing
			}
		})
	}
	take := func(m *systems.Move) {
		for zone := range zones.Entered(m) {
			if zone.Tag == CoinTag {
				purse.Of(m).Coins++
				taken.Emit(m, Taken{zone.ID})
			}
		}
	}
	return errors.Join(
		systems.OnMove(app, systems.Finish, "changing.coins", take, ecs.After(scenery.WatchStep)),
		systems.Effect(app, func(m *systems.Move, r refund) {
			purse.Of(m).Coins--
			takenBack.Emit(m, TakenBack(r))
		}),
	)
})

type refund Taken
