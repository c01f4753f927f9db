package game

import (
	"slices"
	"sync"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/plugins/ladder"
)

// The materials of the map's triangles.
const (
	MaterialFloor     = "floor"
	MaterialWall      = "wall"
	MaterialDeck      = "deck"
	MaterialStairs    = "stairs"
	MaterialRamp      = "ramp"
	MaterialSteep     = "steep"
	MaterialRunway    = "runway"
	MaterialTunnel    = "tunnel"
	MaterialCrate     = "crate"
	MaterialIce       = "ice"
	MaterialMud       = "mud"
	MaterialPool      = "pool"
	MaterialLift      = "lift"
	MaterialTurntable = "turntable"
)

// The indexes of the moving bodies in Map.Level.Bodies and Map.Bodies.
const (
	Lift = iota
	Turntable
)

// Map is the arena: 50 m square, with its floor at y = 0 and north towards -Z.
type Map struct {
	// Level is what characters move in. It has the water, and each body's pose.
	Level *collision.Level
	// Geometry is all that stands still, for drawing.
	Geometry collision.Geometry
	// Bodies are the moving bodies' triangles, each in its own space: the level's, and then those of Pieces.
	Bodies []collision.Geometry
	// Pieces are the meshes of what is made during play.
	Pieces []*collision.Mesh
	// Ladders have no triangles.
	Ladders []ladder.Ladder
	// Mud is the space above the floor of that material.
	Mud []collision.Volume
	// Spawns each have at least 10 m of plain floor ahead.
	Spawns []Spawn
	// Pickups are the points of floor over which a boost appears.
	Pickups []mgl64.Vec3
}

// Spawn is a place to start, and the way to face.
type Spawn struct {
	Position mgl64.Vec3
	Yaw      float64
}

// Arena returns the map. All callers share it, so none may change it.
func Arena() *Map { return arena() }

var arena = sync.OnceValue(func() *Map {
	m := &Map{
		Geometry: slices.Concat(ground(), walls(), deck(), tower(), tunnel(), cover(), runway()),
		Bodies:   []collision.Geometry{Lift: lift(), Turntable: turntable()},
		Ladders:  []ladder.Ladder{{Foot: vec{-19.5, 0, -17}, Width: 1, Height: towerHeight}},
		Mud:      []collision.Volume{mudPatch.volume(-0.1, 0.3)},
		Spawns: []Spawn{
			{vec{-8, 0, 20}, 0}, {vec{7, 0, 20}, 0},
			{vec{-20, 0, 6}, -90}, {vec{20, 0, 5}, 90},
			{vec{20, 0, -5}, 90}, {vec{-20, 0, -7}, -90},
			{vec{4, 0, -20}, 180}, {vec{-3, 0, -20}, 180},
		},
		Pickups: []mgl64.Vec3{{0, deckHeight, 0}, {-19.5, towerHeight, -19.5}, {15, 0, -15}, {0, 0, 18.5}},
	}
	m.Level = &collision.Level{
		Solid: mesh(m.Geometry),
		Bodies: []collision.Body{
			Lift:      {Name: "lift", Mesh: mesh(m.Bodies[Lift]), Path: liftPath{}},
			Turntable: {Name: "turntable", Mesh: mesh(m.Bodies[Turntable]), Path: turntablePath},
		},
		Water:         []collision.Volume{pool.volume(-poolDepth, -0.25)},
		Surfaces:      []collision.Surface{{Material: MaterialIce, Friction: 0.1}},
		FallOutHeight: new(-12.0),
	}
	for _, piece := range []collision.Geometry{Wall: wall(), Raft: raft(), Ball: ball()} {
		m.Bodies = append(m.Bodies, piece)
		m.Pieces = append(m.Pieces, mesh(piece))
	}
	return m
})

// mesh panics on bad geometry, as collision.Must does: every size is written in the code.
func mesh(geometry collision.Geometry) *collision.Mesh {
	built, err := collision.NewMesh(geometry)
	if err != nil {
		panic(err)
	}
	return built
}
