package systems_test

import (
	"fmt"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/systems"
)

// A platformer: the hero runs up a slope, jumps a pit and stops at a wall.
func Example_sideScrolling() {
	settings := components.DefaultSettings()
	settings.Plane, settings.Facing = components.SideScrolling, components.TurnToMovement
	settings.CoyoteTime, settings.JumpBuffer = 0.1, 0.1
	app, hero := playTiles(settings, collision.TileGrid{
		Legend: map[rune]collision.Tile{'@': {Shape: collision.TileOpen}},
		Text: `
			..............#
			..............#
			.@../###..#####
			########..#####`,
	})
	ecs.On(app, func(ecs.Entity, systems.Jumped) { fmt.Println("jumped") })
	ecs.On(app, func(ecs.Entity, systems.Landed) { fmt.Println("landed") })

	for range 250 {
		state, input := ecs.Get[components.Movement](app, hero), ecs.Get[components.Input](app, hero)
		input.Stick = mgl64.Vec2{1, 0}
		input.Jump = state.Grounded() && state.Position.X() > 7.5 && state.Position.X() < 8
		_ = app.Update(20 * time.Millisecond)
	}
	at := ecs.Get[components.Shown](app, hero).Position
	fmt.Printf("x %.1f, y %.1f, z %g\n", at.X(), at.Y(), at.Z())
	// Output:
	// jumped
	// landed
	// x 13.7, y 2.0, z 0
}

// A dungeon: held to the south-east, the hero slides along a wall, through its
// gap and into the far corner. The screen's x and y are the world's X and Z.
func Example_topDown() {
	settings := components.DefaultSettings()
	settings.Plane, settings.Facing = components.TopDown, components.TurnToMovement
	app, hero := playTiles(settings, collision.TileGrid{
		TopDown: true,
		Legend:  map[rune]collision.Tile{'@': {Shape: collision.TileOpen}},
		Text: `
			##########
			#@.......#
			#####..###
			#........#
			#........#
			##########`,
	})

	ecs.Get[components.Input](app, hero).Stick = mgl64.Vec2{1, 1}
	for range 250 {
		_ = app.Update(20 * time.Millisecond)
	}
	shown := ecs.Get[components.Shown](app, hero)
	fmt.Printf("column %d, row %d, facing %.0f°\n", int(shown.Position.X()), int(shown.Position.Z()), shown.Yaw)
	// Output:
	// column 8, row 4, facing -135°
}

// playTiles starts an offline game with its hero at the grid's @. The same
// Movement plugin serves a server and its clients.
func playTiles(settings components.Settings, grid collision.TileGrid) (*ecs.App, ecs.Entity) {
	mesh, err := collision.NewMesh(collision.Must(grid.Geometry()))
	if err != nil {
		panic(err)
	}
	server := &systems.Server{}
	app, err := ecs.New(server, systems.Movement{Level: &collision.Level{Solid: mesh}, Settings: &settings})
	if err != nil {
		panic(err)
	}
	hero, err := server.Spawn(grid.Find('@')[0], 0)
	if err != nil {
		panic(err)
	}
	return app, hero
}
