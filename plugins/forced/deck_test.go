package forced_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/plugins/forced"
	"github.com/surefoot-go/surefoot/plugins/internal/duel"
	"github.com/surefoot-go/surefoot/plugins/modifier"
	"github.com/surefoot-go/surefoot/systems"
)

// ferry is a level of one wide deck that moves at a velocity.
func ferry(t *testing.T, velocity vec) *collision.Level {
	mesh, err := collision.NewMesh(collision.Box(vec{-40, -1, -40}, vec{40, 0, 40}))
	require.NoError(t, err)
	return &collision.Level{
		Bodies: []collision.Body{{
			Name: "ferry",
			Mesh: mesh,
			Path: collision.Shuttle{To: velocity.Mul(50), Period: 100 * second},
		}},
	}
}

func (p *puppet) jump() *puppet {
	ecs.Get[components.Input](p.app, p.e).Jump = true
	return p.play(100 * ms)
}

func (p *puppet) knock(velocity vec) *puppet {
	require.NoError(p.t, modifier.Knockback(p.app, p.e, velocity, systems.Immediate()))
	return p
}

func (p *puppet) launch(velocity func(now vec) vec) *puppet {
	p.inStep = func(m *systems.Move, _ *forced.Mover) { m.Launch(velocity(m.State.Velocity)) }
	return p.play(p.frame)
}

func TestAllThatHappensOnADeckHappensAsOnTheGround(t *testing.T) {
	up := func(vec) vec { return vec{0, 4, 0} }
	thrust := func(now vec) vec { return now.Add(vec{0.5, 1, 0}) }
	arc := forced.Arc(vec{0, 0, -4}, 1, second/2)
	for name, act := range map[string]func(p *puppet){
		"knock-up":            func(p *puppet) { p.knock(vec{0, 4, 0}) },
		"level knockback":     func(p *puppet) { p.knock(vec{0, 0, 6}) },
		"knockback in a jump": func(p *puppet) { p.jump().knock(vec{2, 4, 0}) },
		"stunning knockback":  func(p *puppet) { p.knock(vec{2, 4, 0}).modify(modifier.Stun, 2*second) },
		"launch":              func(p *puppet) { p.launch(up) },
		"jetpack":             func(p *puppet) { p.launch(thrust).launch(thrust).launch(thrust) },
		"stun in a jump":      func(p *puppet) { p.jump().modify(modifier.Stun, second) },
		"short root":          func(p *puppet) { p.jump().modify(modifier.Root, 205*ms) },
		"steered jump":        func(p *puppet) { p.jump().run() },
		"arc":                 func(p *puppet) { p.force(forced.Options{}, arc) },
		"chain":               func(p *puppet) { p.force(forced.Options{End: forced.Keep}, forced.Along("vault", 0), east(4, 150*ms)) },
		"dash in a jump":      func(p *puppet) { p.jump().force(forced.Options{End: forced.Resume}, east(9, 200*ms)) },
		"stopped arc": func(p *puppet) {
			p.force(forced.Options{}, arc).play(200 * ms)
			require.NoError(t, forced.StopAll(p.app, p.e, systems.Immediate()))
		},
	} {
		for _, frame := range frames[1:4] {
			ride := func(velocity vec) vec {
				level := ferry(t, velocity)
				p := newPuppet(t, frame, vec{}, systems.Movement{Level: level}).play(200 * ms)
				act(p)
				p.play(2 * second)
				return level.Pose(0, ecs.Get[components.Clock](p.app, p.e).World).ToLocal(p.state().Position)
			}
			want := ride(vec{})
			for _, velocity := range []vec{{8, 0, 0}, {-3, 5, 2}, {0, -3, 8}} {
				got := ride(velocity)
				// A landing on a deck that rises or sinks is found up to a frame out.
				within := 0.001
				if velocity[1] != 0 {
					within += 4 * frame.Seconds()
				}
				assert.InDeltaSlice(t, want[:], got[:], within, "%s at %v in frames of %v", name, velocity, frame)
			}
		}
	}
}

func TestAnArcFromADeckReachesItsPlaceAshore(t *testing.T) {
	for _, frame := range frames {
		p := newPuppet(t, frame, vec{}, systems.Movement{Level: ferry(t, vec{8, 0, 0})}).play(second)
		p.force(forced.Options{}, forced.ArcTo(vec{3, 2, -50}, 1, second/2)).play(second / 2)
		p.hasMoved(vec{3, 2, -50}, 0.001)
	}
}

func TestForcedMovesOnADeckThatTurnsEndAsOnTheGround(t *testing.T) {
	crate := collision.Box(vec{2, 0, -4}, vec{4, 1.5, -2})
	for name, legs := range map[string]func(deck collision.Pose) []forced.Leg{
		"mantle": func(deck collision.Pose) []forced.Leg {
			return []forced.Leg{forced.MoveTo(deck.ToWorld(vec{3, 1.6, -1}), 300*ms), forced.MoveTo(deck.ToWorld(vec{3, 1.5, -3}), 300*ms)}
		},
		"walk": func(deck collision.Pose) []forced.Leg {
			return []forced.Leg{forced.MoveTo(deck.ToWorld(vec{-2, 0, 1}), second)}
		},
		"arc": func(deck collision.Pose) []forced.Leg {
			return []forced.Leg{forced.Arc(exact.RotateY(vec{-3, 0, 2}, deck.Yaw), 1, second)}
		},
		"clip": func(deck collision.Pose) []forced.Leg { return []forced.Leg{forced.Along("vault", deck.Yaw+90)} },
		"pull": func(deck collision.Pose) []forced.Leg {
			return []forced.Leg{forced.Radial(deck.ToWorld(vec{0, 0, 3}), -9, 0, second)}
		},
	} {
		for _, frame := range frames[1:4] {
			ride := func(velocity vec, spin float64) vec {
				mesh, err := collision.NewMesh(append(collision.Box(vec{-9, -1, -9}, vec{9, 0, 9}), crate...))
				require.NoError(t, err)
				path := collision.Shuttle{To: velocity.Mul(50), Period: 100 * second, Spin: spin}
				p := newPuppet(t, frame, vec{3, 0, -1}, systems.Movement{Level: &collision.Level{Bodies: []collision.Body{{Name: "train", Mesh: mesh, Path: path}}}})
				now := func() collision.Pose { return path.At(ecs.Get[components.Clock](p.app, p.e).World) }
				p.play(second).force(forced.Options{}, legs(now())...).play(2 * second)
				return now().ToLocal(p.state().Position)
			}
			want, got := ride(vec{}, 0), ride(vec{20, 0, 3}, -25)
			// The clip ends in the air, and the fall that follows is straight.
			assert.InDeltaSlice(t, want[:], got[:], 0.05, "%s in frames of %v", name, frame)
		}
	}
}

func TestHitsOnADeckCostNoCorrection(t *testing.T) {
	duel.Everywhere(t, func(t *testing.T, link duel.Link) {
		level := ferry(t, vec{2, 1, 0})
		level.Bodies[0].Path = collision.Shuttle{To: vec{100, 50, 0}, Period: 100 * second, Spin: 20}
		d := duel.New(t, link, systems.Movement{Level: level}, forced.Plugin{}, modifier.Plugin{})
		e, delivery := d.Owner.OnServer(), systems.Acknowledged()
		require.NoError(t, modifier.Knockback(d.App, e, vec{1, 5, 0}, delivery))
		d.Play(0.3)
		_, err := modifier.Stun.Apply(d.App, e, 1, 300*time.Millisecond, delivery)
		require.NoError(t, err)
		d.Play(0.3)
		require.NoError(t, forced.Apply(d.App, e, delivery, forced.Options{}, forced.Arc(vec{0, 0, -4}, 1, second/2)))
		d.Play(3)
		assert.NotZero(t, d.ServerBody().Deck)
		assert.Empty(t, d.Owner.Corrections)
	})
}
