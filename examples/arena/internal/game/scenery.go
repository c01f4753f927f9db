package game

import (
	"slices"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/systems"
)

// The indexes in Map.Pieces of what the server makes during play.
const (
	Wall = iota
	Raft
)

const (
	// WallHeight is too much to jump.
	WallHeight = 2.2
	// HelmRadius is that of the plate in the middle of the raft. Whoever stands on it steers.
	HelmRadius = 0.6
)

// RaiseWall is a player's message that asks for a wall ahead of it. It has one at a time.
type RaiseWall struct{}

// wall and raft each have their top at the origin.
func wall() collision.Geometry { return plot{-2, -0.2, 2, 0.2}.block(-WallHeight, 0, MaterialSteep) }

func raft() collision.Geometry {
	helm := collision.Must(collision.Cylinder(vec{}, HelmRadius, 0.02, 12))
	return slices.Concat(plot{-1.5, -1.5, 1.5, 1.5}.block(-0.4, 0, MaterialCrate), helm.WithMaterial(MaterialLift))
}

// RaftWaters returns where the raft's middle can go.
func RaftWaters() collision.Volume {
	return plot{pool.west + 1.6, pool.north + 1.6, pool.east - 3.5, pool.south - 1.6}.volume(0, 0)
}

func buildWalls(app *ecs.App) error { return systems.Message[RaiseWall](app, systems.Reliable) }
