package systems_test

import (
	"fmt"
	"math"
	"math/rand/v2"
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
	"github.com/surefoot-go/surefoot/systems"
)

// touching is how far apart two default capsules' axes are when they touch.
const touching = 0.68

var west = mgl64.Vec2{-1, 0}

func poor(roundTrip time.Duration) simlink.Conditions {
	return simlink.Conditions{RTT: roundTrip, Jitter: 15 * ms, Loss: 0.05}
}

func ground() collision.Geometry {
	return collision.Box(mgl64.Vec3{-300, -1, -300}, mgl64.Vec3{300, 0, 300})
}

// corridor runs along X, with no room to pass.
func corridor(t testing.TB) *collision.Level {
	walls := append(collision.Box(mgl64.Vec3{-300, 0, 0.4}, mgl64.Vec3{300, 3, 1}), collision.Box(mgl64.Vec3{-300, 0, -1}, mgl64.Vec3{300, 3, -0.4})...)
	return &collision.Level{Solid: mesh(t, append(walls, ground()...))}
}

// contactGame has characters that block, with a change to their settings if one is given.
func contactGame(t testing.TB, level *collision.Level, change func(*components.Settings), plugins ...ecs.Plugin) game {
	settings := components.DefaultSettings()
	settings.Blocks = true
	if change != nil {
		change(&settings)
	}
	return newGame(t, nil, append(plugins, systems.Movement{Level: level, Settings: &settings})...)
}

func (g game) joinAt(at mgl64.Vec3, link simlink.Conditions, fps float64) player {
	g.Server.Admit = func(systems.Applicant) (systems.Admission, error) { return systems.Admission{Position: at}, nil }
	return g.join(link, fps)
}

// set changes a character's settings on the server, and waits until its owner and all others know.
func (p player) set(change func(*components.Settings)) {
	change(onServer[components.Settings](p))
	p.game.run(second)
	p.Corrections = nil
}

// watchFor plays on, and calls look after each of the server's ticks.
func (g game) watchFor(d time.Duration, look func()) {
	for end := g.Now() + d; g.Now() < end; look() {
		g.run(second / 60)
	}
}

func flatGap(a, b mgl64.Vec3) float64 { return math.Hypot(a[0]-b[0], a[2]-b[2]) - touching }

// meeting is what the first of two in a corridor costs.
type meeting struct {
	// overlap is the deepest on the server, and early the widest gap there while the first was held up.
	overlap, early float64
	// left is the gap at the end, and shake the most that either then moves in a tick.
	left, shake float64
}

// meet has two start so far apart, the first to the west, and gives the second its stick by the time since.
func meet(t *testing.T, links [2]time.Duration, speed, apart float64, stick func(time.Duration) mgl64.Vec2) (m meeting) {
	g := contactGame(t, corridor(t), func(s *components.Settings) { s.Gait.Speed = speed })
	a, b := g.joinAt(mgl64.Vec3{}, poor(links[0]), 144), g.joinAt(mgl64.Vec3{apart}, poor(links[1]), 50)
	g.run(second)
	start := g.Now()
	a.input().Stick = east
	b.BeforeFrame = func(time.Duration) { b.input().Stick = stick(g.Now() - start) }
	gap := func() float64 { return b.serverState().Position[0] - a.serverState().Position[0] - touching }
	fastest := 0.0
	g.watchFor(5*second, func() {
		m.overlap = max(m.overlap, -gap())
		pace := a.serverState().Velocity[0]
		if fastest = max(fastest, pace); pace < 0.1 && fastest > 1 {
			m.early = max(m.early, gap())
		}
	})
	last := gap()
	g.watchFor(second, func() {
		m.shake = max(m.shake, math.Abs(gap()-last))
		last = gap()
	})
	m.left = gap()
	assert.Empty(t, a.Corrections)
	assert.Empty(t, b.Corrections)
	return m
}

// With -v, this prints the table in docs/contact.md.
func TestWhatMeetingCosts(t *testing.T) {
	skipIfShort(t)
	until := func(turn time.Duration, first, then mgl64.Vec2) func(time.Duration) mgl64.Vec2 {
		return func(since time.Duration) mgl64.Vec2 {
			switch {
			case since < turn:
				return first
			case since < 4*second:
				return then
			}
			return mgl64.Vec2{min(then[0], 0)}
		}
	}
	for _, c := range []struct {
		name           string
		speed, apart   float64
		stick          func(time.Duration) mgl64.Vec2
		overlap, early float64
	}{
		{"into one who stands", 5, 8, until(0, still, still), 0.01, 0.01},
		{"head-on at 5 m/s", 5, 12, until(0, west, west), 0.1, 0.15},
		{"head-on at 11 m/s", 11, 24, until(0, west, west), 0.2, 0.25},
		{"behind a runner who stops dead", 5, 1, until(2*second, east.Mul(0.8), still), 0.9, 0.8},
		{"at one who turns back at the last moment", 5, 12, until(1050*ms, west, east.Mul(0.5)), 0.6, 1.5},
	} {
		line := c.name
		for _, links := range [][2]time.Duration{{60 * ms, 60 * ms}, {120 * ms, 120 * ms}, {200 * ms, 200 * ms}, {200 * ms, 20 * ms}, {20 * ms, 200 * ms}} {
			var worst meeting
			for phase := range 6 {
				m := meet(t, links, c.speed, c.apart+0.09*float64(phase), c.stick)
				worst = meeting{max(worst.overlap, m.overlap), max(worst.early, m.early), max(worst.left, math.Abs(m.left)), max(worst.shake, m.shake)}
			}
			name := fmt.Sprint(c.name, links)
			assert.LessOrEqual(t, worst.overlap, c.overlap, name)
			assert.LessOrEqual(t, worst.early, c.early, name)
			assert.Less(t, worst.left, 0.02, name)
			assert.Less(t, worst.shake, 0.005, name)
			line += fmt.Sprintf(" | %.2f, %.2f", worst.overlap, worst.early)
		}
		t.Log(line)
	}
}

// mill has players and monsters run at random about a small room, and returns the players.
func mill(g game, players, monsters int, spot mgl64.Vec3) (all []player) {
	random := rand.New(rand.NewPCG(1, 2))
	place := func() mgl64.Vec3 { return spot.Add(mgl64.Vec3{5*random.Float64() - 2.5, 0, 5*random.Float64() - 2.5}) }
	wander := func(input *components.Input, dt time.Duration) {
		if random.Float64() < 2*dt.Seconds() {
			input.Stick = mgl64.Vec2{random.NormFloat64(), random.NormFloat64()}
			input.Jump = random.IntN(6) == 0
		}
	}
	for i := range players {
		p := g.joinAt(place(), poor(time.Duration(30+35*i)*ms), float64(40+25*i))
		p.BeforeFrame = func(dt time.Duration) { wander(p.input(), dt) }
		all = append(all, p)
	}
	var npcs []ecs.Entity
	for range monsters {
		npcs = append(npcs, g.spawn(place()))
	}
	g.watchFor(20*second, func() {
		for _, e := range npcs {
			wander(ecs.Get[components.Input](g.App, e), second/60)
		}
	})
	return all
}

// pen is a room 7 m across.
func pen() (walls collision.Geometry) {
	for _, side := range []float64{-3.5, 3.5} {
		walls = append(walls, collision.Box(mgl64.Vec3{side, 0, -3.5}, mgl64.Vec3{side, 9, 3.5})...)
		walls = append(walls, collision.Box(mgl64.Vec3{-3.5, 0, side}, mgl64.Vec3{3.5, 9, side})...)
	}
	return append(walls, collision.Box(mgl64.Vec3{-3.5, -1, -3.5}, mgl64.Vec3{3.5, 0, 3.5})...)
}

func TestAMeleeCostsNoCorrection(t *testing.T) {
	skipIfShort(t)
	turntable := collision.Body{Name: "deck", Mesh: mesh(t, pen()), Path: collision.Shuttle{To: mgl64.Vec3{0, 0, 0}, Period: 8 * second, Spin: 30}}
	for name, g := range map[string]game{
		"on the level":        contactGame(t, &collision.Level{Solid: mesh(t, pen())}, nil),
		"on a turning deck":   contactGame(t, &collision.Level{Bodies: []collision.Body{turntable}}, nil),
		"with mass and heads": contactGame(t, &collision.Level{Solid: mesh(t, pen())}, func(s *components.Settings) { s.Mass, s.Standable, s.JumpSpeed = 80, true, 7 }),
	} {
		for _, p := range mill(g, 6, 18, mgl64.Vec3{}) {
			assert.Empty(t, p.Corrections, name)
			assert.Less(t, exact.Len(p.serverState().Position), 9.0, name)
		}
	}
}

func TestTwoOnAMovingDeckMeetAsOnTheLevel(t *testing.T) {
	hull := append(collision.Box(mgl64.Vec3{-9, 0, 0.4}, mgl64.Vec3{9, 3, 1}), collision.Box(mgl64.Vec3{-9, 0, -1}, mgl64.Vec3{9, 3, -0.4})...)
	ship := collision.Body{
		Name: "ship", Mesh: mesh(t, append(hull, collision.Box(mgl64.Vec3{-9, -1, -1}, mgl64.Vec3{9, 0, 1})...)),
		Path: collision.Shuttle{To: mgl64.Vec3{60, 0, 10}, Period: 20 * second, Start: 3 * second},
	}
	g := contactGame(t, &collision.Level{Bodies: []collision.Body{ship}}, nil)
	a, b := g.joinAt(mgl64.Vec3{-5}, poor(150*ms), 144), g.joinAt(mgl64.Vec3{5}, poor(150*ms), 50)
	g.run(4 * second)
	a.input().Stick, b.input().Stick = east, west
	g.run(4 * second)
	onDeck := func(p player) mgl64.Vec3 {
		return ship.Path.At(onServer[components.Clock](p).World).ToLocal(p.serverState().Position)
	}
	assert.InDelta(t, touching, onDeck(b)[0]-onDeck(a)[0], 0.03)
	assert.InDelta(t, 0, flatGap(own[components.Shown](a).Position, shownBy(a)(b.OnServer())), 0.03)
	assert.Empty(t, append(a.Corrections, b.Corrections...))
}

func TestOneWhoComesNearIsDrawnWithNoPopAndThenTouching(t *testing.T) {
	g := contactGame(t, corridor(t), nil)
	a, b := g.joinAt(mgl64.Vec3{}, poor(200*ms), 100), g.joinAt(mgl64.Vec3{25}, poor(100*ms), 60)
	g.run(second)
	b.input().Stick = west
	g.run(1500 * ms)
	last := shownBy(a)(b.OnServer())
	a.AfterFrame = func(dt time.Duration) {
		at := shownBy(a)(b.OnServer())
		speed := (last[0] - at[0]) / dt.Seconds()
		require.Less(t, speed, 9.0)
		require.Greater(t, speed, -0.5)
		require.Greater(t, flatGap(own[components.Shown](a).Position, at), -0.02)
		last = at
	}
	g.run(5 * second)
	assert.InDelta(t, 0, flatGap(own[components.Shown](a).Position, last), 0.02)
}

func TestRewindForFindsOneWhoIsDrawnWhereItIsMet(t *testing.T) {
	g := contactGame(t, nil, nil)
	a, b := g.joinAt(mgl64.Vec3{}, simlink.Conditions{RTT: 150 * ms}, 100), g.joinAt(mgl64.Vec3{0, 0, -2.5}, lagged, 60)
	b.BeforeFrame = func(time.Duration) { b.input().Stick = mgl64.Vec2{float64(g.Now()/(600*ms)%2*2 - 1)} }
	a.BeforeFrame = func(time.Duration) { a.input().Stick = mgl64.Vec2{float64(g.Now()/(700*ms)%2*2-1) / 2} }
	g.run(2 * second)
	worst, plainWorst := 0.0, 0.0
	for range 60 {
		a.nextFrame()
		drawn, proxyTime, worldTime := shownBy(a)(b.OnServer()), a.Client.ProxyTime(), a.Client.Time()
		g.until(func() bool { return onServer[components.Clock](a).World > worldTime })
		pose, _, _ := g.Server.RewindFor(a.ID(), b.OnServer(), proxyTime, worldTime)
		plain, _, _ := g.Server.RewindFor(0, b.OnServer(), proxyTime, worldTime)
		worst, plainWorst = max(worst, exact.Distance(pose.Position, drawn)), max(plainWorst, exact.Distance(plain.Position, drawn))
	}
	assert.Less(t, worst, 0.02)
	assert.Greater(t, plainWorst, 0.5)
}

func TestAHeavyCharacterShouldersThroughACrowd(t *testing.T) {
	reached := func(mass float64) float64 {
		g := contactGame(t, corridor(t), func(s *components.Settings) { s.Mass = 80 })
		heavy, light := g.joinAt(mgl64.Vec3{}, poor(120*ms), 144), g.joinAt(mgl64.Vec3{3}, poor(120*ms), 50)
		npc := g.spawn(mgl64.Vec3{5})
		ecs.Get[components.Settings](g.App, npc).Mass = 30
		heavy.set(func(s *components.Settings) { s.Mass = mass })
		heavy.input().Stick = east
		g.watchFor(6*second, func() {
			require.Greater(t, light.serverState().Position[0], heavy.serverState().Position[0])
			require.Greater(t, ecs.Get[components.Movement](g.App, npc).Position[0], light.serverState().Position[0])
		})
		assert.Empty(t, append(heavy.Corrections, light.Corrections...))
		return heavy.serverState().Position[0]
	}
	assert.Greater(t, reached(400), 9.0)
	assert.InDelta(t, 3-touching, reached(80), 0.1)
	assert.InDelta(t, 3-touching, reached(0), 0.03)
}

func TestOneCanStandAndRideOnAHead(t *testing.T) {
	g := contactGame(t, nil, func(s *components.Settings) { s.Standable = true })
	below := g.joinAt(mgl64.Vec3{}, poor(100*ms), 50)
	g.run(second)
	above := g.joinAt(mgl64.Vec3{0, 5, 0}, poor(150*ms), 144)
	g.run(2 * second)
	require.True(t, above.state().Grounded())
	assert.InDelta(t, 1.76, above.state().Position[1], 0.01)

	below.input().Stick = east.Mul(0.6)
	g.run(3 * second)
	below.input().Stick = still
	g.run(2 * second)
	assert.InDelta(t, 1.76, above.serverState().Position[1], 0.01)
	assert.Greater(t, above.serverState().Position[0], 8.0)
	assert.InDelta(t, below.serverState().Position[0], above.serverState().Position[0], 0.05)

	above.input().Stick = forward
	g.run(2 * second)
	assert.InDelta(t, 0, above.serverState().Position[1], 0.001)
	assert.Empty(t, append(above.Corrections, below.Corrections...))
}

const (
	red components.Layers = 1 << iota
	blue
	redGate
)

func TestTeammatesPassEnemiesBlockAndAGateStopsOneTeam(t *testing.T) {
	level := corridor(t)
	gate := collision.Box(mgl64.Vec3{20, 0, -1}, mgl64.Vec3{21, 3, 1})
	for i := range gate {
		gate[i].Material = "Gate"
	}
	level.Bodies = []collision.Body{{Name: "gate", Mesh: mesh(t, gate)}}
	level.Layers = []collision.MaterialLayers{{Material: "gate", Layers: redGate}}
	reached := func(layers, passes, others components.Layers) float64 {
		g := contactGame(t, level, nil)
		p := g.joinAt(mgl64.Vec3{}, poor(120*ms), 144)
		ecs.Get[components.Settings](g.App, g.spawn(mgl64.Vec3{5})).Layers = others
		p.set(func(s *components.Settings) { s.Layers, s.Passes = layers, passes })
		p.input().Stick = east
		g.run(6 * second)
		assert.Empty(t, p.Corrections)
		return p.serverState().Position[0]
	}
	assert.InDelta(t, 5-touching, reached(red, red|redGate, blue), 0.01)
	assert.Greater(t, reached(red, red|redGate, red), 25.0)
	assert.InDelta(t, 20-touching/2, reached(blue, blue, blue), 0.01)

	_, stopped := level.At(0, nil).Ray(mgl64.Vec3{0, 1, 0}, mgl64.Vec3{30})
	_, stoppedRed := level.At(0, nil).Passing(redGate).Ray(mgl64.Vec3{0, 1, 0}, mgl64.Vec3{30})
	assert.True(t, stopped)
	assert.False(t, stoppedRed)
}

func TestWhoeverBlocksIsSentWhateverTheInterest(t *testing.T) {
	g := contactGame(t, corridor(t), nil)
	hidden := g.spawn(mgl64.Vec3{15})
	g.Server.Interest = systems.Interest{Radius: 0.1, Priority: func(components.ClientID, ecs.Entity) float64 { return 0 }}
	p := g.joinAt(mgl64.Vec3{}, poor(120*ms), 144)
	p.input().Stick = east
	g.until(func() bool { return p.state().Position[0] > 9 })
	assert.Zero(t, p.Sees(hidden), "it stays hidden until it is about to be touched")
	g.run(3 * second)
	assert.InDelta(t, 15-touching, p.serverState().Position[0], 0.01)
	assert.Empty(t, p.Corrections)
}

func TestBlockingHoldsInACrowdOverTheBudget(t *testing.T) {
	skipIfShort(t)
	settings := components.DefaultSettings()
	settings.Blocks = true
	g := newGame(t, &systems.Server{Limits: systems.Limits{Bandwidth: 12_000}}, systems.Movement{Settings: &settings}, circling)
	g.fill(400, g.spawn)
	p := g.join(poor(150*ms), 90)
	p.brawl(1)
	g.run(20 * second)
	assert.Positive(t, p.serverStats().DeferredUpdates)
	assert.Empty(t, p.Corrections)
}

func TestNamingAStaleSnapshotGainsABoundedTime(t *testing.T) {
	for name, cheat := range map[string]func(held uint32) uint32{"an old set": func(held uint32) uint32 { return held }, "none": func(uint32) uint32 { return 0 }} {
		// passed reports whether a cheat gets by one who steps into its way so long before it comes.
		passed := func(warning time.Duration) bool {
			g := contactGame(t, corridor(t), nil)
			p, guard := g.joinAt(mgl64.Vec3{}, lagged, 60), g.spawn(mgl64.Vec3{-2})
			p.input().Stick = east
			g.run(second)
			systems.ForgeSets(p.Client, cheat)
			at := p.serverState().Position[0] + 5*warning.Seconds() + touching
			require.NoError(t, g.Server.Teleport(guard, mgl64.Vec3{at}))
			g.run(3 * second)
			return p.serverState().Position[0] > at
		}
		assert.False(t, passed(750*ms), name)
		assert.True(t, passed(100*ms), name)
	}
}

func TestASilentOwnerIsStillStoppedByOthers(t *testing.T) {
	g := contactGame(t, corridor(t), func(s *components.Settings) { s.Gait.Braking, s.BrakingFriction = 0, 0 })
	p := g.joinAt(mgl64.Vec3{}, lagged, 60)
	g.spawn(mgl64.Vec3{15})
	p.input().Stick = east
	g.run(second)
	p.Link.Outage(10 * second)
	g.run(5 * second)
	assert.InDelta(t, 15-touching, p.serverState().Position[0], 0.01)
}

// BenchmarkPackedCrowd ticks 1,000 characters who run about a square 35 m across.
func BenchmarkPackedCrowd(b *testing.B) {
	for _, blocks := range []bool{false, true} {
		b.Run(fmt.Sprint("blocks=", blocks), func(b *testing.B) {
			settings, server := components.DefaultSettings(), &systems.Server{}
			settings.Blocks = blocks
			app, err := ecs.New(systems.Movement{Settings: &settings}, server)
			require.NoError(b, err)
			random := rand.New(rand.NewPCG(1, 1))
			var all []ecs.Entity
			for i := range 1000 {
				e, err := server.Spawn(mgl64.Vec3{float64(i%32) * 1.1, 0, float64(i/32) * 1.1}, 0)
				require.NoError(b, err)
				all = append(all, e)
			}
			for tick := 0; b.Loop(); tick++ {
				for i := tick % 30; i < len(all); i += 30 {
					way := mgl64.Vec3{35 * random.Float64(), 0, 35 * random.Float64()}.Sub(ecs.Get[components.Movement](app, all[i]).Position)
					if at := ecs.Get[components.Movement](app, all[i]).Position; max(math.Abs(at[0]-17.5), math.Abs(at[2]-17.5)) < 16 {
						way = mgl64.Vec3{random.NormFloat64(), 0, random.NormFloat64()}
					}
					way = exact.Normalize(way)
					ecs.Get[components.Input](app, all[i]).Stick = mgl64.Vec2{way[0], way[2]}
				}
				require.NoError(b, app.Update(second/60))
			}
		})
	}
}

func TestBlockingWorksAtAnySnapshotRate(t *testing.T) {
	settings := components.DefaultSettings()
	settings.Blocks = true
	for _, rate := range []int{2, 7, 60} {
		g := newGame(t, &systems.Server{SnapshotRate: rate}, systems.Movement{Level: corridor(t), Settings: &settings})
		a, b := g.joinAt(mgl64.Vec3{}, lagged, 144), g.joinAt(mgl64.Vec3{6}, lagged, 50)
		g.run(2 * second)
		a.input().Stick, b.input().Stick = east, west
		g.run(8 * second)
		assert.InDelta(t, touching, b.serverState().Position[0]-a.serverState().Position[0], 0.2, rate)
		assert.Empty(t, append(a.Corrections, b.Corrections...), rate)
	}
}

func TestLostSnapshotsCostNothingWhileNobodyIsClose(t *testing.T) {
	g := contactGame(t, nil, nil)
	p := g.joinAt(mgl64.Vec3{}, lagged, 60)
	g.spawn(mgl64.Vec3{6})
	g.run(second)
	systems.ForgeSets(p.Client, func(held uint32) uint32 { return held })
	g.run(3 * second)
	assert.Empty(t, p.Corrections)
}

func TestANearBlockerIsNotDrawnInsideARamp(t *testing.T) {
	ramp := collision.Must(collision.Ramp(mgl64.Vec3{0, 0, -3}, mgl64.Vec3{0, 5, -13}, 2))
	g := contactGame(t, &collision.Level{Solid: mesh(t, ramp, slab(30))}, nil)
	viewer, runner := g.joinAt(mgl64.Vec3{1.8, 0, -4}, simlink.Conditions{RTT: 250 * ms}, 60), g.spawn(mgl64.Vec3{})
	g.run(time.Second)
	var deepest, furthest float64
	viewer.AfterFrame = func(time.Duration) {
		at := shownBy(viewer)(runner)
		deepest, furthest = max(deepest, (-3-at[2])/2-at[1]), max(furthest, -at[2])
	}
	ecs.Get[components.Input](g.App, runner).Stick = forward
	g.run(900 * ms)
	ecs.Get[components.Input](g.App, runner).Jump = true
	g.run(1200 * ms)
	assert.Less(t, deepest, 0.05)
	assert.Greater(t, furthest, 7.0)
}
