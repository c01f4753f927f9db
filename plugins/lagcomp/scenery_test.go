package lagcomp_test

import (
	"errors"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/internal/sim/world"
	"github.com/surefoot-go/surefoot/plugins/lagcomp"
	"github.com/surefoot-go/surefoot/plugins/plugintest/harness"
	"github.com/surefoot-go/surefoot/plugins/scenery"
	"github.com/surefoot-go/surefoot/systems"
)

func (g game) build(size, position vec) ecs.Entity {
	e, err := scenery.Build(g.App, scenery.Body{Size: size, Position: position})
	require.NoError(g.t, err)
	return e
}

func TestAShotIsJudgedAgainstTheWallsThatItsShooterHad(t *testing.T) {
	g := newGame(t, &systems.Server{}, nil, gun, scenery.Plugin{})
	target, p := g.Spawn(vec{0, 0, -90}), g.join(vec{}, lagged, 144)
	var hit lagcomp.Hit
	ecs.On(g.App, func(_ ecs.Entity, f fired) { hit, _ = lagcomp.Trace(g.App, f.Shot, far) })
	fireAfter := func(wait time.Duration) lagcomp.Hit {
		g.Play(wait)
		harness.Own[trigger](p).Pull = true
		g.Play(second)
		return hit
	}
	wall := g.build(vec{4, 3, 0.2}, vec{0, 1.5, -80})
	id := systems.IDOf(g.App, wall)
	assert.Equal(t, target, fireAfter(50*ms).Character, "the shooter has not heard of the wall")
	assert.Equal(t, id, fireAfter(0).Body.ID)
	require.NoError(t, g.Server.Despawn(wall))
	assert.Equal(t, id, fireAfter(50*ms).Body.ID, "the shooter still has the wall")
	assert.Equal(t, target, fireAfter(0).Character)
}

type snowball struct{ Size uint8 }

// throwAboard has a player throw a ball along a deck with a course, and returns where on the deck
// it lands, what it hits, and how far from the deck's middle line an onlooker and the thrower ever draw it.
func throwAboard(t *testing.T, velocity vec, spin float64, atShipmate bool) (lands vec, hitShipmate bool, strays float64) {
	var ship ecs.Entity
	g := newGame(t, &systems.Server{}, nil, scenery.Plugin{}, ecs.Func("snowballs", func(app *ecs.App) error {
		input, aim := systems.Input[trigger](app), lagcomp.Use(app)
		launcher := lagcomp.Projectiles(app, func(f *lagcomp.Flight[snowball]) bool {
			f.Velocity[1] -= 9.8 * f.Seconds
			hit, landed := f.Advance(lagcomp.Ray{Radius: 0.05})
			if landed && systems.ServerOf(app) != nil {
				lands, hitShipmate = ecs.Resource[world.Scenery](app).Track(ecs.Get[components.Scenery](app, ship).Number).At(f.Shot().WorldTime).ToLocal(f.Position), !hit.Character.IsZero()
			}
			return !landed
		})
		return systems.OnMove(app, systems.Abilities, "throw", func(m *systems.Move) {
			if input.Of(m).Pull {
				launcher.Launch(m, aim.Shot(m, 1.5), 10, snowball{})
			}
		})
	}))
	ship = g.build(vec{6, 0.4, 30}, vec{0, 4.8, 0})
	if atShipmate {
		g.Spawn(vec{0, 5, -8})
	}
	thrower, onlooker := g.join(vec{0, 5, 0}, rough, 144), g.join(vec{2, 5, 3}, rough, 60)
	require.NoError(t, scenery.Steer(g.App, ship, velocity, spin))
	g.Play(2 * second)
	for _, p := range []*harness.Player{thrower, onlooker} {
		p.AfterFrame = func(time.Duration) {
			deck, _ := scenery.PoseOf(p.App, p.Sees(ship))
			ecs.Each(p.App, func(_ ecs.Entity, ball *lagcomp.Projectile[snowball]) {
				strays = max(strays, math.Abs(deck.ToLocal(ball.Position)[0]))
			})
		}
	}
	deck, _ := scenery.PoseOf(thrower.App, thrower.Sees(ship))
	*harness.Own[components.Input](thrower), harness.Own[trigger](thrower).Pull = components.Input{Yaw: deck.Yaw, Pitch: 25}, true
	g.Play(2 * second)
	return lands, hitShipmate, strays
}

func TestAProjectileFliesOverADeckAsOverTheGround(t *testing.T) {
	want, _, _ := throwAboard(t, vec{}, 0, false)
	require.InDelta(t, -10.1, want[2], 0.2)
	for _, course := range []struct {
		velocity vec
		spin     float64
	}{{vec{20, 0, 0}, 0}, {vec{5, 1, -8}, 30}} {
		lands, _, strays := throwAboard(t, course.velocity, course.spin, false)
		assert.InDelta(t, 0, exact.Distance(want, lands), 0.05, "%v", course)
		assert.Less(t, strays, 0.2, "%v", course)
		_, hitShipmate, _ := throwAboard(t, course.velocity, course.spin, true)
		assert.True(t, hitShipmate, "%v", course)
	}
}

func TestNoProjectilePassesAThinWallWhateverMoves(t *testing.T) {
	for name, speeds := range map[string][2]float64{"from a train": {-20, 0}, "an oncoming wall": {0, 20}, "a wall that it overtakes": {0, -9}} {
		var walls []components.NetID
		g := newGame(t, &systems.Server{}, nil, scenery.Plugin{}, ecs.Func("darts", func(app *ecs.App) error {
			launcher := lagcomp.Projectiles(app, func(f *lagcomp.Flight[snowball]) bool {
				hit, landed := f.Advance(lagcomp.Ray{})
				if landed {
					walls = append(walls, hit.Body.ID)
				}
				return !landed
			})
			aim := lagcomp.Use(app)
			return systems.OnMove(app, systems.Abilities, "throw", func(m *systems.Move) {
				if m.Time > 200*ms && m.Time < 533*ms {
					launcher.Launch(m, aim.Shot(m, 1.5), 20+7*m.Time.Seconds(), snowball{})
				}
			})
		}))
		train, wall := g.build(vec{4, 0.4, 200}, vec{0, 4.8, 0}), g.build(vec{9, 1, 0.05}, vec{0, 6.5, -30})
		g.Spawn(vec{0, 5, 0})
		require.NoError(t, errors.Join(scenery.Steer(g.App, train, vec{0, 0, speeds[0]}, 0), scenery.Steer(g.App, wall, vec{0, 0, speeds[1]}, 0)))
		g.Play(4 * second)
		assert.Equal(t, slices.Repeat([]components.NetID{systems.IDOf(g.App, wall)}, 19), walls, name)
	}
}
