// Cloud Hop is a four-player platformer on Surefoot and Ebitengine, made to be copied.
//
//	game.go      what server and clients share: the level, the heroes and the plugins
//	moves.go     what a hero can do, all of it predicted
//	rules.go     what only the server decides: coins and the score
//	seats.go     who plays, and who waits
//	bots.go      the players of the empty seats
//	serve.go     the server, which also serves the page
//	window.go    the client, in a browser or a window
//	controls.go  from keys and fingers to a hero's input
//	draw.go      the level and the heroes
//	hud.go       the scores, the help and the touch buttons
package main

import (
	"embed"
	"time"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/collision/scene"
	"github.com/surefoot-go/surefoot/collision/tiled"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/plugins/debugdraw"
	"github.com/surefoot-go/surefoot/plugins/ladder"
	"github.com/surefoot-go/surefoot/plugins/modifier"
	"github.com/surefoot-go/surefoot/plugins/scenery"
	"github.com/surefoot-go/surefoot/systems"
)

const (
	seats                               = 4
	coinScore, stompScore, winningScore = 1, 2, 20
)

//go:embed assets
var assets embed.FS

// Player is on every hero. The server writes it, and every client is sent it.
type Player struct {
	Seat, Score uint8
	Bot         bool
}

// title tells a hero from the others, by its colour.
func (p *Player) title(isMine bool) string {
	colour := [seats]string{"red", "blue", "orange", "purple"}[p.Seat]
	switch {
	case isMine:
		return "you"
	case p.Bot:
		return colour + " bot"
	}
	return colour + " player"
}

// world is the map as Tiled has it, and as characters collide with it. A tile is a metre.
type world struct {
	*scene.Scene
	level *collision.Level
}

func loadWorld() (w world, err error) {
	if w.Scene, err = tiled.Load(assets, "assets/level.tmx", collision.FileOptions{}); err != nil {
		return w, err
	}
	w.level, err = w.Level(scene.Rules{
		Solid:     []string{"ground"},
		OneWay:    []string{"planks", "lift"},
		Platforms: []string{"lift"},
	})
	return w, err
}

// plugins are the same for the server and for clients.
func (w world) plugins() []ecs.Plugin {
	hero := components.DefaultSettings()
	hero.Plane, hero.Facing, hero.TurnRate = components.SideScrolling, components.TurnToMovement, 1e5
	hero.Capsule, hero.FlatFoot, hero.StepHeight = components.Capsule{Radius: 0.38, Height: 0.85}, true, 0.2
	hero.Gait, hero.AirControl = components.Gait{Speed: 8, Acceleration: 70, Braking: 70}, 0.7
	hero.Gravity, hero.TerminalSpeed, hero.JumpSpeed = 38, 20, 16
	hero.CoyoteTime, hero.JumpBuffer, hero.JumpCut = 0.1, 0.1, 0.55
	hero.Blocks, hero.Standable = true, true
	return []ecs.Plugin{
		systems.Movement{Level: w.level, Settings: &hero},
		ladder.Plugin{Speed: 6, Regrab: new(200 * time.Millisecond)},
		modifier.Plugin{},
		scenery.Plugin{},
		debugdraw.Plugin{},
		ecs.Func("moves", w.buildMoves),
	}
}
