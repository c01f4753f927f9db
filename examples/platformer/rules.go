//go:build !js

package main

import (
	"errors"
	"log/slog"
	"slices"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/plugins/modifier"
	"github.com/surefoot-go/surefoot/plugins/scenery"
	"github.com/surefoot-go/surefoot/systems"
)

// rules is the server's own plugin.
type rules struct {
	world
	app    *ecs.App
	server *systems.Server
	heroes [seats]ecs.Entity
	// guests are the clients in the seats, or zero where a bot plays.
	guests [seats]components.ClientID
	// queue has the clients who watch, in the order that they came.
	queue []components.ClientID
	coins []coin
	// restart is when the next round begins, once someone has won.
	restart time.Duration
}

type coin struct {
	at     mgl64.Vec3
	entity ecs.Entity
	due    time.Duration
}

func (r *rules) Build(app *ecs.App) error {
	r.app = app
	for _, o := range r.Find("coin") {
		r.coins = append(r.coins, coin{at: o.Centre})
	}
	if len(r.Find("spawn")) < seats {
		return errors.New("the level needs an object of class spawn for each seat")
	}
	ecs.On(app, r.welcome)
	ecs.On(app, func(_ ecs.Entity, left systems.Left) { r.forget(left.Client) })
	ecs.On(app, func(_ ecs.Entity, never systems.NeverJoined) { r.forget(never.Client) })
	ecs.On(app, r.takeCoin)
	ecs.On(app, r.stomp)
	return errors.Join(r.addBots(), app.AddSystem(ecs.Logic, "rules", r.update))
}

func (r *rules) update(time.Duration) error {
	err := r.fillSeats()
	for i := range r.coins {
		if c := &r.coins[i]; !ecs.Alive(r.app, c.entity) && r.server.Time() >= c.due && err == nil {
			c.entity, err = scenery.Mark(r.app, collision.Zone{Shape: components.SphereShape, Size: mgl64.Vec3{0.6}, Position: c.at})
		}
	}
	if r.restart != 0 && r.server.Time() > r.restart {
		r.restart = 0
		ecs.Each(r.app, func(_ ecs.Entity, p *Player) { p.Score = 0 })
	}
	return err
}

// takeCoin gives a coin to the first to reach it. Each owner has already hidden it on its own screen.
func (r *rules) takeCoin(hero ecs.Entity, zone scenery.Entered) {
	entity, found := systems.Find(r.app, zone.ID)
	if i := slices.IndexFunc(r.coins, func(c coin) bool { return c.entity == entity }); found && i >= 0 {
		r.coins[i] = coin{at: r.coins[i].at, due: r.server.Time() + 8*time.Second}
		_ = r.server.Despawn(entity) // it has just been found
		r.score(hero, coinScore)
	}
}

func (r *rules) stomp(hero ecs.Entity, s Stomped) {
	if victim, found := systems.Find(r.app, s.Victim); found && modifier.Stun.Level(r.app, victim) == 0 {
		// Acknowledged delivery lets the victim's owner predict it, so it is not pulled back.
		if _, err := modifier.Stun.Apply(r.app, victim, 1, time.Second, systems.Acknowledged()); err == nil {
			r.score(hero, stompScore)
		}
	}
}

func (r *rules) score(hero ecs.Entity, points uint8) {
	p := ecs.Get[Player](r.app, hero)
	if p == nil || r.restart != 0 {
		return
	}
	if p.Score += points; p.Score >= winningScore {
		r.restart = r.server.Time() + 4*time.Second
	}
	if !p.Bot {
		slog.Info("scored", "seat", p.Seat+1, "score", p.Score)
	}
}
