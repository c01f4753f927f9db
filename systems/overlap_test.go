package systems_test

import (
	"math"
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
	"github.com/surefoot-go/surefoot/systems"
)

func (g game) placeOf(e ecs.Entity) mgl64.Vec3 {
	return ecs.Get[components.Movement](g.App, e).Position
}

func TestTwoThatOverlapPartAndThenBlock(t *testing.T) {
	for name, c := range map[string]struct {
		level  *collision.Level
		at     mgl64.Vec3
		change func(*components.Settings)
	}{
		"on one spot":       {},
		"side by side":      {at: mgl64.Vec3{0.1}},
		"barely":            {at: mgl64.Vec3{touching - 0.015}},
		"with mass":         {change: func(s *components.Settings) { s.Mass = 80 }},
		"across a corridor": {level: corridor(t), at: mgl64.Vec3{0, 0, 0.05}},
		"side-scrolling":    {change: func(s *components.Settings) { s.Plane = components.SideScrolling }},
	} {
		g := contactGame(t, c.level, c.change)
		a, b := g.joinAt(mgl64.Vec3{}, poor(60*ms), 100), g.joinAt(c.at, poor(150*ms), 45)
		g.run(3 * second)
		gap := func() float64 { return flatGap(a.serverState().Position, b.serverState().Position) }
		assert.InDelta(t, 0.07, gap(), 0.08, name)
		assert.InDelta(t, 0, exact.Distance(shownBy(a)(b.OnServer()), b.serverState().Position), 0.01, name)
		way := exact.Normalize(b.serverState().Position.Sub(a.serverState().Position))
		a.input().Stick = mgl64.Vec2{way[0], way[2]}
		g.watchFor(second/2, func() { require.Greater(t, gap(), -0.02, name) })
		assert.Empty(t, append(a.Corrections, b.Corrections...), name)
	}
}

func TestThoseOnASpawnPointHoldNoNewcomer(t *testing.T) {
	for _, crowd := range []int{3, 4, 5} {
		for _, wait := range []time.Duration{0, 2 * second} {
			for turn := range 5 {
				g := contactGame(t, nil, nil)
				for range crowd {
					g.spawn(mgl64.Vec3{})
				}
				g.run(wait)
				p := g.joinAt(mgl64.Vec3{}, poor(100*ms), 45)
				g.run(time.Duration(turn%2) * 2 * second)
				sin, cos := math.Sincos(1.3 * float64(turn))
				p.input().Stick = mgl64.Vec2{cos, sin}
				g.run(1500 * ms)
				assert.Greater(t, exact.Len(p.state().Position), 4.0, "%d, %v, %d", crowd, wait, turn)
				assert.Empty(t, p.Corrections)
			}
		}
	}
}

func TestAPileSpreadsOut(t *testing.T) {
	g := contactGame(t, nil, nil)
	var all []ecs.Entity
	for range 60 {
		all = append(all, g.spawn(mgl64.Vec3{}))
	}
	g.run(8 * second)
	for i, a := range all {
		assert.Less(t, exact.Len(g.placeOf(a)), 6.0)
		for _, b := range all[:i] {
			require.Greater(t, flatGap(g.placeOf(a), g.placeOf(b)), -0.02)
		}
	}
}

func TestAPusherThatStopsLeavesNobodyCrushed(t *testing.T) {
	g := contactGame(t, &collision.Level{Solid: mesh(t, pen())}, func(s *components.Settings) { s.Mass = 30 })
	heavy, light := g.joinAt(mgl64.Vec3{}, poor(100*ms), 100), g.spawn(mgl64.Vec3{2})
	heavy.set(func(s *components.Settings) { s.Mass = 300 })
	heavy.input().Stick = east
	g.run(3 * second)
	require.Less(t, heavy.serverState().Position[0], g.placeOf(light)[0])
	heavy.input().Stick = still
	g.run(2500 * ms)
	assert.InDelta(t, 0, flatGap(heavy.serverState().Position, g.placeOf(light)), 0.02)
	assert.Empty(t, heavy.Corrections)
}

func TestAGiantIsBlockedByEachOfManySmallCharacters(t *testing.T) {
	g := contactGame(t, nil, nil)
	giant := g.joinAt(mgl64.Vec3{}, poor(150*ms), 45)
	giant.set(func(s *components.Settings) { s.Capsule = components.Capsule{Radius: 3, Height: 6} })
	for i := range 26 {
		sin, cos := math.Sincos(float64(i) * math.Pi / 13)
		g.spawn(mgl64.Vec3{3 * cos, 0, 3 * sin})
	}
	g.run(second)
	giant.BeforeFrame = func(time.Duration) {
		sin, cos := math.Sincos(2.4 * float64(g.Now()/(300*ms)))
		giant.input().Stick = mgl64.Vec2{cos, sin}
	}
	g.watchFor(3*second, func() {
		require.Less(t, math.Hypot(giant.serverState().Position[0], giant.serverState().Position[2]), 0.1)
	})
	assert.Empty(t, giant.Corrections)
}

func standable(s *components.Settings) { s.Standable = true }

func TestATowerRidesAHeadThatTurnsBackAndHitsWalls(t *testing.T) {
	g := contactGame(t, &collision.Level{Solid: mesh(t, pen())}, standable)
	runner := g.joinAt(mgl64.Vec3{}, poor(60*ms), 50)
	g.run(second / 2)
	middle := g.joinAt(mgl64.Vec3{0.2, 2.5, 0}, poor(250*ms), 120)
	g.run(second)
	top := g.joinAt(mgl64.Vec3{0.1, 4.5, 0}, poor(100*ms), 120)
	g.run(second)
	for floor, p := range []player{middle, top} {
		last := own[components.Shown](p).Position
		p.AfterFrame = func(dt time.Duration) {
			at, below := own[components.Shown](p).Position, shownBy(p)([]player{runner, middle}[floor].OnServer())
			require.InDelta(t, 1.76*float64(floor+1), at[1], 0.01)
			require.Less(t, exact.Distance(at, last)/dt.Seconds(), 20.0)
			require.Less(t, flatGap(at, below)+touching, 0.51)
			last = at
		}
	}
	for i, length := range []time.Duration{500, 1500, 300, 400, 1800, 1500} {
		runner.input().Stick = east.Mul(float64(1 - i%2*2))
		g.run(length * ms)
	}
	runner.input().Stick = still
	g.run(2 * second)
	assert.InDelta(t, 0, runner.serverState().Position[2], 0.01, "its rider does not push it aside")
	assert.Less(t, flatGap(runner.serverState().Position, middle.serverState().Position)+touching, 0.51)
	assert.Empty(t, slices.Concat(runner.Corrections, middle.Corrections, top.Corrections))
}

func TestAHeadLiftsItsRiderOnlyAsFarAsThereIsRoom(t *testing.T) {
	for roof, wantHeight := range map[float64]float64{20: 1.76, 3.2: 1} {
		solid := append(ground(), collision.Box(mgl64.Vec3{-5, roof, -5}, mgl64.Vec3{5, roof + 1, 5})...)
		g := contactGame(t, &collision.Level{Solid: mesh(t, solid)}, standable)
		below := g.joinAt(mgl64.Vec3{}, poor(100*ms), 50)
		below.set(func(s *components.Settings) { s.Capsule.Height = 1 })
		above := g.joinAt(mgl64.Vec3{0.1, 1.2, 0}, poor(150*ms), 120)
		g.run(second)
		below.set(func(s *components.Settings) { s.Capsule.Height = 1.76 })
		for range 2 {
			g.run(second)
			assert.Equal(t, wantHeight, below.serverState().Capsule.Height)
			assert.InDelta(t, wantHeight, above.serverState().Position[1], 0.01)
			below.input().Jump = true
			g.watchFor(second, func() { require.Less(t, below.serverState().Position[1]+wantHeight+1.76, roof+0.01) })
		}
		assert.Zero(t, below.serverState().Position[0], "its rider does not push it aside")
		assert.Empty(t, append(above.Corrections, below.Corrections...))
	}
}

func TestTheFloorOnAHeadIsNoBody(t *testing.T) {
	type underfoot struct{ Floor, Body bool }
	feels := ecs.Func("feels", func(app *ecs.App) error {
		state := systems.Predicted[underfoot](app)
		return systems.OnMove(app, systems.Finish, "feels", func(m *systems.Move) {
			hit, found := m.Floor(0.1)
			*state.Of(m) = underfoot{found, hit.Body != nil}
		})
	})
	raft := collision.Body{Name: "raft", Mesh: mesh(t, pen()), Path: collision.Shuttle{To: mgl64.Vec3{30}, Period: 20 * second, Start: second, Spin: 20}}
	g := contactGame(t, &collision.Level{Bodies: []collision.Body{raft}}, standable, feels)
	below, above := g.spawn(mgl64.Vec3{2}), g.spawn(mgl64.Vec3{2.2, 2.5})
	g.run(6 * second)
	assert.Equal(t, underfoot{true, true}, *ecs.Get[underfoot](g.App, below))
	assert.Equal(t, underfoot{true, false}, *ecs.Get[underfoot](g.App, above))
	assert.InDelta(t, 0.2, flatGap(g.placeOf(below), g.placeOf(above))+touching, 0.1)
}

func TestARiderStaysOnSmoothlyThroughJumpsAndStalls(t *testing.T) {
	g := contactGame(t, nil, standable)
	below := g.joinAt(mgl64.Vec3{}, poor(100*ms), 50)
	g.run(second)
	above := g.joinAt(mgl64.Vec3{0, 2.5, 0}, poor(150*ms), 120)
	g.run(second)
	last := own[components.Shown](above).Position
	above.AfterFrame = func(dt time.Duration) {
		at := own[components.Shown](above).Position
		require.Less(t, exact.Distance(at, last)/dt.Seconds(), 15.0)
		last = at
	}
	for _, p := range []player{above, below} {
		below.input().Stick, below.input().Jump = east, true
		g.run(1200 * ms)
		p.Link.Outage(900 * ms)
		g.run(200 * ms)
		below.input().Stick = west
		g.run(2 * second)
	}
	below.input().Stick = still
	g.run(2 * second)
	for _, later := range []time.Duration{0, 100 * ms, 250 * ms} {
		below.input().Jump = true
		g.run(later)
		above.input().Jump = true
		g.run(2 * second)
		assert.InDelta(t, 0, exact.Distance(above.serverState().Position, below.serverState().Position.Add(mgl64.Vec3{0, 1.76})), 0.05, later)
	}
	assert.Empty(t, append(above.Corrections, below.Corrections...))
}

func TestPlayersThatJoinedOnOnePointHoldNoFifth(t *testing.T) {
	for run := range 8 {
		g := contactGame(t, nil, func(s *components.Settings) { s.Mass = float64(run % 2 * 80) })
		var p player
		for range 5 {
			p = g.joinAt(mgl64.Vec3{}, poor(time.Duration(60+run*20)*ms), 45)
			g.run(time.Duration(run/2) * 500 * ms)
		}
		g.run(time.Duration(run%3) * second)
		from := p.state().Position
		p.input().Stick = []mgl64.Vec2{east, west, forward}[run%3]
		g.run(second)
		assert.Greater(t, exact.Distance(from, p.state().Position), 2.0, run)
	}
}

func TestTwoWhoRunTheSameWayFromOneSpotDriftApart(t *testing.T) {
	for yaw := 0.0; yaw < 360; yaw += 45 {
		way := exact.Forward(yaw)
		stick := mgl64.Vec2{way[0], way[2]}
		g := contactGame(t, nil, nil)
		g.run(time.Duration(yaw) * ms) // at another moment between two snapshots
		pair := [2]ecs.Entity{g.spawn(mgl64.Vec3{}), g.spawn(mgl64.Vec3{})}
		for _, e := range pair {
			ecs.Get[components.Input](g.App, e).Stick = stick
		}
		g.run(3 * second)
		a, b := ecs.Get[components.Movement](g.App, pair[0]).Position, ecs.Get[components.Movement](g.App, pair[1]).Position
		assert.Greater(t, exact.Distance(a, b), 0.6, "at yaw %v", yaw)
		assert.InDelta(t, 14.2, min(a.Dot(way), b.Dot(way)), 1, "metres run at yaw %v", yaw)
	}
}
