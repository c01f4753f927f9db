// Package rules is the arena's game as the server runs it: who joins where,
// what a hit does, pickups, how long walls stand, the ball, the score and respawns.
//
// It reads no clock, draws no random number and walks no map, so a recorded
// match replays bit for bit.
package rules

import (
	"errors"
	"time"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/examples/arena/internal/game"
	"github.com/surefoot-go/surefoot/save"
	"github.com/surefoot-go/surefoot/session/keeper"
	"github.com/surefoot-go/surefoot/systems"
)

// Rules is the plugin that a server adds to game.Plugins.
type Rules struct {
	// Keeper admits the players. Set its fields before the first tick.
	Keeper *keeper.Keeper

	app    *ecs.App
	server *systems.Server

	spawns, bots int
	admittedBots int
	effects      uint64
	ball         ecs.Entity
	// failure is what event handlers, which return nothing, have run into in this tick.
	failure error
}

// Fighter is what the server alone knows of a character.
type Fighter struct {
	// Delivery is how effects on it reach its owner.
	Delivery game.Delivery

	safeUntil, nextSwitch time.Duration
	// attacker gets the point if the character falls out soon after hitAt.
	attacker ecs.Entity
	hitAt    time.Duration
}

// New returns the rules for a server, and sets its Admit.
func New(server *systems.Server) *Rules {
	r := &Rules{server: server}
	r.Keeper = &keeper.Keeper{Place: r.place}
	server.Admit = r.Keeper.Admit
	return r
}

// Build implements ecs.Plugin.
func (r *Rules) Build(app *ecs.App) error {
	r.app = app
	app.Include(r.Keeper)
	save.Component[game.Player](app)
	ecs.On(app, r.welcome)
	ecs.On(app, r.resolve)
	ecs.On(app, r.fellOut)
	ecs.On(app, r.reached)
	ecs.On(app, r.switchKind)
	ecs.On(app, r.timeWall)
	app.AtStart(r.placePickups)
	return errors.Join(
		r.listPeople(),
		app.AddSystem(ecs.Logic, "arena.pickups", r.handOutPickups),
		app.AddSystem(ecs.Logic, "arena.walls", r.removeWalls),
		app.AddSystem(ecs.Logic, "arena.toys", r.keepToys),
		app.AddSystem(ecs.Send, "arena.failure", r.takeFailure, ecs.After(systems.ServerShow)),
	)
}

// Effects counts the hits and boosts that have been applied.
func (r *Rules) Effects() uint64 { return r.effects }

func (r *Rules) note(err error) { r.failure = errors.Join(r.failure, err) }

func (r *Rules) takeFailure(time.Duration) (err error) {
	err, r.failure = r.failure, nil
	return err
}
