package systems_test

import (
	"math"
	"slices"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/net/simlink"
	"github.com/surefoot-go/surefoot/systems"
)

// census is what a character's last move sensed. It is predicted state, so any disagreement is a correction.
type census struct {
	Near, Beyond     int
	Complete, Widely bool
}

// counts senses 6 m, and also asks about 20.
var counts = ecs.Func("counts", func(app *ecs.App) error {
	sense, state := systems.Sense(app, 6), systems.Predicted[census](app)
	return systems.OnMove(app, systems.Finish, "counts", func(m *systems.Move) {
		if m.Input.Pitch != 0 {
			*state.Of(m) = census{len(sense.Near(m, 6)), len(sense.Near(m, 20)), sense.Complete(m, 6), sense.Complete(m, 20)}
		}
	})
})

// sunflower returns the place of the i-th of n points that fill a disc.
func sunflower(i, n int, radius float64) mgl64.Vec3 {
	sin, cos := math.Sincos(2.4 * float64(i))
	return mgl64.Vec3{cos, 0, sin}.Mul(radius * math.Sqrt((float64(i)+0.5)/float64(n)))
}

func TestNearIsTheSameForPlayersAndMonstersUpToItsLimit(t *testing.T) {
	for n, want := range map[int]census{200: {201, 201, true, false}, 600: {systems.MaxNear, systems.MaxNear, false, false}} {
		g := newGame(t, nil, counts)
		for i := range n {
			g.spawn(sunflower(i, n, 5.5))
		}
		g.spawn(mgl64.Vec3{9})
		monster, p := g.spawn(mgl64.Vec3{}), g.joinAt(mgl64.Vec3{}, poor(150*ms), 45)
		g.run(second)
		p.input().Pitch, ecs.Get[components.Input](g.App, monster).Pitch = 1, 1
		g.run(second / 2)
		assert.Equal(t, want, *onServer[census](p), n)
		assert.Equal(t, want, *ecs.Get[census](g.App, monster), n)
		assert.Empty(t, p.Corrections, n)
	}
}

// Runners cross a sprinting player's range from all sides. They keep their courses, so where each is can be worked out.
func TestNearMissesNoRunnerOnASlowLinkUnlessItSaysSo(t *testing.T) {
	for bandwidth, wantComplete := range map[int]bool{0: true, 6000: false} {
		var g game
		var p player
		var runners []ecs.Entity
		var asked, complete, missed int
		g = newGame(t, &systems.Server{Limits: systems.Limits{Bandwidth: bandwidth}}, counts, ecs.Func("checks", func(app *ecs.App) error {
			sense, onServer := systems.Sense(app, 6), systems.ServerOf(app) != nil
			return systems.OnMove(app, systems.Finish, "checks", func(m *systems.Move) {
				if !onServer || m.Input.Pitch == 0 {
					return
				}
				if asked++; !sense.Complete(m, 6) {
					return
				}
				complete++
				near := sense.Near(m, 6)
				for _, e := range runners {
					inRange := exact.Distance(ecs.Get[components.Movement](app, e).Position, m.State.Position) < 5.5
					if inRange && !slices.ContainsFunc(near, func(o components.Other) bool { return o.ID == systems.IDOf(app, e) }) {
						missed++
					}
				}
			})
		}))
		p = g.joinAt(mgl64.Vec3{}, poor(400*ms), 45)
		for i := range 100 {
			at := sunflower(i, 100, 8).Add(exact.Scale(exact.Normalize(sunflower(i, 100, 1)), 14))
			runners = append(runners, g.spawn(at))
			ecs.Get[components.Input](g.App, runners[i]).Stick = mgl64.Vec2{-at[0], -at[2]}
		}
		g.run(2 * second)
		p.input().Stick, p.input().Pitch = east, 1
		g.run(3 * second)
		assert.Zero(t, missed, bandwidth)
		assert.Equal(t, wantComplete, complete == asked, "%d of %d at %d", complete, asked, bandwidth)
		assert.Empty(t, p.Corrections, bandwidth)
	}
}

func TestAMonsterSensesAVeryFastCharacter(t *testing.T) {
	g := newGame(t, nil, counts)
	monster, bullet := g.spawn(mgl64.Vec3{}), g.spawn(mgl64.Vec3{-100})
	for i := range 200 { // so that the grid is searched by cell
		g.spawn(mgl64.Vec3{float64(3 * i), 0, 50})
	}
	gait := &ecs.Get[components.Settings](g.App, bullet).Gait
	gait.Speed, gait.Acceleration = 120, 5000
	ecs.Get[components.Input](g.App, bullet).Stick, ecs.Get[components.Input](g.App, monster).Pitch = east, 1
	inRange := 0
	g.watchFor(second, func() {
		if math.Abs(ecs.Get[components.Movement](g.App, bullet).Position[0]) < 5.9 {
			inRange++
			assert.Equal(t, 1, ecs.Get[census](g.App, monster).Near)
		}
	})
	assert.Greater(t, inRange, 4)
}

type (
	tie   struct{ To components.NetID }
	leash struct {
		To            [2]struct{ ID components.NetID }
		Found, Missed int
		AtOnce        bool
	}
)

var leashes = ecs.Func("leashes", func(app *ecs.App) error {
	sense, state := systems.Sense(app, 0), systems.Predicted[leash](app)
	if err := systems.Effect(app, func(m *systems.Move, e tie) {
		state.Of(m).To[1].ID = e.To
		_, state.Of(m).AtOnce = sense.Find(m, e.To)
	}); err != nil {
		return err
	}
	return systems.OnMove(app, systems.Abilities, "leashes", func(m *systems.Move) {
		s := state.Of(m)
		if other, found := sense.Find(m, s.To[1].ID); found && other.Position[0] == 900 {
			s.Found++
		} else if s.To[1].ID != 0 {
			s.Missed++
		}
	})
})

func TestACharacterThatAnEffectNamesIsFoundFromTheFirstMoveAtAnyDistance(t *testing.T) {
	for delay := range 6 {
		for most, delivery := range map[int]systems.Delivery{0: systems.Acknowledged(), 3: systems.Immediate()} {
			g := newGame(t, nil, leashes)
			g.Server.Interest.Radius = 10
			p, far := g.joinAt(mgl64.Vec3{}, simlink.Conditions{RTT: 150 * ms, Jitter: 15 * ms}, 100), g.spawn(mgl64.Vec3{900})
			g.run(second/2 + time.Duration(delay)*9*ms)
			require.NoError(t, systems.Apply(g.App, p.OnServer(), tie{systems.IDOf(g.App, far)}, delivery))
			g.run(second)
			s := onServer[leash](p)
			assert.True(t, s.AtOnce)
			assert.Positive(t, s.Found)
			assert.Zero(t, s.Missed)
			assert.LessOrEqual(t, len(p.Corrections), most)
			for _, c := range p.Corrections {
				assert.NotZero(t, c.Causes)
			}
		}
	}
}

type (
	swing struct {
		Now bool `net:"press"`
	}
	// aimed is where the last swing found its target.
	aimed struct{ Seen, Present mgl64.Vec3 }
)

var swings = ecs.Func("swings", func(app *ecs.App) error {
	present, input, state := systems.Sense(app, 20), systems.Input[swing](app), systems.Predicted[aimed](app)
	seen := present.AsSeen()
	return systems.OnMove(app, systems.Abilities, "swings", func(m *systems.Move) {
		if near := seen.Near(m, 20); input.Of(m).Now && len(near) > 0 {
			other, _ := present.Find(m, near[0].ID)
			*state.Of(m) = aimed{near[0].Position, other.Position}
		}
	})
})

func TestAsSeenFindsARunnerWhereItWasDrawn(t *testing.T) {
	for _, c := range []struct {
		name         string
		blocks       bool
		apart, worst float64
	}{{"passing", false, 2, 0.02}, {"a blocker, far", true, 9, 0.02}, {"a blocker, near", true, 2, 0.06}} {
		g := contactGame(t, nil, func(s *components.Settings) { s.Blocks = c.blocks }, swings)
		a, b := g.joinAt(mgl64.Vec3{}, poor(200*ms), 100), g.joinAt(mgl64.Vec3{0, 0, c.apart}, poor(80*ms), 50)
		b.BeforeFrame = func(time.Duration) { b.input().Stick = mgl64.Vec2{float64(g.Now()/(900*ms)%2*2 - 1)} }
		g.run(2 * second)
		var worst, mean, presentWorst float64
		for range 150 {
			g.run(27 * ms)
			a.nextFrame()
			drawn := shownBy(a)(b.OnServer())
			own[swing](a).Now = true
			a.nextFrame()
			miss := exact.Distance(own[aimed](a).Seen, drawn)
			worst, mean, presentWorst = max(worst, miss), mean+miss/150, max(presentWorst, exact.Distance(own[aimed](a).Present, drawn))
		}
		t.Logf("%s: misses by %.3f m on average and %.3f at worst, and the present by %.2f", c.name, mean, worst, presentWorst)
		assert.Less(t, worst, c.worst, c.name)
		assert.Empty(t, a.Corrections, c.name)
	}
}

func TestAHostSensesAClientWhereItDrawsIt(t *testing.T) {
	g := newGame(t, &systems.Server{Hosted: true}, swings)
	host, p := g.spawn(mgl64.Vec3{}), g.joinAt(mgl64.Vec3{-5, 0, 2}, poor(80*ms), 50)
	p.input().Stick = east
	g.run(second)
	for range 20 {
		drawn := ecs.Get[components.Shown](g.App, p.OnServer()).Position
		ecs.Get[swing](g.App, host).Now = true
		g.until(func() bool { return !ecs.Get[swing](g.App, host).Now })
		assert.Equal(t, drawn, ecs.Get[aimed](g.App, host).Seen)
		assert.Greater(t, exact.Distance(ecs.Get[aimed](g.App, host).Present, drawn), 0.03)
	}
}

func TestSensingAndRidingHeadsAllocateNothing(t *testing.T) {
	if testing.Short() {
		t.Skip("under the race detector, a sync.Pool drops items at random")
	}
	g := contactGame(t, nil, standable, counts, swings)
	for i := range 10 {
		ecs.Get[components.Input](g.App, g.spawn(sunflower(i, 10, 4))).Pitch = 1
	}
	p := g.joinAt(sunflower(0, 10, 4).Add(mgl64.Vec3{0, 3}), lagged, 60)
	p.input().Pitch = 1
	g.run(9 * second)
	require.InDelta(t, 1.76, p.state().Position[1], 0.01)
	assert.Zero(t, testing.AllocsPerRun(3, func() { _ = g.Run(second / 2) }))
}

func TestMarksThatTakeSeveralDatagramsCostNoCorrection(t *testing.T) {
	g := newGame(t, &systems.Server{Limits: systems.Limits{Bandwidth: 1_000_000}}, counts)
	for i := range 500 {
		input := ecs.Get[components.Input](g.App, g.spawn(sunflower(i, 500, 4).Add(mgl64.Vec3{-3, 0, -3})))
		input.Stick = mgl64.Vec2{0.5, 0.5}
	}
	p := g.joinAt(mgl64.Vec3{}, simlink.Conditions{RTT: 100 * ms, Jitter: 15 * ms, Loss: 0.03}, 30)
	g.run(second / 2)
	p.input().Pitch = 1
	g.run(second / 2)
	assert.Equal(t, systems.MaxNear, onServer[census](p).Near)
	assert.Empty(t, p.Corrections)
}

func TestFindAndSweepReachAsFarForMonstersAsForPlayersOnAnyLink(t *testing.T) {
	type reached struct{ Found, Read, Swept bool }
	for apart, want := range map[float64]bool{3.5: true, 5: false, 11: false, 40: false} {
		var target components.NetID
		g := newGame(t, nil, ecs.Func("reaches", func(app *ecs.App) error {
			sense, state := systems.Sense(app, 3), systems.Predicted[reached](app)
			return systems.OnMove(app, systems.Abilities, "reaches", func(m *systems.Move) {
				s := state.Of(m)
				_, s.Found = sense.Find(m, target)
				_, s.Read = state.OfOther(m, target)
				_, _, s.Swept = sense.Sweep(m, mgl64.Vec3{100}, func(o components.Other) bool { return o.ID != target })
			})
		}))
		target = systems.IDOf(g.App, g.spawn(mgl64.Vec3{apart}))
		all := []ecs.Entity{g.spawn(mgl64.Vec3{}), g.join(simlink.Conditions{}, 60).OnServer(), g.join(simlink.Conditions{RTT: 400 * ms}, 60).OnServer()}
		g.run(second)
		for i, e := range all {
			assert.Equal(t, reached{want, want, want}, *ecs.Get[reached](g.App, e), "character %d at %g m", i, apart)
		}
	}
}
