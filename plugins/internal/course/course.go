// Package course runs one player over an obstacle course, for the tests of traversal plugins. The
// course may stand still, or move and turn, and tests speak in the course's own space.
package course

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/net/simlink"
	"github.com/surefoot-go/surefoot/plugins/forced"
	"github.com/surefoot-go/surefoot/plugins/modifier"
	"github.com/surefoot-go/surefoot/plugins/plugintest/harness"
	"github.com/surefoot-go/surefoot/plugins/scenery"
	"github.com/surefoot-go/surefoot/systems"
)

// Footing is what a course is made as.
type Footing string

// The footings. A deck and scenery move at 3 m/s, and turn unless Stage.Straight is set.
const (
	Level   Footing = "level"
	Deck    Footing = "deck"
	Scenery Footing = "scenery"
)

// Stage is a frame rate and a footing. The frame rate is a multiple of 10.
type Stage struct {
	FPS      float64
	Footing  Footing
	Straight bool
}

// Plain is the stage for tests of anything but frame rates and decks.
var Plain = Stage{FPS: 90, Footing: Level}

// OnEveryStage runs a test at 10 to 500 fps, and on each footing.
func OnEveryStage(t *testing.T, test func(*testing.T, Stage)) {
	for _, s := range []Stage{{10, Level, false}, {30, Level, false}, {500, Level, false}, {30, Deck, false}, {140, Scenery, false}} {
		t.Run(fmt.Sprint(s.FPS, " fps on ", s.Footing), func(t *testing.T) { test(t, s) })
	}
}

// Box returns a box between two corners.
func Box(x0, y0, z0, x1, y1, z1 float64) collision.Geometry {
	return collision.Box(mgl64.Vec3{x0, y0, z0}, mgl64.Vec3{x1, y1, z1})
}

// Mesh returns some parts on a floor at y = 0.
func Mesh(t testing.TB, parts ...collision.Geometry) *collision.Mesh {
	mesh, err := collision.NewMesh(slices.Concat(append(parts, Box(-40, -1, -40, 40, 0, 40))...))
	require.NoError(t, err)
	return mesh
}

// Run is a player on a course, on a rough link.
type Run struct {
	*harness.Player
	Match *harness.Test
	// Stick is held in the course's space.
	Stick mgl64.Vec3
	// TopSpeed is the greatest speed over any frame, relative to the course, and Highest the greatest height.
	TopSpeed, Highest float64
	// Piece is the course, on Scenery.
	Piece ecs.Entity

	t      testing.TB
	mesh   *collision.Mesh
	motion collision.Shuttle
}

// Start puts a player at rest on a course, at the start of a frame. It has the plugins, with modifiers and forced moves.
func (s Stage) Start(t testing.TB, mesh *collision.Mesh, at mgl64.Vec3, plugins ...ecs.Plugin) *Run {
	t.Helper()
	const setOff = 2 * time.Second
	r, level := &Run{t: t, mesh: mesh}, &collision.Level{}
	if s.Footing != Level {
		r.motion = collision.Shuttle{To: mgl64.Vec3{3000, 0, 0}, Period: 2000 * time.Second, Start: setOff}
		if !s.Straight {
			r.motion.Spin = 10
		}
	}
	movement := systems.Movement{Level: level}
	plugins = slices.Concat(plugins, []ecs.Plugin{modifier.Plugin{}, forced.Plugin{}, systems.Tunable{}})
	if own, ok := plugins[0].(systems.Movement); ok {
		movement.Settings, plugins = own.Settings, plugins[1:]
		if own.Level != nil {
			*level = *own.Level
		}
	}
	switch s.Footing {
	case Level:
		level.Solid = mesh
	case Deck:
		level.Bodies = []collision.Body{{Name: "course", Mesh: mesh, Path: r.motion}}
	case Scenery:
		plugins = append(plugins, scenery.Plugin{Meshes: []*collision.Mesh{mesh}})
	}
	plugins = append(plugins, movement)
	server := &systems.Server{Admit: func(systems.Applicant) (systems.Admission, error) { return systems.Admission{Position: at}, nil }}
	r.Match = harness.Start(t, harness.Config{Server: server, Seed: 1, TickRate: 50, Plugins: func() []ecs.Plugin { return plugins }})
	if s.Footing == Scenery {
		var err error
		r.Piece, err = scenery.Build(r.Match.App, scenery.Body{Mesh: mesh})
		require.NoError(t, err)
	}
	r.Player = r.Match.Enter(harness.PlayerConfig{FPS: s.FPS, Link: simlink.Conditions{RTT: 100 * time.Millisecond, Jitter: 10 * time.Millisecond, Loss: 0.02}})
	if s.Footing != Level {
		r.Match.Play(setOff - r.Match.Now())
		if s.Footing == Scenery {
			r.motion.Start = server.Time()
			require.NoError(t, scenery.Steer(r.Match.App, r.Piece, mgl64.Vec3{3, 0, 0}, r.motion.Spin))
		}
		r.Match.Play(500 * time.Millisecond)
	}
	require.NoError(t, r.NextFrame())
	require.NoError(t, r.SetFPS(s.FPS))
	r.watch()
	return r
}

// watch holds the stick in each frame, measures the frame's motion, and fails if the capsule is in the course.
func (r *Run) watch() {
	var before mgl64.Vec3
	r.BeforeFrame = func(time.Duration) {
		before = r.At()
		way := exact.RotateY(r.Stick, r.pose().Yaw)
		r.Input().Stick = mgl64.Vec2{way[0], way[2]}
		r.Input().Yaw = exact.YawOf(way)
	}
	r.AfterFrame = func(dt time.Duration) {
		at, capsule := r.At(), r.State().Capsule
		r.TopSpeed, r.Highest = max(r.TopSpeed, exact.Distance(before, at)/dt.Seconds()), max(r.Highest, at[1])
		if hit, sunk := r.mesh.Overlap(collision.Capsule{Position: at, Radius: capsule.Radius, Height: capsule.Height}); sunk && hit.Depth > 1e-3 {
			require.Failf(r.t, "in the course", "%g m deep at %v", hit.Depth, at)
		}
	}
}

func (r *Run) pose() collision.Pose {
	return r.motion.At(harness.Own[components.Clock](r.Player).World)
}

// Input returns the player's input.
func (r *Run) Input() *components.Input { return harness.Own[components.Input](r.Player) }

// State returns the owner's movement.
func (r *Run) State() *components.Movement { return harness.Own[components.Movement](r.Player) }

// At returns the owner's position on the course.
func (r *Run) At() mgl64.Vec3 { return r.pose().ToLocal(r.State().Position) }

// Velocity returns the owner's own velocity, along the course's axes.
func (r *Run) Velocity() mgl64.Vec3 { return exact.RotateY(r.State().OwnVelocity(), -r.pose().Yaw) }

// Hold plays for some milliseconds with the stick at (x, z).
func (r *Run) Hold(x, z float64, milliseconds int) *Run {
	r.t.Helper()
	r.Stick = mgl64.Vec3{x, 0, z}
	r.Match.Play(time.Duration(milliseconds) * time.Millisecond)
	return r
}

// Jump presses jump.
func (r *Run) Jump() *Run {
	r.Input().Jump = true
	return r
}

// IsAt checks the owner's position on the course.
func (r *Run) IsAt(want mgl64.Vec3, within float64) {
	r.t.Helper()
	assert.InDelta(r.t, 0, exact.Distance(want, r.At()), within, "it is at %v, want %v", r.At(), want)
}

// Finish lets the server catch up, and checks that it never corrected the player.
func (r *Run) Finish() {
	r.t.Helper()
	r.Hold(0, 0, 400)
	assert.Empty(r.t, r.Corrections)
}

// Interruption is something that the server does to a character, with an acknowledged delivery.
type Interruption func(app *ecs.App, e ecs.Entity) error

// OnEveryInterruption runs a test for each thing that must end a traversal. All that move the character go towards +Z or +X.
func OnEveryInterruption(t *testing.T, test func(*testing.T, Interruption)) {
	apply := func(kind modifier.Kind) Interruption {
		return func(app *ecs.App, e ecs.Entity) error {
			_, err := kind.Apply(app, e, 1, 3*time.Second, systems.Acknowledged())
			return err
		}
	}
	for name, interrupt := range map[string]Interruption{
		"stun": apply(modifier.Stun),
		"root": apply(modifier.Root),
		"knockback": func(app *ecs.App, e ecs.Entity) error {
			return modifier.Knockback(app, e, mgl64.Vec3{3, 0, 3}, systems.Acknowledged())
		},
		"forced move": func(app *ecs.App, e ecs.Entity) error {
			return forced.Apply(app, e, systems.Acknowledged(), forced.Options{}, forced.Constant(mgl64.Vec3{3, 0, 3}, 300*time.Millisecond))
		},
	} {
		t.Run(name, func(t *testing.T) { test(t, interrupt) })
	}
}
