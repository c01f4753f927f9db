package curses_test

import (
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/examples/curses"
	"github.com/surefoot-go/surefoot/plugins/modifier"
	"github.com/surefoot-go/surefoot/plugins/plugintest/harness"
	"github.com/surefoot-go/surefoot/plugins/sprint"
	"github.com/surefoot-go/surefoot/plugins/stance"
	"github.com/surefoot-go/surefoot/systems"
)

var long = modifier.Options{Duration: time.Minute}

// outcomes check each curse on the server, against the geometry of the dungeon, while the player resists.
var outcomes = map[string]func(d *dungeon){
	"fear": func(d *dungeon) {
		d.curse(curses.Fear, long)
		*d.input() = components.Input{Stick: north, JumpHeld: true}
		harness.Own[sprint.Input](d.player).Level, harness.Own[stance.Input](d.player).Stance = 2, stance.Prone
		d.Play(1500 * ms)
		d.requireNear(vec{-0.6, 0, 0.8}.Mul(runSpeed), d.truth().Velocity, 0.01)
		d.requireNear(vec{-0.6, 0, 0.8}, d.truth().Position.Normalize(), 0.01)
		assert.InDelta(d.t, 180-mgl64.RadToDeg(math.Atan(0.75)), d.truth().Yaw, 0.1, "it faces the way that it runs")
		assert.InDelta(d.t, d.truth().Yaw, d.truth().ViewYaw, 1e-9)
		assert.Equal(d.t, north, harness.OnServer[components.Input](d.player).Stick, "the game still reads what the player asks")
	},
	"taunt": func(d *dungeon) {
		d.curse(curses.Taunt, long)
		d.input().Stick = mgl64.Vec2{-1, 0}
		d.Play(1500 * ms)
		// It lets go at 2 m, and brakes within 0.7 m.
		assert.InDelta(d.t, 1.65, d.fromBoss(), 0.35)
		d.requireNear(vec{0.6, 0, -0.8}, d.truth().Position.Normalize(), 0.01)
		d.requireNear(vec{}, d.truth().Velocity, 0)
	},
	"leash": func(d *dungeon) {
		d.curse(curses.Leash, modifier.Options{Duration: time.Minute, Payload: modifier.Pack(curses.Rope(7))})
		*d.input() = components.Input{Stick: mgl64.Vec2{-0.6, 0.8}, Yaw: 143}
		harness.Own[sprint.Input](d.player).Level = 2
		for range 150 {
			d.Play(10 * ms)
			require.Less(d.t, d.fromBoss(), 7.01)
		}
		d.requireNear(vec{-1.2, 0, 1.6}, d.truth().Position, 0.01)
	},
	"reversed": func(d *dungeon) {
		d.curse(curses.Reversed, long)
		d.curse(curses.Reversed, long) // a second does not undo the first
		d.input().Stick, harness.Own[sprint.Input](d.player).Level = north, 1
		d.Play(second)
		d.requireNear(vec{0, 0, runSpeed}, d.truth().Velocity, 0.01)
		d.input().Stick = north.Mul(-1)
		d.Play(1500 * ms)
		d.requireNear(vec{0, 0, -8.6}, d.truth().Velocity, 0.01)
	},
	"shrink": func(d *dungeon) {
		full := d.truth().Capsule
		d.curse(curses.Shrink, modifier.Options{Duration: second, Strength: new(3.0)})
		assert.Equal(d.t, components.Capsule{Radius: full.Radius / 4, Height: full.Height / 4}, d.truth().Capsule)
		d.Play(1500 * ms)
		assert.Equal(d.t, full, d.truth().Capsule)
	},
	"bleed": func(d *dungeon) {
		bled := harness.Listen[curses.Bled](d.App)
		for _, lasts := range []time.Duration{second, second, 1200 * ms, 1500 * ms, 2 * second} {
			_, err := curses.Bleed.ApplyWith(d.App, d.player.OnServer(), modifier.Options{Duration: lasts, Strength: new(3.0), Source: systems.IDOf(d.App, d.boss)}, systems.Acknowledged())
			require.NoError(d.t, err)
		}
		d.Play(700 * ms)
		assert.Equal(d.t, 5, curses.Bleed.Stacks(d.App, d.player.OnServer()))
		d.Play(2300 * ms)
		total := 0.0
		for _, tick := range bled.Events {
			total += tick.Damage
			assert.Equal(d.t, systems.IDOf(d.App, d.boss), tick.Source)
		}
		// Five stacks tick double at 0.5 and 1 s, two tick at 1.5 s, and one at 2 s.
		assert.Len(d.t, bled.Events, 5+5+2+1)
		assert.InDelta(d.t, 3*(10+10+2+1), total, 0)
	},
}

func TestEachCurseCostsNoCorrectionAmongFiftyMonsters(t *testing.T) {
	for name, check := range outcomes {
		t.Run(name, func(t *testing.T) {
			for _, fps := range []float64{24, 144} {
				d := newDungeon(t, fps, curses.All)
				d.addMonsters(50)
				check(d)
				assert.Empty(t, d.player.Corrections, "at %v fps", fps)
			}
		})
	}
}

func TestAClientCannotIgnoreACurse(t *testing.T) {
	for name, check := range outcomes {
		t.Run(name, func(t *testing.T) {
			d := newDungeon(t, 45, hacked())
			check(d)
			assert.NotEmpty(t, d.player.Corrections)
		})
	}
}

func TestACurseSteersAPlayerWhoFallsSilent(t *testing.T) {
	for name, silence := range map[string]func(d *dungeon){
		"its link is down":  func(d *dungeon) { d.player.Link.Outage(5 * second) },
		"its game is still": func(d *dungeon) { d.player.Freeze(5 * second) },
	} {
		t.Run(name, func(t *testing.T) {
			d := newDungeon(t, 45, curses.All)
			bled := harness.Listen[curses.Bled](d.App)
			silence(d) // before it has heard of the curses
			d.curse(curses.Fear, modifier.Options{Duration: 2 * second})
			d.curse(curses.Bleed, modifier.Options{Duration: 2 * second})
			d.Play(4 * second)
			// What it loses in speeding up, it all but regains in braking.
			d.requireNear(vec{-0.6, 0, 0.8}.Mul(2*runSpeed), d.truth().Position, 0.4)
			d.Play(3 * second)
			assert.Len(t, bled.Events, 4)
			assert.Equal(t, d.truth().Position, harness.Own[components.Movement](d.player).Position)
		})
	}
}

func TestOthersSeeAStalledVictimFleeAndItIsNotCorrected(t *testing.T) {
	d := newDungeon(t, 45, curses.All)
	viewer := d.Enter(harness.PlayerConfig{Plugins: []ecs.Plugin{curses.All}})
	d.input().Stick = mgl64.Vec2{0.01, 0}
	d.curse(curses.Fear, long)
	d.Play(second)
	before := harness.Seen[components.Shown](viewer, d.player.OnServer()).Position
	d.player.Link.Stall(900 * ms)
	d.Play(800 * ms)
	d.requireNear(vec{-0.6, 0, 0.8}.Mul(0.8*runSpeed), harness.Seen[components.Shown](viewer, d.player.OnServer()).Position.Sub(before), 0.5)
	d.Play(second)
	assert.Empty(t, d.player.Corrections)
}

func TestAFearFollowsItsSourceAndOutlastsIt(t *testing.T) {
	d := newDungeon(t, 45, curses.All)
	d.curse(curses.Fear, long)
	d.Play(500 * ms)
	require.NoError(t, d.Server.Teleport(d.boss, vec{-150, 0, 0}))
	d.Play(1500 * ms)
	d.requireNear(vec{runSpeed, 0, 0}, d.truth().Velocity, 0.2)
	require.NoError(t, d.Server.Despawn(d.boss))
	d.Play(second)
	d.requireNear(vec{runSpeed, 0, 0}, d.truth().Velocity, 0.2)
	assert.Empty(t, d.player.Corrections)
}

func TestCursesTogether(t *testing.T) {
	d := newDungeon(t, 45, curses.All)
	tank := d.Spawn(vec{60, 0, 0})
	d.curse(curses.Taunt, long)
	d.curse(curses.Reversed, long)
	d.curse(curses.Taunt, modifier.Options{Duration: time.Minute, Source: systems.IDOf(d.App, tank)})
	d.Play(1500 * ms)
	d.requireNear(vec{runSpeed, 0, 0}, d.truth().Velocity, 0.2) // the newest taunt, not reversed
	d.curse(curses.Fear, modifier.Options{Duration: time.Minute, Source: systems.IDOf(d.App, tank)})
	d.Play(second)
	d.requireNear(vec{-runSpeed, 0, 0}, d.truth().Velocity, 0.2)
	d.curse(modifier.Stun, long)
	d.Play(100 * ms)
	d.requireNear(vec{}, d.truth().Velocity, 0)
	assert.Empty(t, d.player.Corrections)
}

func TestTwoLeashesBothHold(t *testing.T) {
	d := newDungeon(t, 45, curses.All)
	for _, post := range []ecs.Entity{d.boss, d.Spawn(vec{-3, 0, -4})} {
		d.curse(curses.Leash, modifier.Options{Duration: time.Minute, Source: systems.IDOf(d.App, post), Payload: modifier.Pack(curses.Rope(6))})
	}
	d.input().Stick = north.Mul(-1)
	d.Play(2 * second)
	// The two circles meet here.
	d.requireNear(vec{0, 0, math.Sqrt(6*6-3*3) - 4}, d.truth().Position, 0.1)
}

func TestALeashHoldsItsVictimOverADrop(t *testing.T) {
	d := newDungeon(t, 45, curses.All)
	require.NoError(t, d.Server.Teleport(d.boss, vec{199, 0, 0}))
	require.NoError(t, d.Server.Teleport(d.player.OnServer(), vec{202, 0, 0}))
	d.curse(curses.Leash, modifier.Options{Duration: time.Minute, Payload: modifier.Pack(curses.Rope(7))})
	d.Play(6 * second)
	assert.InDelta(t, 7, d.fromBoss(), 0.01)
	assert.Less(t, d.truth().Position[1], -5.0)
}

func TestAShrunkCharacterGrowsBackOnlyWhereItHasRoom(t *testing.T) {
	d := newDungeon(t, 45, curses.All)
	full := d.truth().Capsule
	require.NoError(t, d.Server.Teleport(d.player.OnServer(), vec{0, 0, 18}))
	d.Play(500 * ms)
	d.curse(curses.Shrink, modifier.Options{Duration: second})
	d.input().Stick = north.Mul(-1)
	d.Until(func() bool { return d.truth().Position[2] > 20.5 })
	d.input().Stick = mgl64.Vec2{}
	d.Play(second)
	assert.InDelta(t, full.Height/2, d.truth().Capsule.Height, 0)
	d.input().Stick = north.Mul(-1)
	d.Play(1500 * ms)
	assert.Equal(t, full, d.truth().Capsule)
}

// BenchmarkCurses times a server's tick for each monster that has all six.
func BenchmarkCurses(b *testing.B) {
	for name, monsters := range map[string]int{"50": 50, "500": 500} {
		b.Run(name, func(b *testing.B) {
			d := harness.Start(b, harness.Config{ServerPlugins: []ecs.Plugin{curses.All}})
			random := rand.New(rand.NewPCG(1, 2))
			boss := systems.IDOf(d.App, d.Spawn(vec{}))
			for range monsters {
				e := d.Spawn(vec{200 * random.Float64(), 0, 200 * random.Float64()})
				for _, kind := range curses.All {
					options := modifier.Options{Duration: modifier.UntilRemoved, Source: boss, Payload: modifier.Pack(curses.Rope(300))}
					_, err := kind.ApplyWith(d.App, e, options, systems.Immediate())
					require.NoError(b, err)
				}
			}
			d.Play(10 * second) // until the server's histories are full
			b.ReportAllocs()
			for b.Loop() {
				require.NoError(b, d.App.Update(second/60))
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*monsters), "ns/move")
		})
	}
}

func TestShrinkingLowersTheEye(t *testing.T) {
	d := newDungeon(t, 47, curses.All)
	d.curse(curses.Shrink, modifier.Options{Duration: second})
	for _, want := range []float64{0.9 * 1.76 / 2, 0.9 * 1.76} {
		d.Play(700 * ms)
		require.InDelta(t, want, harness.Own[stance.Eye](d.player).Height, 1e-9)
	}
	require.Empty(t, d.player.Corrections)
}
