package lagcomp_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/plugins/lagcomp"
	"github.com/surefoot-go/surefoot/plugins/plugintest/harness"
	"github.com/surefoot-go/surefoot/systems"
)

const rocketSpeed = 20

type (
	rocket      struct{ Power uint8 }
	rocketInput struct {
		Launch bool `net:"press"`
	}
	rocketState struct{ Jammed bool }
	jam         struct{ On bool }
	nudge       struct{ By vec }
	struck      struct{}
)

// rockets fly for two seconds. On the server, interfere may end one sooner.
func rockets(interfere func(*lagcomp.Flight[rocket]) bool) ecs.Plugin {
	return ecs.Func("rockets", func(app *ecs.App) error {
		input, state, aim := systems.Input[rocketInput](app), systems.Predicted[rocketState](app), lagcomp.Use(app)
		launcher := lagcomp.Projectiles(app, func(f *lagcomp.Flight[rocket]) bool {
			if interfere != nil && systems.ServerOf(app) != nil {
				return interfere(f)
			}
			hit, found := f.Advance(lagcomp.Ray{Radius: 0.1})
			if found {
				ecs.Emit(app, hit.Character, struck{})
			}
			return !found && f.Age < 2
		})
		_ = systems.Effect(app, func(m *systems.Move, j jam) { state.Of(m).Jammed = j.On })
		_ = systems.Effect(app, func(m *systems.Move, n nudge) { m.Shift(n.By) })
		return systems.OnMove(app, systems.Abilities, "rockets", func(m *systems.Move) {
			if input.Of(m).Launch && !state.Of(m).Jammed {
				launcher.Launch(m, aim.Shot(m, eye), rocketSpeed, rocket{Power: 7})
			}
		})
	})
}

// film is what a player is shown of rockets.
type film struct {
	last map[ecs.Entity]lagcomp.Projectile[rocket]
	// now and most are how many at once, and jerk the largest step off a steady flight.
	now, most int
	jerk      float64
	withdrawn *harness.Heard[lagcomp.Withdrawn[rocket]]
}

func filmOf(p *harness.Player) *film {
	f := &film{last: map[ecs.Entity]lagcomp.Projectile[rocket]{}, withdrawn: harness.Listen[lagcomp.Withdrawn[rocket]](p.App)}
	p.AfterFrame = func(dt time.Duration) {
		f.now = 0
		ecs.Each(p.App, func(e ecs.Entity, r *lagcomp.Projectile[rocket]) {
			if before, ok := f.last[e]; ok {
				f.jerk = max(f.jerk, r.Position.Sub(before.Position).Sub(r.Velocity.Mul(dt.Seconds())).Len())
			}
			f.last[e], f.now = *r, f.now+1
		})
		f.most = max(f.most, f.now)
	}
	return f
}

func (f *film) only(t *testing.T) lagcomp.Projectile[rocket] {
	t.Helper()
	require.Len(t, f.last, 1)
	for _, r := range f.last {
		return r
	}
	panic("unreachable")
}

func launch(p *harness.Player) { harness.Own[rocketInput](p).Launch = true }

func TestAProjectileShowsAtOnceAndOnce(t *testing.T) {
	g := newGame(t, nil, nil, rockets(nil))
	owner, other := g.join(vec{}, rough, 144), g.join(vec{5, 0, 0}, rough, 60)
	mine, theirs := filmOf(owner), filmOf(other)
	launch(owner)
	require.NoError(t, owner.NextFrame())
	require.Equal(t, 1, mine.now)
	g.Play(4 * second)

	for _, f := range []*film{mine, theirs} {
		assert.Zero(t, f.now)
		assert.EqualValues(t, 7, f.only(t).Data.Power)
		assert.InDelta(t, -2*rocketSpeed, f.only(t).Position[2], 1.1)
	}
	assert.Less(t, mine.jerk, 0.001)
	assert.Empty(t, mine.withdrawn.Events)
	assert.Empty(t, owner.Corrections)
}

func TestRapidFireIsMatchedOneToOne(t *testing.T) {
	for _, outage := range []time.Duration{0, 900 * ms, 2 * second} {
		for _, turn := range []float64{0, 5} {
			g := newGame(t, nil, nil, rockets(nil))
			owner := g.join(vec{}, rough, 144)
			g.pace(owner)
			mine := filmOf(owner)
			for i := range 60 {
				if i == 30 {
					owner.Link.Outage(outage)
				}
				harness.Own[components.Input](owner).Yaw += turn
				launch(owner)
				g.Play(70 * ms)
			}
			g.Play(4 * second)
			assert.Zero(t, mine.now)
			assert.LessOrEqual(t, len(mine.last)-len(mine.withdrawn.Events), 60, "no double")
			if outage <= second {
				assert.Equal(t, 60, len(mine.last))
				assert.Empty(t, mine.withdrawn.Events)
				assert.Less(t, mine.jerk, 0.001)
			} else {
				assert.Less(t, mine.jerk, 0.2, "no jump")
			}
		}
	}
}

func TestAProjectileIsSteeredOntoTheServersPath(t *testing.T) {
	g := newGame(t, nil, nil, rockets(nil))
	owner := g.join(vec{}, lagged, 144)
	mine := filmOf(owner)
	require.NoError(t, systems.Apply(g.App, owner.OnServer(), nudge{vec{1, 0, 0}}, systems.Immediate()))
	launch(owner)
	g.Play(1500 * ms)
	assert.InDelta(t, 1, mine.only(t).Position[0], 0.01)
	assert.Less(t, mine.jerk, 0.05)
}

func TestARetractedProjectileIsWithdrawn(t *testing.T) {
	g := newGame(t, nil, nil, rockets(nil))
	owner := g.join(vec{}, lagged, 144)
	mine := filmOf(owner)
	launch(owner)
	g.Play(150 * ms)
	require.NoError(t, systems.Apply(g.App, owner.OnServer(), jam{true}, systems.Immediate()))
	launch(owner)
	g.Play(150 * ms)
	require.Len(t, mine.withdrawn.Events, 1)
	assert.Less(t, mine.withdrawn.Events[0].Age, 0.15, "it is the second")
	g.Play(second)
	assert.Equal(t, 1, mine.now)
	assert.Len(t, mine.last, 2)
}

func TestAProjectileThatTheServerEndsIsWithdrawn(t *testing.T) {
	for name, life := range map[string]float64{"before any snapshot": 0, "in flight": 0.4} {
		t.Run(name, func(t *testing.T) {
			g := newGame(t, nil, nil, rockets(func(f *lagcomp.Flight[rocket]) bool {
				f.Advance(lagcomp.Ray{})
				return f.Age < life
			}))
			owner := g.join(vec{}, lagged, 144)
			mine := filmOf(owner)
			launch(owner)
			g.Play(second)
			assert.Len(t, mine.withdrawn.Events, 1)
			assert.Len(t, mine.last, 1)
			assert.Zero(t, mine.now)
		})
	}
}

func TestAProjectileThatTheOwnerWronglyEndedIsShownAgain(t *testing.T) {
	g := newGame(t, nil, walled(t), rockets(func(f *lagcomp.Flight[rocket]) bool {
		f.Position = f.Position.Add(f.Velocity.Mul(f.Seconds))
		return true
	}))
	owner := g.join(vec{10, 0, 0}, lagged, 144)
	mine := filmOf(owner)
	launch(owner)
	g.Play(700 * ms)
	assert.Zero(t, mine.now)
	g.Play(second)
	assert.Equal(t, 1, mine.now)
	assert.Equal(t, 1, mine.most)
}

func TestAProjectileHitsWhomItsOwnerSawItHit(t *testing.T) {
	g := newGame(t, nil, nil, rockets(nil))
	owner, target := g.join(vec{}, lagged, 144), g.join(vec{-20, 0, -10}, lagged, 90)
	onOwner, onServer := harness.Listen[struck](owner.App), harness.Listen[struck](g.App)
	harness.Own[components.Input](target).Stick[0] = 1
	// The rocket takes half a second to cross the target's way.
	require.NoError(t, g.RunUntil(5*second, func() bool {
		return harness.Seen[components.Shown](owner, target.OnServer()).Position[0] > -4.3
	}))
	launch(owner)
	g.Play(2 * second)
	assert.Equal(t, []ecs.Entity{owner.Sees(target.OnServer())}, onOwner.Who)
	assert.Equal(t, []ecs.Entity{target.OnServer()}, onServer.Who)
}

func TestAnNPCsProjectileIsShownToClients(t *testing.T) {
	g := newGame(t, nil, nil, rockets(nil))
	npc, viewer := g.Spawn(vec{}), g.join(vec{5, 0, 0}, rough, 144)
	seen := filmOf(viewer)
	ecs.Get[rocketInput](g.App, npc).Launch = true
	g.Play(3 * second)
	assert.Equal(t, systems.IDOf(g.App, npc), seen.only(t).Shooter)
	assert.Zero(t, seen.now)
}
