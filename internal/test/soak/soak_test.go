package soak

import (
	"cmp"
	"flag"
	"fmt"
	"math/rand/v2"
	"runtime"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/internal/test/effort"
	"github.com/surefoot-go/surefoot/plugins/attach"
	"github.com/surefoot-go/surefoot/plugins/plugintest/harness"
	"github.com/surefoot-go/surefoot/plugins/scenery"
	"github.com/surefoot-go/surefoot/plugins/sprint"
	"github.com/surefoot-go/surefoot/plugins/stamina"
	"github.com/surefoot-go/surefoot/systems"
)

const ms = time.Millisecond

var soakFlag = flag.Duration("soak", 0, "the simulated time of TestSoak, in place of its default")

// soakLength is the simulated time of TestSoak. The other long tests play a share of it.
func soakLength() time.Duration { return cmp.Or(*soakFlag, effort.Pick(40*time.Second, 2*time.Minute)) }

func steer(p *harness.Player, to mgl64.Vec3) {
	way := exact.Normalize(to.Sub(harness.Own[components.Movement](p).Position))
	harness.Own[components.Input](p).Stick = mgl64.Vec2{way[0], way[2]}
}

func TestHeroesGuardsAndAShip(t *testing.T) {
	g := newGame(t)
	knight, rogue := g.join("knight", 200*ms, 144), g.join("rogue", 60*ms, 45)
	assert.Equal(t, []float64{200, 60}, []float64{harness.Own[stamina.State](knight).Value, harness.Own[stamina.State](rogue).Value})

	g.giveBoots(knight, 1.23)
	harness.Own[components.Input](knight).Stick = mgl64.Vec2{0, 1}
	g.run(time.Second)
	assert.InDelta(t, 5*1.23, harness.Own[components.Movement](knight).Velocity[2], 1e-3)
	for range 50 {
		steer(knight, mgl64.Vec3{13.5, 0, 9})
		g.run(100 * ms)
	}
	assert.InDelta(t, 11.2, harness.OnServer[components.Movement](knight).Position[2], 0.2, "the guards hold the doorway")

	ship := g.buildShip()
	require.NoError(t, attach.Mount(g.App, rogue.OnServer(), knight.OnServer(), mgl64.Vec3{0, 1, 0.5}, systems.Acknowledged()))
	require.NoError(t, g.RunUntil(10*time.Second, func() bool {
		steer(knight, g.place("harbour"))
		return exact.Distance(harness.Own[components.Movement](knight).Position, g.place("harbour")) < 1
	}))
	harness.Own[components.Input](knight).Stick = mgl64.Vec2{}
	g.run(time.Second)
	deck, aboard := scenery.DeckOf(g.App, knight.OnServer())
	require.True(t, aboard)
	require.Equal(t, ship, deck)
	require.NoError(t, scenery.Steer(g.App, ship, mgl64.Vec3{3, 0, 0}, 10))
	g.run(3 * time.Second)
	assert.Greater(t, harness.Own[components.Shown](rogue).Position[0], g.place("harbour")[0]+7)
	assert.Empty(t, append(knight.Corrections, rogue.Corrections...))
}

func liveBytes() float64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc)
}

// Six players crowd a yard in which walls and zones come and go and a ship sails, and now and then one leaves and comes back.
func TestSoak(t *testing.T) {
	length := soakLength()
	g, random := newGame(t), rand.New(rand.NewPCG(1, 2))
	somewhere := func() mgl64.Vec3 { return mgl64.Vec3{6 + 15*random.Float64(), 0, 15 + 6*random.Float64()} }
	join := func(seat int) *harness.Player {
		return g.joinAs(fmt.Sprint("player ", seat), []string{"knight", "rogue"}[random.IntN(2)], time.Duration(30+random.IntN(170))*ms, float64(45+random.IntN(60)))
	}
	players := make([]*harness.Player, 6)
	for i := range players {
		players[i] = join(i)
	}
	ship, pieces, corrections, beats := g.buildShip(), [6]ecs.Entity{}, map[systems.Causes]int{}, int(length/(400*ms))
	var memory []float64
	stalls := newStalls()
	tunings := newTunings()
	cursing := g.startCursing()
	forts := g.startForts(random)
	masons := g.startMasons()
	for beat := range beats {
		stalls.beat(g, players)
		tunings.beat(g, players)
		masons.beat(players)
		cursing.beat(g, players, beat)
		meeting := somewhere()
		for _, p := range players {
			if random.IntN(3) == 0 {
				steer(p, meeting)
			}
			harness.Own[components.Input](p).Jump = random.IntN(6) == 0
			harness.Own[sprint.Input](p).Level = uint8(random.IntN(2))
			for _, c := range p.Corrections {
				corrections[c.Causes]++
			}
			p.Corrections = nil
		}
		var err error
		switch slot, p := &pieces[random.IntN(len(pieces))], random.IntN(len(players)); {
		case beat%100 == 59:
			players[p].Leave()
			g.run(400 * ms)
			players[p] = join(p)
		case beat%20 == 3:
			forts.rebuild(somewhere())
		case beat%10 == 0:
			err = scenery.Drive(g.App, ship, somewhere().Add(mgl64.Vec3{0, 0.2, 0}), 4*time.Second)
		case beat%10 == 1:
			g.giveBoots(players[p], 0.5+random.Float64())
		case beat%10 == 2:
			err = systems.Tune(g.App, players[p].OnServer(), systems.Acknowledged(), func(s *stamina.Plugin) { s.Max = 50 + 100*random.Float64() })
		case ecs.Alive(g.App, *slot):
			err = g.Server.Despawn(*slot)
		case beat%2 == 0:
			*slot, err = scenery.Build(g.App, scenery.Body{Size: mgl64.Vec3{2, 2, 0.4}, Position: somewhere(), Yaw: 360 * random.Float64()})
		default:
			*slot, err = scenery.Mark(g.App, collision.Zone{Size: mgl64.Vec3{3, 3, 3}, Position: somewhere(), Water: true})
		}
		require.NoError(t, err)
		g.run(400 * ms)
		if (beat+1)%(beats/6) == 0 {
			memory = append(memory, liveBytes())
		}
	}

	for _, p := range players {
		*harness.Own[components.Input](p) = components.Input{}
	}
	g.run(8 * time.Second)
	for _, p := range players {
		truth := harness.OnServer[components.Movement](p).Position
		assert.InDelta(t, 0, exact.Distance(truth, harness.Own[components.Movement](p).Position), 1e-9)
		for _, viewer := range players {
			assert.InDelta(t, 0, exact.Distance(truth, harness.Seen[components.Shown](viewer, p.OnServer()).Position), 0.01)
		}
	}
	masons.check(players)
	t.Logf("%v: corrections by cause %v; live bytes at each sixth %.0f", length, corrections, memory)
	assert.Zero(t, corrections[0], "desyncs")
	cursing.check(g)
	assert.Greater(t, forts.near, beats, "ticks against a fort")
	assert.Equal(t, (beats+40)/100, g.door.returns)
	if length >= time.Hour {
		assert.Less(t, memory[5], 1.1*memory[1])
	}
}
