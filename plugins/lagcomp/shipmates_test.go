package lagcomp_test

import (
	"fmt"
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/plugins/lagcomp"
	"github.com/surefoot-go/surefoot/plugins/plugintest/harness"
	"github.com/surefoot-go/surefoot/plugins/scenery"
	"github.com/surefoot-go/surefoot/systems"
)

// Both stand still on the deck, so a change of helm must change neither the picture nor a shot.
func TestAShipmateIsDrawnAndHitInItsPlaceThroughChangesOfHelm(t *testing.T) {
	for _, blocks := range []bool{false, true} {
		for _, place := range []vec{{1.2, 0, 0}, {0, 0, -1.2}, {1, 0, -3}} {
			t.Run(fmt.Sprint(blocks, place), func(t *testing.T) {
				g := newGame(t, &systems.Server{}, nil, gun, scenery.Plugin{})
				ship := g.build(vec{12, 0.4, 12}, vec{0, 4.8, 0})
				mate, shooter := g.Spawn(place.Add(vec{0, 5, 0})), g.join(vec{0, 5, 0}, lagged, 144)
				ecs.Get[components.Settings](g.App, mate).Blocks = blocks
				harness.OnServer[components.Settings](shooter).Blocks = blocks
				harness.Own[components.Input](shooter).Yaw = exact.YawOf(place)
				g.Play(second)

				var shots, hits int
				var strays float64
				ecs.On(g.App, func(_ ecs.Entity, f fired) {
					shots++
					if hit, _ := lagcomp.Trace(g.App, f.Shot, far); hit.Character == mate {
						hits++
					}
				})
				shooter.AfterFrame = func(time.Duration) {
					deck, _ := scenery.PoseOf(shooter.App, shooter.Sees(ship))
					drawn := deck.ToLocal(harness.Seen[components.Shown](shooter, mate).Position)
					strays = max(strays, math.Hypot(drawn[0]-place[0], drawn[2]-place[2]))
					harness.Own[trigger](shooter).Pull = true
				}
				for turn := range 6 {
					require.NoError(t, scenery.Steer(g.App, ship, vec{float64(turn%2*6 - 3), 0, 0}, 0))
					g.Play(1130 * ms)
				}
				assert.Less(t, strays, 0.02)
				assert.Greater(t, shots, 300)
				assert.Equal(t, shots, hits)
			})
		}
	}
}

// cruise is a shooter on a ship with a mast, beside a quay. The deck is at a height of 5 m.
type cruise struct {
	game
	ship, mast ecs.Entity
	shooter    *harness.Player
}

func newCruise(t *testing.T, plugins ...ecs.Plugin) cruise {
	g := newGame(t, &systems.Server{}, nil, append(plugins, scenery.Plugin{})...)
	g.build(vec{40, 0.4, 4}, vec{0, 4.8, 14})
	return cruise{g, g.build(vec{16, 0.4, 16}, vec{0, 4.8, 0}), g.build(vec{0.4, 4, 0.4}, vec{0, 7, 0}), g.join(vec{0, 5, 6}, lagged, 144)}
}

// zigzag reverses the ship's velocity and spin a few times.
func (c cruise) zigzag(velocity vec, spin float64) {
	for _, sign := range []float64{1, -1, 1} {
		require.NoError(c.t, scenery.Steer(c.App, c.ship, exact.Scale(velocity, sign), spin*sign))
		require.NoError(c.t, scenery.Steer(c.App, c.mast, exact.Scale(velocity, sign), spin*sign))
		c.Play(930 * ms)
	}
}

// fireAt has the shooter fire in every frame, at a character or the mast as that is drawn.
func (c cruise) fireAt(target ecs.Entity) {
	p := c.shooter
	p.AfterFrame = func(time.Duration) {
		if mast, isMast := scenery.PoseOf(p.App, p.Sees(target)); isMast {
			harness.Own[components.Input](p).Yaw = exact.YawOf(mast.Position.Sub(harness.Own[components.Shown](p).Position))
		} else {
			aimAt(p.App, p.Character(), p.Sees(target))
		}
		harness.Own[trigger](p).Pull = true
	}
}

// requireHits requires that every shot during sail hits a target, on the server and on the shooter's client.
func (c cruise) requireHits(target ecs.Entity, sail func()) {
	var shots, misses [2]int
	id := systems.IDOf(c.App, target)
	for end, app := range []*ecs.App{c.App, c.shooter.App} {
		ecs.On(app, func(_ ecs.Entity, f fired) {
			shots[end]++
			hit, _ := lagcomp.Trace(app, f.Shot, far)
			if want, _ := systems.Find(app, id); hit.Character != want && (hit.Body == nil || hit.Body.ID != id) {
				misses[end]++
			}
		})
	}
	c.Play(second)
	c.fireAt(target)
	sail()
	require.Greater(c.t, min(shots[0], shots[1]), 300)
	require.Zero(c.t, misses, "on the server, and on the client")
}

func TestAShotFromAShipThatChangesCourseHitsWhatWasAimedAt(t *testing.T) {
	for name, place := range map[string]vec{"shipmate": {3, 5, 2}, "ashore": {0, 5, 14}, "mast": {}} {
		for spin, velocity := range map[float64]vec{0: {3, 0, 0}, 20: {}} {
			t.Run(fmt.Sprint(name, spin), func(t *testing.T) {
				c := newCruise(t, gun)
				target := c.mast
				if name != "mast" {
					target = c.Spawn(place)
				}
				c.requireHits(target, func() { c.zigzag(velocity, spin) })
			})
		}
	}
}

func TestAHelmsmanHitsAShipmate(t *testing.T) {
	type wheel struct{ Speed int8 }
	helm := ecs.Func("helm", func(app *ecs.App) error {
		input, editor := systems.Input[wheel](app), scenery.Edit(app)
		return systems.OnMove(app, systems.Abilities, "helm", func(m *systems.Move) {
			if ship, aboard := editor.Deck(m); aboard && input.Of(m).Speed != 0 {
				m.Fail(editor.Steer(m, ship.ID, vec{0, 0, float64(input.Of(m).Speed)}, 0))
			}
		})
	})
	c := newCruise(t, gun, helm)
	c.requireHits(c.Spawn(vec{3, 5, 6}), func() {
		for _, speed := range []int8{-3, 3, -3} {
			harness.Own[wheel](c.shooter).Speed = speed
			c.Play(930 * ms)
		}
	})
}

func TestAProjectileFliesOverAShipThatChangesCourseAsOverLand(t *testing.T) {
	for spin, velocity := range map[float64]vec{0: {3, 0, 0}, 20: {}} {
		var hits, misses int
		bow := ecs.Func("bow", func(app *ecs.App) error {
			input, aim := systems.Input[trigger](app), lagcomp.Use(app)
			arrows := lagcomp.Projectiles(app, func(f *lagcomp.Flight[struct{ Kind uint8 }]) bool {
				hit, ended := f.Advance(lagcomp.Ray{})
				if !hit.Character.IsZero() {
					hits++
				} else if ended = ended || f.Age > 0.6; ended {
					misses++
				}
				return !ended
			})
			return systems.OnMove(app, systems.Abilities, "bow", func(m *systems.Move) {
				if input.Of(m).Pull && m.Rand().IntN(8) == 0 {
					arrows.Launch(m, aim.Shot(m, eye), 15, struct{ Kind uint8 }{})
				}
			})
		})
		c := newCruise(t, bow)
		mate := c.Spawn(vec{0, 5, 1})
		c.Play(second)
		withdrawn := harness.Listen[lagcomp.Withdrawn[struct{ Kind uint8 }]](c.shooter.App)
		c.fireAt(mate)
		var strays float64
		c.shooter.BeforeFrame = func(time.Duration) {
			deck, _ := scenery.PoseOf(c.shooter.App, c.shooter.Sees(c.ship))
			ecs.Each(c.shooter.App, func(_ ecs.Entity, arrow *lagcomp.Projectile[struct{ Kind uint8 }]) {
				strays = max(strays, math.Abs(deck.ToLocal(arrow.Position)[0]))
			})
		}
		c.zigzag(velocity, spin)
		assert.Less(t, strays, 0.1)
		assert.Greater(t, hits, 50)
		assert.Zero(t, misses)
		assert.Empty(t, withdrawn.Events)
	}
}

func TestABlowFromAShipThatChangesCourseReachesAsFarAsItLooked(t *testing.T) {
	c := newCruise(t, gun)
	p, targets := c.shooter, []ecs.Entity{c.Spawn(vec{2, 5, 6}), c.Spawn(vec{12, 5, 13})}
	c.Play(second)
	looked := map[time.Duration][]float64{}
	var drawn []float64
	p.AfterFrame = func(time.Duration) {
		drawn = nil
		for _, e := range targets {
			drawn = append(drawn, exact.Distance(harness.Seen[components.Shown](p, e).Position, harness.Own[components.Shown](p).Position))
		}
		harness.Own[trigger](p).Pull = true
	}
	ecs.On(p.App, func(_ ecs.Entity, f fired) { looked[f.Shot.WorldTime] = drawn })
	var worst float64
	for _, app := range []*ecs.App{c.App, p.App} {
		ecs.On(app, func(_ ecs.Entity, f fired) {
			hits := lagcomp.Overlap(app, f.Shot, 20, nil)
			require.Len(t, hits, len(targets))
			for i, hit := range hits {
				worst = max(worst, math.Abs(hit.Distance+hit.Pose.Capsule.Radius-looked[f.Shot.WorldTime][i]))
			}
		})
	}
	c.zigzag(vec{3, 0, 0}, 0)
	assert.Greater(t, len(looked), 300)
	assert.Less(t, worst, 0.15)
}

func TestAShipmateWhoJumpsThroughAChangeOfCourseIsHit(t *testing.T) {
	c := newCruise(t, gun)
	mate := c.join(vec{0, 5, 3.5}, lagged, 60)
	c.requireHits(mate.OnServer(), func() {
		for _, speed := range []float64{2, -2} {
			harness.Own[components.Input](mate).Jump = true
			c.Play(400 * ms)
			require.NoError(t, scenery.Steer(c.App, c.ship, vec{speed, 0, 0}, 0))
			c.Play(1200 * ms)
		}
	})
}
