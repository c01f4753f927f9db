package client

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/surefoot-go/surefoot/examples/arena/internal/game"
)

// Setup is what the page needs once, besides the level's triangles.
type Setup struct {
	Ladders          []Ladder
	Buttons, Weapons []string
	// Ball is how a loose object looks. The bridge has only the shape that it collides with.
	Ball []Triangle
}

// Triangle is a face to draw.
type Triangle struct {
	Corners  [3]mgl32.Vec3
	Material string
}

// Ladder is where to draw a ladder.
type Ladder struct {
	Foot               mgl32.Vec3
	Yaw, Width, Height float64
}

// NewSetup describes the arena.
func NewSetup() Setup {
	arena, setup := game.Arena(), Setup{Buttons: buttonNames}
	for _, l := range arena.Ladders {
		setup.Ladders = append(setup.Ladders, Ladder{narrow(l.Foot), l.Yaw, l.Width, l.Height})
	}
	for _, t := range arena.Bodies[len(arena.Level.Bodies)+game.Ball] {
		setup.Ball = append(setup.Ball, Triangle{[3]mgl32.Vec3{narrow(t.A), narrow(t.B), narrow(t.C)}, t.Material})
	}
	for weapon := range game.Weapon(game.WeaponCount) {
		setup.Weapons = append(setup.Weapons, weapon.String())
	}
	return setup
}
