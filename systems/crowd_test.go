package systems_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/internal/test/effort"
	"github.com/surefoot-go/surefoot/net"
	"github.com/surefoot-go/surefoot/net/simlink"
	"github.com/surefoot-go/surefoot/plugins/plugintest/harness"
	"github.com/surefoot-go/surefoot/systems"
)

var ordinary = simlink.Conditions{RTT: 100 * ms, Jitter: 15 * ms, Loss: 0.02}

// circler circles for as long as the match lasts.
type circler struct{ Phase, Rate float64 }

var circling = ecs.Func("circling", func(app *ecs.App) error {
	return app.AddSystem(ecs.Simulate, "circling", func(dt time.Duration) error {
		ecs.Each(app, func(e ecs.Entity, r *circler) {
			r.Phase += r.Rate * dt.Seconds()
			way := mgl64.Vec2{math.Cos(r.Phase), math.Sin(r.Phase)}
			if input := ecs.Get[components.Input](app, e); input != nil {
				input.Stick = way
			} else {
				at := &ecs.Get[pellet](app, e).At
				*at = exact.AddScaled(*at, mgl64.Vec3{way[0], 0, way[1]}, 9*dt.Seconds())
			}
		})
		return nil
	}, ecs.Before(systems.ServerMove).IfPresent())
})

type pellet struct {
	At mgl64.Vec3 `net:"position,step=0.01"`
}

var pellets = declares(func(app *ecs.App) { systems.Replicated[pellet](app) })

// fill makes so many entities that circle, all over a square 100 m across.
func (g game) fill(count int, spawn func(at mgl64.Vec3) ecs.Entity) (all []ecs.Entity) {
	random := rand.New(rand.NewPCG(1, 1))
	for range count {
		e := spawn(mgl64.Vec3{100*random.Float64() - 50, 0, 100*random.Float64() - 50})
		ecs.Set(g.App, e, circler{Phase: 7 * random.Float64(), Rate: 0.7 + random.Float64()})
		all = append(all, e)
	}
	return all
}

func (g game) drop(at mgl64.Vec3) ecs.Entity {
	e := g.App.World().NewEntity()
	ecs.Set(g.App, e, pellet{at})
	return e
}

// unevenShare plays on, and returns the share of frames in which something was
// drawn at under a third of its speed, or at over three times it.
func (g game) unevenShare(viewer player, all []ecs.Entity, speed float64, place func(ecs.Entity) mgl64.Vec3) float64 {
	last, uneven, frames := map[ecs.Entity]mgl64.Vec3{}, 0.0, 0.0
	viewer.AfterFrame = func(dt time.Duration) {
		for _, e := range all {
			at := place(e)
			if before, ok := last[e]; ok {
				frames++
				if pace := exact.Distance(at, before) / dt.Seconds() / speed; pace < 1.0/3 || pace > 3 {
					uneven++
				}
			}
			last[e] = at
		}
	}
	g.run(4 * second)
	viewer.AfterFrame = nil
	return uneven / frames
}

func shownBy(viewer player) func(ecs.Entity) mgl64.Vec3 {
	return func(e ecs.Entity) mgl64.Vec3 { return seen[components.Shown](viewer, e).Position }
}

func TestACrowdTooLargeForTheBudgetStaysSmoothAndNearOnesExact(t *testing.T) {
	g := newGame(t, &systems.Server{Limits: systems.Limits{Bandwidth: 20_000}}, circling)
	viewer := g.watch(ordinary, 50)
	all := g.fill(300, g.spawn)
	g.run(6 * second)
	before := viewer.serverStats()
	assert.Less(t, g.unevenShare(viewer, all, 5, shownBy(viewer)), 0.005)
	after := viewer.serverStats()
	assert.InDelta(t, 17_000, float64(after.BytesOut-before.BytesOut+56*(after.PacketsOut-before.PacketsOut))/4, 3000)
	assert.Greater(t, after.DeferredUpdates, before.DeferredUpdates+4000)
	assert.Less(t, after.StarvedUpdates, before.StarvedUpdates+100)

	near := 0
	for _, e := range all {
		pose, _, _ := g.Server.RewindFor(0, e, viewer.Client.ProxyTime(), viewer.Client.Time())
		if exact.Len(pose.Position) < 10 {
			near++
			assert.Less(t, exact.Distance(pose.Position, shownBy(viewer)(e)), 0.03)
		}
	}
	assert.Greater(t, near, 3)
}

func TestThingsThatTakeTurnsStaySmoothThroughLoss(t *testing.T) {
	g := newGame(t, &systems.Server{Limits: systems.Limits{Bandwidth: 12_000}}, circling, pellets)
	viewer := g.watch(simlink.Conditions{RTT: 100 * ms, Loss: 0.05}, 50)
	all := g.fill(400, g.drop)
	g.run(6 * second)
	assert.Less(t, g.unevenShare(viewer, all, 9, func(e ecs.Entity) mgl64.Vec3 { return seen[pellet](viewer, e).At }), 0.005)
	assert.Positive(t, viewer.serverStats().DeferredUpdates)
}

func TestRewindForFindsWhatWasDrawnLate(t *testing.T) {
	g := newGame(t, &systems.Server{Limits: systems.Limits{Bandwidth: 12_000}}, circling)
	viewer := g.join(simlink.Conditions{RTT: 100 * ms}, 50)
	all := g.fill(200, g.spawn)
	g.run(5 * second)
	viewer.input().Stick = east // so that who is far keeps changing
	var misses, plainMisses []float64
	for range 30 {
		viewer.nextFrame()
		proxyTime, worldTime := viewer.Client.ProxyTime(), viewer.Client.Time()
		var drawn []mgl64.Vec3
		for _, e := range all {
			drawn = append(drawn, shownBy(viewer)(e))
		}
		g.run(70 * ms) // as a shot travels
		for i, e := range all {
			pose, at, ok := g.Server.RewindFor(viewer.ID(), e, proxyTime, worldTime)
			require.True(t, ok)
			require.LessOrEqual(t, at, proxyTime)
			plain, _, _ := g.Server.RewindFor(0, e, proxyTime, worldTime)
			misses = append(misses, exact.Distance(pose.Position, drawn[i]))
			plainMisses = append(plainMisses, exact.Distance(plain.Position, drawn[i]))
		}
	}
	slices.Sort(misses)
	slices.Sort(plainMisses)
	assert.Less(t, misses[len(misses)*995/1000], 0.005)
	assert.Greater(t, plainMisses[len(plainMisses)/2], 0.3)
}

func TestThingsAtRestComeNearestFirstAndHoldNobodyUp(t *testing.T) {
	g := newGame(t, &systems.Server{Limits: systems.Limits{Bandwidth: 20_000}}, circling, pellets)
	var coins []ecs.Entity
	for i := range 3000 {
		coins = append(coins, g.drop(mgl64.Vec3{float64(3000-i) / 30}))
	}
	walker := g.spawn(mgl64.Vec3{0, 0, 5})
	ecs.Set(g.App, walker, circler{Rate: 1})
	g.run(second)
	viewer := g.watch(ordinary, 50)
	g.run(500 * ms)
	assert.NotZero(t, viewer.Sees(coins[2999]))
	assert.Zero(t, viewer.Sees(coins[0]))
	assert.Less(t, g.unevenShare(viewer, []ecs.Entity{walker}, 5, shownBy(viewer)), 0.011)
	g.run(4 * second)
	assert.False(t, slices.ContainsFunc(coins, func(e ecs.Entity) bool { return viewer.Sees(e).IsZero() }))

	// One that has long been left alone still wakes, and goes, on time.
	ecs.Get[pellet](g.App, coins[0]).At[1] = 2
	require.NoError(t, g.Server.Despawn(coins[1]))
	gone := viewer.Sees(coins[1])
	g.run(400 * ms)
	assert.InDelta(t, 2, seen[pellet](viewer, coins[0]).At[1], 0)
	assert.False(t, ecs.Alive(viewer.App, gone))
}

// bottleneck is a client's downlink that carries so many bytes a second, behind a queue.
type bottleneck struct {
	net.Conn
	now   func() time.Duration
	rate  float64
	depth time.Duration

	queue  []net.Packet
	due    []time.Duration
	freeAt time.Duration
}

func (b *bottleneck) Receive() (net.Packet, bool) {
	now := b.now()
	for packet, ok := b.Conn.Receive(); ok; packet, ok = b.Conn.Receive() {
		if start := max(b.freeAt, now); packet.Reliable || start-now <= b.depth {
			b.freeAt = start + time.Duration(float64(len(packet.Data)+56)/b.rate*float64(second))
			b.queue = append(b.queue, net.Packet{Data: slices.Clone(packet.Data), Reliable: packet.Reliable})
			b.due = append(b.due, b.freeAt)
		}
	}
	if len(b.queue) == 0 || b.due[0] > now {
		return net.Packet{}, false
	}
	packet := b.queue[0]
	b.queue, b.due = b.queue[1:], b.due[1:]
	return packet, true
}

// throttled builds a client behind a bottleneck. The harness would replace its Conn.
type throttled struct {
	client *systems.Client
	neck   *bottleneck
}

func (p throttled) Build(*ecs.App) error {
	p.neck.Conn = p.client.Conn
	p.client.Conn = p.neck
	return nil
}

func TestTheBudgetBacksOffOnANarrowLinkAndRecovers(t *testing.T) {
	skipIfShort(t)
	for _, depth := range effort.Pick([]time.Duration{2 * second}, []time.Duration{40 * ms, 2 * second}) {
		t.Run(fmt.Sprint("a queue of ", depth), func(t *testing.T) {
			g := newGame(t, nil, circling)
			client, neck := &systems.Client{Token: "watch"}, &bottleneck{now: g.Now, rate: 25_000, depth: depth}
			viewer := g.joinAs(harness.PlayerConfig{Client: client, Plugins: []ecs.Plugin{throttled{client, neck}}, Link: lagged, FPS: 50, Spectator: true})
			all := g.fill(400, g.spawn)
			g.run(20 * second)
			assert.InDelta(t, 24_000, viewer.serverStats().Bandwidth, 10_000)
			assert.Less(t, neck.freeAt-g.Now(), 200*ms, "the queue is short")
			assert.Less(t, g.unevenShare(viewer, all, 5, shownBy(viewer)), 0.02)

			neck.rate = 1e6
			g.run(28 * second)
			assert.Equal(t, 64_000, viewer.serverStats().Bandwidth)
		})
	}
}

func TestRandomLossIsNotTakenForCongestion(t *testing.T) {
	g := newGame(t, nil, circling)
	viewer := g.watch(rough, 50)
	g.fill(300, g.spawn)
	for range 20 {
		g.run(second)
		require.Greater(t, viewer.serverStats().Bandwidth, 30_000)
	}
	assert.Greater(t, viewer.serverStats().Bandwidth, 55_000)
}

func TestALargeMatchIsSentInShiftsAndNobodyMissesASnapshot(t *testing.T) {
	const clients = 300
	g := newGame(t, nil, circling)
	walker := g.spawn(mgl64.Vec3{})
	ecs.Set(g.App, walker, circler{Rate: 1})
	var viewers []*harness.Player
	for i := range clients {
		link := simlink.Conditions{RTT: time.Duration(20+i/3) * ms}
		p, err := g.Dial(harness.PlayerConfig{Client: &systems.Client{Token: "watch"}, Link: link, FPS: 30})
		require.NoError(t, err)
		viewers = append(viewers, p)
	}
	g.run(4 * second)
	start := g.Server.Totals().PacketsOut
	for before, end := start, g.Now()+3*second; g.Now() < end; {
		g.run(second / 60)
		sent := g.Server.Totals().PacketsOut
		require.LessOrEqual(t, sent-before, uint64(clients*2/5))
		before = sent
	}
	assert.InDelta(t, clients*60, g.Server.Totals().PacketsOut-start, clients)
	for _, p := range viewers {
		pose, _, _ := g.Server.RewindFor(0, walker, p.Client.ProxyTime(), p.Client.Time())
		require.Less(t, exact.Distance(pose.Position, harness.Seen[components.Shown](p, walker).Position), 0.005)
	}
}

// skipIfShort is for a long match on one goroutine, which under the race detector takes minutes and shows nothing.
func skipIfShort(t *testing.T) {
	if testing.Short() {
		t.Skip("a long match")
	}
}
