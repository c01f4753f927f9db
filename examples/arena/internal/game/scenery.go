package game

import (
	"slices"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/plugins/scenery"
	"github.com/surefoot-go/surefoot/systems"
)

// The indexes in Map.Pieces of what is made during play.
const (
	Wall = iota
	Raft
	// Ball is only drawn. It flies as a sphere.
	Ball
)

const (
	// WallHeight is too much to jump, but a jump can catch its top.
	WallHeight = 2.2
	wallAhead  = 3
	wallRises  = 400 * time.Millisecond

	// HelmRadius is the radius of the plate in the middle of the raft. Whoever stands on it steers.
	HelmRadius = 0.6
	raftSpeed  = 2
	// raftCoasts is how long the raft goes on once its helmsman has stepped off the plate.
	raftCoasts = 600 * time.Millisecond
)

// WallInput asks for a wall ahead of the player.
type WallInput struct {
	Raise bool `net:"press"`
}

// WallRaised is the predicted event for a new wall.
type WallRaised struct{ Wall components.NetID }

// ownWall is the last wall that a character has raised. It has one at a time.
type ownWall struct {
	ID components.NetID `save:"-"`
}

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

func buildWalls(app *ecs.App) error {
	input, state, raised, editor := systems.Input[WallInput](app), systems.Predicted[ownWall](app), systems.Event[WallRaised](app), scenery.Edit(app)
	return systems.OnMove(app, systems.Abilities, "arena.wall", func(m *systems.Move) {
		if !input.Of(m).Raise || !m.State.Grounded() {
			return
		}
		if _, stands := editor.Find(m, state.Of(m).ID); stands {
			return
		}
		foot := exact.AddScaled(m.State.Position, exact.Forward(m.Input.Yaw), wallAhead)
		wall, err := editor.Build(m, scenery.Body{Mesh: Arena().Pieces[Wall], Position: foot, Yaw: m.Input.Yaw})
		if err == nil && editor.Drive(m, wall, foot.Add(vec{0, WallHeight, 0}), wallRises) == nil {
			state.Of(m).ID = wall
			raised.Emit(m, WallRaised{wall})
		}
	})
}

// buildHelm takes the raft the way that its helmsman looks, as far as the pool goes.
func buildHelm(app *ecs.App) error {
	editor, waters := scenery.Edit(app), RaftWaters()
	return systems.OnMove(app, systems.Abilities, "arena.helm", func(m *systems.Move) {
		raft, _ := editor.Deck(m)
		if raft.Form.Mesh != Raft+1 || exact.Distance(m.State.Position, raft.Position) > HelmRadius {
			return
		}
		goal := exact.AddScaled(raft.Position, exact.Forward(m.Input.Yaw), raftSpeed*raftCoasts.Seconds())
		for axis := range goal {
			goal[axis] = mgl64.Clamp(goal[axis], waters.Min[axis], waters.Max[axis])
		}
		if exact.Distance(goal, raft.Position) > 0.01 {
			_ = editor.Drive(m, raft.ID, goal, raftCoasts) // the raft is in reach of its helmsman
		}
	})
}
