package scenery_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/plugins/internal/duel"
	"github.com/surefoot-go/surefoot/plugins/plugintest/harness"
	"github.com/surefoot-go/surefoot/plugins/scenery"
	"github.com/surefoot-go/surefoot/systems"
)

// vacuum has no air, so that school physics gives the right answers.
var vacuum = scenery.Plugin{Flights: map[string]scenery.Flight{"ideal": scenery.Bounce{Gravity: 10, Bounciness: 0.5, Friction: 2}}}

func toss(t testing.TB, app *ecs.App, l scenery.Loose) ecs.Entity {
	e, err := scenery.Toss(app, l)
	require.NoError(t, err)
	return e
}

func placeOf(app *ecs.App, e ecs.Entity) vec {
	pose, _ := scenery.PoseOf(app, e)
	return pose.Position
}

func offline(t testing.TB, plugins ...ecs.Plugin) *harness.Test {
	return harness.Start(t, harness.Config{TickRate: 50, Plugins: func() []ecs.Plugin { return plugins }})
}

func assertNear(t *testing.T, want, got vec, within float64) {
	t.Helper()
	assert.LessOrEqual(t, exact.Distance(want, got), within, "want %v, got %v", want, got)
}

func TestABallFliesBouncesAndRollsAsPhysicsSays(t *testing.T) {
	m := offline(t, vacuum)
	thrown := toss(t, m.App, scenery.Loose{Radius: 0.5, Flight: "ideal", Position: vec{0, 5.5, 0}, Velocity: vec{3, 0, 0}})
	rolled := toss(t, m.App, scenery.Loose{Radius: 0.5, Flight: "ideal", Position: vec{0, 0.5, 9}, Velocity: vec{8, 0, 0}})
	m.Play(600 * ms)
	assertNear(t, vec{1.8, 5.5 - 5*0.36, 0}, placeOf(m.App, thrown), 0.01)
	// It lands after 1 s at 10 m/s, leaves at 5 m/s, and is at the top of its bounce 0.5 s later.
	m.Play(900 * ms)
	assertNear(t, vec{4.5, 0.5 + 1.25, 0}, placeOf(m.App, thrown), 0.02)
	m.Play(5 * time.Second)
	assertNear(t, vec{8 * 8 / (2 * 2), 0.5, 9}, placeOf(m.App, rolled), 0.05)
	assert.Zero(t, ecs.Get[components.Scenery](m.App, rolled).Motion.For, "at rest, it is sent no more")
}

func TestABallRollsDownOnlyASlopeThatPullsMoreThanFriction(t *testing.T) {
	for _, degrees := range []float64{5, 20, 35} {
		sin, cos := exact.SinCos(degrees)
		m := offline(t, vacuum, duel.Level(t, collision.Must(collision.Ramp(vec{0, 0, 0}, vec{0, 60 * sin, -60 * cos}, 9))))
		start := vec{0, 50*sin + 0.5*cos, -50*cos + 0.5*sin}
		ball := toss(t, m.App, scenery.Loose{Radius: 0.5, Flight: "ideal", Position: start})
		m.Play(2 * time.Second)
		gone := max(0, 10*sin-2*cos) * 2 * 2 / 2
		assertNear(t, exact.AddScaled(start, vec{0, -sin, cos}, gone), placeOf(m.App, ball), 0.02+0.03*gone)
	}
}

func TestNoBallLeavesAClosedRoom(t *testing.T) {
	ramp := collision.Must(collision.NewMesh(collision.Must(collision.Ramp(vec{0, 0, 2}, vec{0, 2, -2}, 3))))
	m, random := offline(t, scenery.Plugin{Meshes: []*collision.Mesh{ramp}}), rand.New(rand.NewPCG(1, 1))
	for _, side := range []float64{-5, 5} {
		build(t, m.App, vec{0.01, 10, 10}, vec{side, 5, 0})
		build(t, m.App, vec{10, 10, 0.01}, vec{0, 5, side})
	}
	build(t, m.App, vec{10, 0.01, 10}, vec{0, 10, 0})
	_, err := scenery.Build(m.App, scenery.Body{Mesh: ramp, Yaw: 30})
	require.NoError(t, err)
	var balls []ecs.Entity
	for range 30 {
		velocity := exact.Scale(vec{random.NormFloat64(), random.NormFloat64(), random.NormFloat64()}, 60*random.Float64())
		balls = append(balls, toss(t, m.App, scenery.Loose{Radius: 0.2, Position: vec{0, 5, 0}, Velocity: velocity}))
	}
	for range 300 {
		m.Play(100 * ms)
		for _, ball := range balls {
			at := placeOf(m.App, ball)
			require.True(t, max(math.Abs(at[0]), math.Abs(at[1]-5), math.Abs(at[2])) < 4.81, "at %v", at)
		}
	}
	for _, ball := range balls {
		assert.Zero(t, ecs.Get[components.Scenery](m.App, ball).Motion.For, "still going at %v", placeOf(m.App, ball))
	}
}

func TestABallAtRestFollowsWhatHappensRoundIt(t *testing.T) {
	m := offline(t, scenery.Plugin{})
	shelf, raft, plough := build(t, m.App, vec{2, 0.2, 2}, vec{0, 3, 0}), build(t, m.App, vec{20, 0.2, 20}, vec{30, 1, 0}), build(t, m.App, vec{4, 2, 0.05}, vec{-20, 1, 9})
	high, aboard := toss(t, m.App, scenery.Loose{Radius: 0.2, Position: vec{0, 3.4, 0}}), toss(t, m.App, scenery.Loose{Radius: 0.2, Position: vec{30, 1.4, 0}})
	ahead := toss(t, m.App, scenery.Loose{Radius: 0.2, Position: vec{-20, 0.2, 0}})
	m.Play(2 * time.Second)
	assertNear(t, vec{0, 3.3, 0}, placeOf(m.App, high), 0.002)

	require.NoError(t, m.Server.Despawn(shelf))
	require.NoError(t, scenery.Steer(m.App, raft, vec{2, 1, 0}, 0))
	require.NoError(t, scenery.Steer(m.App, plough, vec{0, 0, -12}, 0))
	m.Play(4 * time.Second)
	assertNear(t, vec{0, 0.2, 0}, placeOf(m.App, high), 0.002)
	assert.Less(t, placeOf(m.App, ahead)[2], placeOf(m.App, plough)[2])
	settled := placeOf(m.App, aboard).Sub(placeOf(m.App, raft))
	assert.InDelta(t, 0.3, settled[1], 0.005)
	m.Play(4 * time.Second)
	assertNear(t, settled, placeOf(m.App, aboard).Sub(placeOf(m.App, raft)), 0.02)
}

func TestEveryScreenDrawsTheServersPath(t *testing.T) {
	curl := scenery.FlightFunc(func(o scenery.Piece, level collision.Moment, seconds float64) collision.Pose {
		o.Velocity = exact.RotateY(o.Velocity, exact.Mul(o.Spin, seconds))
		return scenery.Ball.Fly(o, level, seconds)
	})
	duel.Everywhere(t, func(t *testing.T, link duel.Link) {
		d := duel.New(t, link, scenery.Plugin{Flights: map[string]scenery.Flight{"curl": curl}})
		build(t, d.App, vec{30, 9, 1}, vec{0, 4, -12})
		began, ball := d.Server.Time(), toss(t, d.App, scenery.Loose{Radius: 0.2, Flight: "curl", Position: vec{0, 1, 0}, Velocity: vec{0, 6, -15}, Spin: 30})
		// The function itself, with no rounding and no network, is the right answer.
		path, form := []vec{}, ecs.Get[components.Scenery](d.App, ball).Form
		for pose := (collision.Pose{Position: vec{0, 1, 0}, Velocity: vec{0, 6, -15}, Spin: 30}); len(path) < 200; {
			path, pose = append(path, pose.Position), curl(scenery.Piece{Form: form, Pose: pose}, d.Server.Level(), 0.02)
		}
		assert.Less(t, path[30][0], -1.0, "it curls")
		d.Play(0.6)
		for _, p := range []*harness.Player{d.Owner, d.Observer} {
			p.AfterFrame = func(time.Duration) {
				steps := float64(p.Client.Time()-began) / float64(20*ms)
				want := exact.Lerp(path[int(steps)], path[int(steps)+1], steps-math.Floor(steps))
				require.Less(t, exact.Distance(want, placeOf(p.App, p.Sees(ball))), 0.03)
			}
		}
		d.Play(2.5)
	})
}

func TestAKickAnswersInItsFrameAndIsNeverTakenBack(t *testing.T) {
	duel.Everywhere(t, func(t *testing.T, link duel.Link) {
		d := duel.New(t, link, maker, vacuum)
		ball := toss(t, d.App, scenery.Loose{Radius: 0.25, Flight: "ideal", Position: vec{12, 0.25, -1}, Velocity: vec{-14, 0, 0}})
		d.Until(func() bool { return !d.Owner.Sees(ball).IsZero() && placeOf(d.Owner.App, d.Owner.Sees(ball))[0] < 0.5 })
		from, began := placeOf(d.Owner.App, d.Owner.Sees(ball)), d.Owner.Client.Time()
		d.Owner.AfterFrame = func(time.Duration) {
			seconds := (d.Owner.Client.Time() - began).Seconds()
			want := from.Add(vec{0, 8*seconds - 5*seconds*seconds, -10 * seconds})
			require.Less(t, exact.Distance(want, placeOf(d.Owner.App, d.Owner.Sees(ball))), 0.02, "after %v s", seconds)
		}
		act(t, d.Owner, hands{Kick: true, At: vec{0, 8, -10}})
		d.Play(1.4)
		d.Owner.AfterFrame = nil
		assert.InDelta(t, from[0], placeOf(d.App, ball)[0], 0.002)
		d.Agrees(0)
	})
}

func TestContestedKicksEndInOnePathWithNoJump(t *testing.T) {
	for _, lead := range []float64{0, 0.05, 0.15} {
		t.Run(fmt.Sprint(lead), func(t *testing.T) {
			d := duel.New(t, rough, maker)
			other := rival(d, rough, vec{0, 0, -2})
			ball := toss(t, d.App, scenery.Loose{Radius: 0.25, Position: vec{0, 0.25, -1}})
			d.Play(1)
			players := []*harness.Player{d.Owner, other, d.Observer}
			for _, p := range players {
				last := placeOf(p.App, p.Sees(ball))
				p.AfterFrame = func(dt time.Duration) {
					now := placeOf(p.App, p.Sees(ball))
					require.Less(t, exact.Distance(last, now), 50*dt.Seconds())
					last = now
				}
			}
			refused := harness.Listen[scenery.Refused](d.App)
			*duel.Own[hands](d) = hands{Kick: true, At: vec{8, 2, 0}}
			d.Play(lead)
			*harness.Own[hands](other) = hands{Kick: true, At: vec{-8, 2, 0}}
			d.Play(8)
			require.Len(t, refused.Events, 1)
			assert.Equal(t, scenery.ErrContested, refused.Events[0].Reason)
			assert.Equal(t, refused.Who[0] == other.OnServer(), placeOf(d.App, ball)[0] > 5)
			for _, p := range players {
				assert.Equal(t, placeOf(d.App, ball), placeOf(p.App, p.Sees(ball)))
				assert.Empty(t, p.Corrections)
			}
		})
	}
}

func TestACrateIsCarriedThrownAndStoodOn(t *testing.T) {
	duel.Everywhere(t, func(t *testing.T, link duel.Link) {
		d := duel.New(t, link, maker)
		thief := rival(d, link, vec{1, 0, -9})
		crate := toss(t, d.App, scenery.Loose{Radius: 0.15, Solid: true, Position: vec{0, 0.15, -1}})
		d.Play(1)
		act(t, d.Owner, hands{Carry: true})
		d.Input().Stick = north
		d.Play(0.8)
		for _, p := range []*harness.Player{d.Owner, d.Observer, thief} {
			p.AfterFrame = func(time.Duration) {
				shown := harness.Seen[components.Shown](p, d.Owner.OnServer())
				require.Less(t, exact.Distance(shown.Position.Add(exact.RotateY(grip, shown.Yaw)), placeOf(p.App, p.Sees(crate))), 0.001)
			}
		}
		thief.BeforeFrame = func(time.Duration) { harness.Own[hands](thief).Carry = true }
		d.Play(20)
		d.Owner.AfterFrame, d.Observer.AfterFrame, thief.AfterFrame, thief.BeforeFrame, d.Input().Stick = nil, nil, nil, nil, duel.Still
		d.Play(1)

		act(t, d.Owner, hands{Kick: true, At: vec{0, 1, -3}})
		d.Play(2)
		rest := placeOf(d.App, crate)
		assert.InDelta(t, 0.15, rest[1], 0.002)
		assert.InDelta(t, d.Body().Position[2]-2.7, rest[2], 0.4)
		d.Input().Stick = north.Mul(0.2)
		d.Until(func() bool { return d.Body().Position[2] < rest[2] })
		assert.InDelta(t, 0.3, d.Body().Position[1], 0.01)
		act(t, d.Owner, hands{Kick: true, At: vec{9, 0, 0}})
		d.Agrees(0)
		assert.InDelta(t, 0, d.Body().Position[1], 0.001)
	})
}

func TestAHeldObjectStaysOnThisSideOfAWallAndFallsWhenItsHolderGoes(t *testing.T) {
	for name, leave := range map[string]func(*duel.Duel) error{
		"respawn": func(d *duel.Duel) error { return d.Server.Respawn(d.Owner.OnServer(), vec{50, 0, 0}, 0) },
		"despawn": func(d *duel.Duel) error { return d.Server.Despawn(d.Owner.OnServer()) },
	} {
		t.Run(name, func(t *testing.T) {
			d := duel.New(t, rough, maker)
			build(t, d.App, vec{9, 9, 0.02}, vec{0, 0, -3})
			act(t, d.Owner, hands{Toss: true})
			act(t, d.Owner, hands{Carry: true})
			d.Input().Stick = north
			d.Play(2)
			ball := piecesOf(d.App)[1]
			assertNear(t, vec{0, 1, -2.74}, placeOf(d.Observer.App, d.Observer.Sees(ball)), 0.01)
			require.NoError(t, leave(d))
			d.Play(4)
			assertNear(t, vec{0, 0.25, -2.74}, placeOf(d.App, ball), 2)
			assert.InDelta(t, 0.25, placeOf(d.Observer.App, d.Observer.Sees(ball))[1], 0.002)
		})
	}
}

func TestBadLooseObjectsAreRefused(t *testing.T) {
	wild := scenery.FlightFunc(func(o scenery.Piece, _ collision.Moment, _ float64) collision.Pose {
		return collision.Pose{Position: vec{math.NaN()}}
	})
	m := offline(t, scenery.Plugin{Flights: map[string]scenery.Flight{"wild": wild}})
	for text, l := range map[string]scenery.Loose{"Radius": {}, `"tame"`: {Radius: 1, Flight: "tame"}, "velocity": {Radius: 1, Velocity: vec{2000}}} {
		_, err := scenery.Toss(m.App, l)
		assert.ErrorContains(t, err, text)
	}
	ball, wall := toss(t, m.App, scenery.Loose{Radius: 1, Flight: "wild", Position: vec{0, 5, 0}}), build(t, m.App, wallSize, vec{})
	assert.ErrorContains(t, scenery.Steer(m.App, ball, vec{}, 0), "use Kick")
	assert.ErrorContains(t, scenery.Kick(m.App, wall, vec{}, 0), "use Steer")
	m.Play(time.Second)
	assert.Equal(t, vec{0, 5, 0}, placeOf(m.App, ball))
	duel.Refuses(t, scenery.Plugin{Flights: map[string]scenery.Flight{"odd": scenery.Bounce{Grip: 2}}}, `Flights["odd"]: Grip`)
}

func BenchmarkLooseObjects(b *testing.B) {
	for _, count := range []int{100, 1000} {
		for name, bounciness := range map[string]float64{"resting": 0, "flying": 1} {
			b.Run(fmt.Sprint(count, " ", name), func(b *testing.B) {
				app, err := ecs.New(&systems.Server{}, scenery.Plugin{Flights: map[string]scenery.Flight{name: scenery.Bounce{Gravity: 9.8, Bounciness: bounciness}}})
				require.NoError(b, err)
				for i := range count {
					toss(b, app, scenery.Loose{Radius: 0.2, Flight: name, Position: vec{float64(i % 32), 2, float64(i / 32)}})
				}
				for range 120 {
					_ = app.Update(time.Second / 60)
				}
				for b.Loop() {
					_ = app.Update(time.Second / 60)
				}
			})
		}
	}
}
