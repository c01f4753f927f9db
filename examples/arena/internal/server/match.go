package server

import (
	"cmp"
	"log/slog"
	"time"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/examples/arena/internal/game"
	"github.com/surefoot-go/surefoot/examples/arena/internal/lab"
	"github.com/surefoot-go/surefoot/examples/arena/internal/rules"
	"github.com/surefoot-go/surefoot/metrics"
	"github.com/surefoot-go/surefoot/session/keeper"
	"github.com/surefoot-go/surefoot/systems"
)

// Settings are all that decides how a match plays out, besides its clients. A
// recording holds them. A zero field has systems.Server's default.
type Settings struct {
	Seed uint64
	// Lab lets visitors use the page's net lab.
	Lab          bool
	SnapshotRate int
	// Nearest is the most characters and pickups that one client is sent.
	Nearest int
	Limits  systems.Limits
	// Grace is how long a dropped player's character waits for it.
	Grace time.Duration
}

// match is the game with no clock and no socket of its own.
type match struct {
	app       *ecs.App
	server    *systems.Server
	rules     *rules.Rules
	collector *metrics.Collector
	log       *slog.Logger
	arrivals  int
}

func newMatch(settings Settings, logger *slog.Logger) (m *match, err error) {
	m = &match{log: cmp.Or(logger, slog.New(slog.DiscardHandler))}
	m.server = &systems.Server{
		Seed:         settings.Seed,
		SnapshotRate: settings.SnapshotRate,
		Interest:     systems.Interest{Nearest: settings.Nearest},
		Limits:       settings.Limits,
		Logger:       logger,
	}
	m.rules, m.collector = rules.New(m.server), &metrics.Collector{Server: m.server}
	m.rules.Keeper.Grace = settings.Grace
	m.app, err = ecs.New(append(game.Plugins(),
		m.server, m.rules, m.collector, lab.Plugin{Server: m.server, Rules: m.rules, On: settings.Lab})...)
	if err != nil {
		return nil, err
	}
	ecs.On(m.app, func(character ecs.Entity, arrived keeper.Arrived) {
		if m.arrivals++; arrived.Restored {
			m.logCharacter("player taken over", character)
		}
	})
	ecs.On(m.app, func(character ecs.Entity, gone keeper.Gone) {
		if gone.SentTo != "" {
			m.logCharacter("player sent on", character)
		}
	})
	return m, nil
}

func (m *match) logCharacter(message string, character ecs.Entity) {
	if p := ecs.Get[game.Player](m.app, character); p != nil {
		m.log.Info(message, "name", p.Name.String(), "kind", systems.KindOf(m.app, character), "score", p.Score, "health", p.Health)
	}
}

// sendOn hands every player to another server.
func (m *match) sendOn(address string) {
	for _, stats := range m.server.Clients(nil) {
		if err := m.rules.Keeper.Send(stats.Client, address); err != nil {
			m.log.Warn("a player could not be sent on", "error", err)
		}
	}
}

// Status is a match as it stands.
type Status struct {
	Players []Player
	// Moves counts the moves run, and Effects the hits and boosts applied, for all who have played.
	Moves, Effects uint64
	// Arrivals counts the players who have ever joined, and Away the characters that wait for dropped players.
	Arrivals, Away int
	// Ticks counts the ticks run.
	Ticks uint64
}

// Player is a client that has joined.
type Player struct {
	game.Player
	Delivery game.Delivery
	Stats    systems.Stats
}

func (m *match) players() (players []Player) {
	for _, stats := range m.server.Clients(nil) {
		character, _ := m.server.Character(stats.Client)
		if player := ecs.Get[game.Player](m.app, character); player != nil {
			players = append(players, Player{*player, ecs.Get[rules.Fighter](m.app, character).Delivery, stats})
		}
	}
	return players
}
