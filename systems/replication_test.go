package systems_test

import (
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	arche "github.com/mlange-42/arche/ecs"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/net/simlink"
	"github.com/surefoot-go/surefoot/systems"
)

type (
	health struct {
		Points int16
		Secret int64 `net:"owner"`
	}
	rocket struct {
		At     mgl64.Vec3 `net:"position,step=0.01"`
		Fuel   float64    `net:"discrete"`
		Target components.NetID
	}
	dial struct{ Value float32 }
	chat struct {
		Text  string
		About []components.NetID
	}
	ping struct{ Number int }
)

var gameData = ecs.Func("data", func(app *ecs.App) error {
	systems.Replicated[health](app)
	systems.Replicated[rocket](app)
	systems.Replicated[dial](app).Blend(func(shown, from, to *dial, _ float64) { shown.Value = max(from.Value, to.Value) })
	_ = systems.Message[ping](app, systems.Unreliable)
	return systems.Message[chat](app, systems.Reliable)
})

func newEntity[T any](app *ecs.App, component T) ecs.Entity {
	e := app.World().NewEntity()
	ecs.Set(app, e, component)
	return e
}

func TestOwnerOnlyFieldsReachOnlyTheOwner(t *testing.T) {
	g := newGame(t, nil, gameData)
	owner, other := g.join(rough, 144), g.join(rough, 60)
	full := health{-70, math.MinInt64 + 5}
	crate := newEntity(g.App, full)
	ecs.Set(g.App, crate, components.Owner{Client: owner.ID()})
	ecs.Set(g.App, owner.OnServer(), full)
	owner.brawl(1)
	g.run(second)
	for _, e := range []ecs.Entity{crate, owner.OnServer()} {
		assert.Equal(t, full, *seen[health](owner, e))
		assert.Equal(t, health{Points: -70}, *seen[health](other, e))
		assert.Equal(t, owner.ID(), seen[components.Owner](owner, e).Client)
		assert.Zero(t, seen[components.Owner](other, e).Client)
	}

	copyOfCrate := other.Sees(crate)
	ecs.Get[components.Owner](g.App, crate).Client = other.ID()
	g.run(second)
	assert.Equal(t, health{Points: -70}, *seen[health](owner, crate))
	assert.Equal(t, full, *ecs.Get[health](other.App, copyOfCrate))
	owner.restsInAgreement(0)
}

func TestComponentsAndEntitiesComeAndGo(t *testing.T) {
	g := newGame(t, nil, gameData)
	p := g.join(rough, 100)
	e := newEntity(g.App, rocket{Fuel: 100, Target: systems.IDOf(g.App, p.OnServer())})
	require.NoError(t, g.App.AddSystem(ecs.Logic, "fly", func(dt time.Duration) error {
		ecs.Each(g.App, func(_ ecs.Entity, r *rocket) { r.At[0], r.Fuel = r.At[0]+20*dt.Seconds(), r.Fuel-1 })
		return nil
	}))
	g.run(2 * second)
	target, _ := systems.Find(p.App, seen[rocket](p, e).Target)
	assert.Equal(t, p.Character(), target)
	steps := hops(p, func() mgl64.Vec3 {
		require.Equal(t, math.Round(seen[rocket](p, e).Fuel), seen[rocket](p, e).Fuel, "a discrete float is not blended")
		return seen[rocket](p, e).At
	})
	g.run(2 * second)
	assert.Less(t, ripple(*steps, 0.2), 0.05)

	ecs.Set(g.App, e, dial{1})
	g.run(second)
	ecs.Get[dial](g.App, e).Value = 2
	p.AfterFrame = func(time.Duration) { require.Contains(t, []dial{{1}, {2}}, *seen[dial](p, e), "its own blend") }
	g.run(second)
	assert.Equal(t, dial{2}, *seen[dial](p, e))

	proxy, end, last := p.Sees(e), ecs.Get[rocket](g.App, e).At, mgl64.Vec3{}
	p.AfterFrame = func(time.Duration) {
		if r := ecs.Get[rocket](p.App, proxy); r != nil {
			last = r.At
		}
	}
	g.App.World().RemoveEntity(e)
	g.run(second)
	assert.False(t, ecs.Alive(p.App, proxy))
	assert.Less(t, exact.Distance(end, last), 2.1, "it flew to its end, less a snapshot or two")
}

func TestMessagesGoBothWays(t *testing.T) {
	g := newGame(t, nil, gameData)
	p, other := g.join(simlink.Conditions{RTT: 100 * ms, Jitter: 50 * ms, Loss: 0.3}, 60), g.join(lagged, 60)
	pings, atOther := heard[systems.Received[ping]](g.App), heard[systems.Received[chat]](other.App)
	ecs.On(g.App, func(who ecs.Entity, r systems.Received[chat]) {
		assert.Equal(t, p.OnServer(), who)
		assert.Equal(t, p.ID(), r.From)
		require.NoError(t, systems.SendToAll(g.Server, r.Message))
	})
	var want []systems.Received[chat]
	for i := range 100 {
		message := chat{strings.Repeat("é<b>", i*9), []components.NetID{*own[components.NetID](p), 77}}
		require.NoError(t, systems.SendToServer(p.Client, message))
		require.NoError(t, systems.SendToServer(p.Client, ping{i}))
		want = append(want, systems.Received[chat]{Message: message})
		g.run(20 * ms)
	}
	g.run(3 * second)
	assert.Equal(t, want, *atOther)
	assert.InDelta(t, 70, len(*pings), 15)

	require.ErrorContains(t, systems.SendToServer(p.Client, chat{Text: "\xff"}), "not UTF-8")
	require.ErrorContains(t, systems.SendToServer(p.Client, chat{Text: strings.Repeat("x", 70000)}), "limit of 65536")
	require.ErrorContains(t, systems.SendToServer(p.Client, dial{}), "has declared that message")
	require.ErrorContains(t, systems.SendToClient(g.Server, 99, ping{}), "client 99")
}

// sights lists the x of each rocket that a client has.
func sights(p player) (xs []float64) {
	ecs.Each(p.App, func(_ ecs.Entity, r *rocket) { xs = append(xs, r.At[0]) })
	slices.Sort(xs)
	return xs
}

func TestInterest(t *testing.T) {
	hideTen := func(app **ecs.App) func(components.ClientID, ecs.Entity) float64 {
		return func(_ components.ClientID, e ecs.Entity) float64 {
			if r := ecs.Get[rocket](*app, e); r != nil && r.At[0] == 10 {
				return 0
			}
			return 1
		}
	}
	var app *ecs.App
	for name, c := range map[string]struct {
		interest    systems.Interest
		here, there []float64
	}{
		"radius":  {systems.Interest{Radius: 25}, []float64{0, 10, 20}, []float64{980, 990}},
		"nearest": {systems.Interest{Nearest: 4}, []float64{0, 10, 20, 30}, []float64{960, 970, 980, 990}},
		"both":    {systems.Interest{Radius: 25, Nearest: 2}, []float64{0, 10}, []float64{980, 990}},
		"filter":  {systems.Interest{Nearest: 2, Priority: hideTen(&app)}, []float64{0, 20}, []float64{980, 990}},
	} {
		t.Run(name, func(t *testing.T) {
			g := newGame(t, &systems.Server{Interest: c.interest}, gameData, systems.Movement{})
			app = g.App
			p, viewer := g.join(rough, 60), g.watch(rough, 60)
			require.NoError(t, g.Server.SetViewpoint(viewer.ID(), mgl64.Vec3{999, 0, 0}))
			for x := range 100 {
				newEntity(g.App, rocket{At: mgl64.Vec3{float64(10 * x), 0, 0}})
			}
			scoreboard := newEntity(g.App, health{Points: 3})
			g.run(2 * second)
			assert.Equal(t, c.here, sights(p))
			assert.Equal(t, c.there, sights(viewer))
			assert.NotNil(t, seen[health](viewer, scoreboard), "what has no position is always sent")
			assert.Zero(t, viewer.Sees(p.OnServer()))

			require.NoError(t, g.Server.SetViewpoint(viewer.ID(), mgl64.Vec3{500, 0, 0}))
			require.NoError(t, g.Server.Teleport(p.OnServer(), mgl64.Vec3{999, 0, 0}))
			g.run(2 * second)
			assert.Equal(t, c.there, sights(p))
		})
	}
}

func TestNothingFlickersAtTheEdgeOfInterest(t *testing.T) {
	g := newGame(t, &systems.Server{Interest: systems.Interest{Radius: 20}}, gameData)
	viewer, e := g.watch(lagged, 60), newEntity(g.App, rocket{})
	spawns := heard[systems.Spawned](viewer.App)
	for i := range 20 {
		ecs.Get[rocket](g.App, e).At[0] = 19.5 + float64(i%2)
		g.run(second)
	}
	assert.Len(t, *spawns, 1)
}

func crowd(g game, count int) (npcs []ecs.Entity) {
	for i := range count {
		npcs = append(npcs, g.spawn(mgl64.Vec3{float64(i), 0, 0}))
	}
	require.NoError(g.t, g.App.AddSystem(ecs.Input, "circle", func(time.Duration) error {
		for i, e := range npcs {
			yaw := float64(i*37) + g.Now().Seconds()*float64(i%100-50)
			direction := exact.Forward(yaw)
			*ecs.Get[components.Input](g.App, e) = components.Input{Stick: mgl64.Vec2{direction[0], direction[2]}, Yaw: yaw}
		}
		return nil
	}))
	return npcs
}

func TestATightBudgetStarvesNobody(t *testing.T) {
	g := newGame(t, &systems.Server{Limits: systems.Limits{Bandwidth: 20 * (400 + 56)}})
	npcs := crowd(g, 200)
	viewer := g.watch(rough, 30)
	g.run(5 * second)
	before := viewer.serverStats()
	ages := make([]time.Duration, len(npcs))
	viewer.AfterFrame = func(time.Duration) {
		for i, e := range npcs {
			samples := viewer.Client.ProxySamples(viewer.Sees(e))
			ages[i] = max(ages[i], g.Server.Time()-samples[len(samples)-1].Time)
		}
	}
	g.run(5 * second)
	assert.LessOrEqual(t, (viewer.serverStats().BytesOut-before.BytesOut)/100, uint64(410))
	assert.Less(t, slices.Max(ages), 2*second)
	assert.Less(t, slices.Max(ages[:10]), slices.Max(ages[190:]), "near ones go more often")
	assert.Zero(t, viewer.Client.Stats().Malformed)
}

func TestSnapshotsAreSmallAndShrinkWhenAcksLag(t *testing.T) {
	g := newGame(t, nil)
	npcs := crowd(g, 100)
	viewer := g.watch(simlink.Conditions{RTT: 100 * ms}, 30)
	sent := func(d time.Duration) (bytes, updates float64) {
		before := viewer.serverStats()
		g.run(d)
		return float64(viewer.serverStats().BytesOut - before.BytesOut), float64(viewer.serverStats().ProxyUpdates - before.ProxyUpdates)
	}
	g.run(2 * second)
	bytes, updates := sent(second)
	assert.Equal(t, 2000.0, updates)
	assert.Less(t, bytes/updates, 6.0, "running and turning")

	viewer.Link.Outage(4 * second)
	g.run(second)
	bytes, _ = sent(second)
	assert.LessOrEqual(t, bytes/20, 310.0)
	g.run(5 * second)
	for _, e := range npcs {
		pose, _, _ := g.Server.RewindFor(0, e, viewer.Client.ProxyTime(), 0)
		assert.Less(t, exact.Distance(pose.Position, seen[components.Shown](viewer, e).Position), 0.01)
	}
	assert.Zero(t, viewer.Client.Stats().Malformed)
}

func TestAnySnapshotRateWorks(t *testing.T) {
	for _, rate := range []int{1, 7, 60} {
		g := newGame(t, &systems.Server{SnapshotRate: rate})
		p, viewer := g.join(rough, 144), g.watch(rough, 50)
		p.brawl(1)
		g.run(10 * second)
		p.restsInAgreement(0)
		g.run(4 * second)
		assert.Less(t, exact.Distance(p.state().Position, seen[components.Shown](viewer, p.OnServer()).Position), 0.002)
		assert.InEpsilon(t, rate, float64(viewer.serverStats().PacketsOut-3)/g.Now().Seconds(), 0.2)
	}
}

func TestACrowdKeepsToTheBudgetAndStarvesNobody(t *testing.T) {
	for budget, count := range map[int]int{300: 150, 1100: 800} {
		g := newGame(t, &systems.Server{Limits: systems.Limits{Bandwidth: 20 * (budget + 56)}}, gameData)
		viewer := g.watch(rough, 30)
		var rockets []ecs.Entity
		for i := range count {
			rockets = append(rockets, newEntity(g.App, rocket{At: mgl64.Vec3{float64(i * 37 % 100), 0, 0}}))
		}
		before := viewer.serverStats().BytesOut
		for step := range 100 {
			for _, e := range rockets {
				ecs.Get[rocket](g.App, e).At[1] = float64(step)
			}
			g.run(50 * ms)
		}
		// A busy snapshot may borrow from quiet ones, so the budget holds for the sum.
		require.LessOrEqual(t, viewer.serverStats().BytesOut-before, uint64(101*budget))
		for _, e := range rockets {
			require.NotZero(t, viewer.Sees(e))
			require.Greater(t, seen[rocket](viewer, e).At[1], 50.0)
		}
	}
}

func TestACopyThatTheGameRemovesComesBackWithItsOwner(t *testing.T) {
	g := newGame(t, nil, gameData)
	p, crate := g.join(lagged, 60), newEntity(g.App, health{})
	ecs.Set(g.App, crate, components.Owner{Client: p.ID()})
	g.run(second)
	p.App.World().RemoveEntity(p.Sees(crate))
	g.run(second)
	assert.Equal(t, p.ID(), seen[components.Owner](p, crate).Client)
}

func TestAFullViewerMakesRoomForItsOwnAndTheNearest(t *testing.T) {
	g := newGame(t, &systems.Server{SnapshotRate: 60}, gameData)
	for i := range 4200 {
		newEntity(g.App, rocket{At: mgl64.Vec3{float64(10 + i), 0, 0}})
	}
	p := g.join(simlink.Conditions{}, 10)
	ecs.Set(g.App, p.OnServer(), health{})
	near := newEntity(g.App, rocket{})
	g.until(func() bool { return own[health](p) != nil && !p.Sees(near).IsZero() })
}

func TestAnEntityStrippedOfItsIDIsNotSentTwice(t *testing.T) {
	g := newGame(t, nil, gameData)
	viewer, crate := g.watch(lagged, 60), newEntity(g.App, health{})
	spawned := heard[systems.Spawned](viewer.App)
	g.run(second)
	g.App.World().Remove(crate, arche.ComponentID[components.NetID](g.App.World()))
	g.run(second)
	assert.Len(t, *spawned, 1)
}

func TestAnEntityChangesHandsWithNoPop(t *testing.T) {
	g := newGame(t, nil, gameData)
	p, ball := g.join(lagged, 100), newEntity(g.App, rocket{})
	require.NoError(t, g.App.AddSystem(ecs.Logic, "fly", func(dt time.Duration) error {
		ecs.Get[rocket](g.App, ball).At[0] += 10 * dt.Seconds()
		return nil
	}))
	g.run(2 * second)
	steps := hops(p, func() mgl64.Vec3 { return seen[rocket](p, ball).At })
	for _, client := range []components.ClientID{p.ID(), 0} {
		ecs.Set(g.App, ball, components.Owner{Client: client})
		g.run(second)
		assert.Equal(t, client, seen[components.Owner](p, ball).Client)
	}
	assert.Less(t, largest(*steps), 0.12)
}
