package systems_test

import (
	"errors"
	"math"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	arche "github.com/mlange-42/arche/ecs"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/net"
	"github.com/surefoot-go/surefoot/net/simlink"
	"github.com/surefoot-go/surefoot/plugins/plugintest/harness"
	"github.com/surefoot-go/surefoot/systems"
)

func characters(app *ecs.App) (count int) {
	ecs.Each(app, func(ecs.Entity, *components.Movement) { count++ })
	return count
}

func TestCharactersComeAndGoWithClients(t *testing.T) {
	g := newGame(t, nil)
	joined, left := heard[systems.Joined](g.App), heard[systems.Left](g.App)
	stays := g.join(rough, 60)
	spawned := heard[systems.Spawned](stays.App)
	despawns := 0
	ecs.On(stays.App, func(e ecs.Entity, _ systems.Despawned) {
		require.NotNil(t, ecs.Get[components.Shown](stays.App, e), "it can still be read")
		despawns++
	})
	goes := g.joinAs(harness.PlayerConfig{Link: rough, Client: &systems.Client{Token: "ticket"}})
	g.run(second)
	assert.Equal(t, []int{2, 2, 2}, []int{characters(g.App), characters(stays.App), characters(goes.App)})
	assert.Equal(t, "ticket", (*joined)[1].Token)
	assert.Equal(t, goes.ID(), onServer[components.Owner](goes).Client)

	goes.Client.Close("bed time")
	g.run(second)
	assert.Equal(t, []int{1, 1, 0}, []int{characters(g.App), characters(stays.App), characters(goes.App)})
	assert.Equal(t, []systems.Left{{Client: goes.ID(), Reason: "bed time"}}, *left)
	assert.Equal(t, []int{1, 1}, []int{len(*spawned), despawns})
}

func TestAJoinInMidAirNeedsNoCorrection(t *testing.T) {
	g := newGame(t, &systems.Server{Admit: func(systems.Applicant) (systems.Admission, error) {
		return systems.Admission{Position: mgl64.Vec3{1, 20, 2}, Yaw: 33.3}, nil
	}})
	p := g.join(rough, 144)
	p.restsInAgreement(0)
	assert.InDelta(t, 33.3, p.state().Yaw, 0.003)
	assert.True(t, p.state().Grounded())
}

func TestALateJoinersFirstSightIsRight(t *testing.T) {
	g := newGame(t, nil, gears)
	p := g.join(lagged, 144)
	p.input().Stick, p.input().Yaw, *own[gearInput](p) = east, 90, gearInput{Shift: true, Boost: true}
	g.run(second)
	p.restsInAgreement(0)

	late, err := g.Dial(harness.PlayerConfig{Link: rough})
	require.NoError(t, err)
	old, sightings := heard[shifted](late.App), 0
	ecs.On(late.App, func(e ecs.Entity, _ systems.Spawned) {
		if e == late.Sees(p.OnServer()) {
			sightings++
			assert.Less(t, exact.Distance(p.state().Position, ecs.Get[components.Shown](late.App, e).Position), 0.002)
			assert.Equal(t, 90.0, ecs.Get[components.Shown](late.App, e).Yaw)
			assert.Equal(t, gearState{Gear: 1, Boost: true}, *ecs.Get[gearState](late.App, e))
		}
	})
	g.run(2 * second)
	assert.Equal(t, 1, sightings)
	assert.Empty(t, *old)
}

func TestControlPassesWithNoStaleFrame(t *testing.T) {
	g := newGame(t, nil, gears)
	a, b, viewer := g.watch(rough, 144), g.watch(rough, 60), g.watch(rough, 100)
	npc := g.spawn(mgl64.Vec3{})
	ecs.Get[components.Input](g.App, npc).Stick = east
	g.run(2 * second)
	var steps []*[]float64
	for _, p := range []player{a, b, viewer} {
		e := p.Sees(npc)
		p.BeforeFrame = func(time.Duration) {
			if input := p.input(); input != nil {
				input.Stick = east
			}
		}
		steps = append(steps, hops(p, func() mgl64.Vec3 {
			require.Equal(t, e, p.Sees(npc), "it stays the same entity")
			return ecs.Get[components.Shown](p.App, e).Position
		}))
	}
	possessed, released := heard[systems.Possessed](a.App), heard[systems.Released](a.App)

	for _, p := range []player{a, b} {
		require.NoError(t, g.Server.Possess(p.ID(), npc))
		g.run(2 * second)
		assert.Equal(t, p.Sees(npc), p.Character())
		assert.InDelta(t, 5, p.serverState().Velocity[0], 1e-9)
		assert.Empty(t, p.Corrections)
	}
	assert.Equal(t, components.Proxy, *seen[components.Role](a, npc))
	assert.Nil(t, seen[components.SavedMoves](a, npc))
	assert.Equal(t, []int{1, 1}, []int{len(*possessed), len(*released)})

	require.NoError(t, g.Server.Release(npc))
	g.run(2 * second)
	state := ecs.Get[components.Movement](g.App, npc)
	assert.Zero(t, state.Velocity, "its last owner's stick is let go")
	for i, p := range []player{a, b, viewer} {
		assert.Less(t, largest(*steps[i]), 0.4)
		assert.Less(t, exact.Distance(state.Position, seen[components.Shown](p, npc).Position), 0.002)
	}
}

func TestAGameCanKeepOrRemoveACharacter(t *testing.T) {
	g := newGame(t, nil)
	ecs.On(g.App, func(e ecs.Entity, _ systems.Left) { require.NoError(t, g.Server.Release(e)) })
	leaver, despawned, removed := g.join(lagged, 60), g.join(lagged, 60), g.join(lagged, 60)
	kept := leaver.OnServer()
	leaver.Client.Close("")
	require.NoError(t, g.Server.Despawn(despawned.OnServer()))
	g.App.World().RemoveEntity(removed.OnServer())
	g.run(second)
	assert.True(t, ecs.Alive(g.App, kept))
	for _, p := range []player{despawned, removed} {
		assert.True(t, p.Client.Joined())
		assert.Zero(t, p.Character())
		assert.Equal(t, 1, characters(p.App))
	}
}

func TestAClientReconnectsToAnotherServer(t *testing.T) {
	first, other := newGame(t, nil), newGame(t, nil)
	p := first.join(lagged, 60)
	first.spawn(mgl64.Vec3{})
	p.brawl(1)
	first.run(time.Minute)
	first.Server.Close("match over")
	var closed *net.ClosedError
	require.ErrorAs(t, first.Run(second), &closed)
	assert.Equal(t, net.ClosedError{Reason: "server closed: match over", Remote: true}, *closed)
	assert.Zero(t, characters(p.App))

	link, err := other.Network.Dial(rough)
	require.NoError(t, err)
	require.NoError(t, p.Client.Connect(link))
	npc := other.spawn(mgl64.Vec3{4, 0, 0})
	for range 500 {
		first.run(10 * ms) // it still runs the client's frames
		other.run(10 * ms)
	}
	require.NoError(t, p.Client.Err())
	assert.Equal(t, 2, characters(p.App))
	assert.Greater(t, other.Server.Clients(nil)[0].Moves, uint64(200))
	assert.Empty(t, p.Corrections)
	proxy, _ := systems.Find(p.App, systems.IDOf(other.App, npc))
	assert.Equal(t, 4.0, ecs.Get[components.Shown](p.App, proxy).Position[0])
}

func TestTheLevelChangesWithoutAReconnect(t *testing.T) {
	raised := &collision.Level{Solid: mesh(t, floor().Moved(mgl64.Vec3{0, 10, 0}))}
	loader := func() *systems.Client {
		return &systems.Client{LoadLevel: func(name string) (*collision.Level, error) {
			if name != "raised" {
				return nil, errors.New("no such file")
			}
			return raised, nil
		}}
	}
	g := newGame(t, nil)
	p := g.joinAs(harness.PlayerConfig{Link: rough, Client: loader()})
	changes := heard[systems.LevelChanged](p.App)
	p.brawl(1)
	g.run(second)
	require.NoError(t, g.Server.ChangeLevel("raised", raised))
	require.NoError(t, g.Server.Respawn(p.OnServer(), mgl64.Vec3{0, 11, 0}, 0))
	g.run(3 * second)
	p.restsInAgreement(0)
	assert.InDelta(t, 10, p.state().Position[1], 0.02)
	assert.Equal(t, []systems.LevelChanged{{Name: "raised"}}, *changes)

	late := g.joinAs(harness.PlayerConfig{Link: rough, Client: loader()})
	require.NoError(t, g.Server.Respawn(late.OnServer(), mgl64.Vec3{0, 11, 0}, 0))
	late.restsInAgreement(0)
	other := newGame(t, nil) // which is still on the first level
	link, err := other.Network.Dial(lagged)
	require.NoError(t, err)
	require.NoError(t, late.Client.Connect(link))
	for range 100 {
		g.run(10 * ms)
		other.run(10 * ms)
	}
	assert.True(t, late.state().Grounded())
	assert.Zero(t, late.state().Position)
	late.Client.Close("")
	_, err = g.Join(harness.PlayerConfig{})
	require.ErrorContains(t, err, "the level's hash")

	require.NoError(t, g.Server.ChangeLevel("lost", &collision.Level{}))
	require.ErrorContains(t, g.Run(second), `cannot load level "lost": no such file`)
}

func TestOfflinePlayInTheGamesOwnWorld(t *testing.T) {
	type score struct{ Points int }
	world := arche.NewWorld()
	mine := world.NewEntity(arche.ComponentID[score](&world))
	server := &systems.Server{}
	app, err := ecs.NewIn(&world, gears, server)
	require.NoError(t, err)
	hero, err := server.Spawn(mgl64.Vec3{}, 0)
	require.NoError(t, err)
	shifts := heard[shifted](app)
	ecs.Get[components.Input](app, hero).Stick, *ecs.Get[gearInput](app, hero) = east, gearInput{Shift: true, Boost: true}
	for range 100 {
		require.NoError(t, app.Update(20*ms))
	}
	query := world.Query(arche.All(arche.ComponentID[components.Movement](&world)))
	require.True(t, query.Next())
	assert.InDelta(t, 10, (*components.Movement)(query.Get(arche.ComponentID[components.Movement](&world))).Velocity[0], 1e-9)
	query.Close()
	assert.Len(t, *shifts, 1)
	assert.True(t, world.Alive(mine))

	_, err = server.Spawn(mgl64.Vec3{math.NaN(), 0, 0}, 0)
	require.ErrorContains(t, err, "position [NaN 0 0]")
	ecs.Each(app, func(ecs.Entity, *score) { _, err = server.Spawn(mgl64.Vec3{}, 0) })
	require.ErrorContains(t, err, "locked")
}

func TestANewOwnerHearsTheEventsOfItsFirstFrame(t *testing.T) {
	g := newGame(t, nil, gears)
	ecs.On(g.App, func(e ecs.Entity, _ systems.Joined) {
		require.NoError(t, systems.Apply(g.App, e, setGear{3}, systems.Immediate()))
	})
	p, err := g.Dial(harness.PlayerConfig{Link: rough})
	require.NoError(t, err)
	shifts := heard[shifted](p.App)
	g.run(2 * second)
	assert.Equal(t, []shifted{{3}}, *shifts)
}

func TestAStepCannotDespawn(t *testing.T) {
	var err error
	server := &systems.Server{}
	g := newGame(t, server, ecs.Func("lava", func(app *ecs.App) error {
		return systems.OnMove(app, systems.Finish, "lava", func(m *systems.Move) { err = server.Despawn(m.Entity) })
	}))
	g.spawn(mgl64.Vec3{})
	g.run(100 * ms)
	require.ErrorContains(t, err, "a step or hook cannot do that")
}

func TestABriefOwnerHearsAnEventOnce(t *testing.T) {
	for _, age := range []time.Duration{0, second} {
		g := newGame(t, &systems.Server{SnapshotRate: 2}, gears)
		p := g.watch(simlink.Conditions{}, 60)
		g.run(100 * ms)
		npc, shifts := g.spawn(mgl64.Vec3{}), heard[shifted](p.App)
		g.run(age)
		require.NoError(t, g.Server.Possess(p.ID(), npc))
		g.run(50 * ms)
		own[gearInput](p).Shift = true
		g.run(50 * ms)
		require.NoError(t, g.Server.Release(npc))
		g.run(3 * second)
		assert.Len(t, *shifts, 1, age)
	}
}

func TestRemovingACharactersComponentIsNamed(t *testing.T) {
	g := newGame(t, nil, gears)
	g.App.World().Remove(g.spawn(mgl64.Vec3{}), arche.ComponentID[gearState](g.App.World()))
	assert.PanicsWithValue(t, "systems: systems_test.gearState was removed from a character, whose components are fixed at spawn", func() { g.run(second) })
}

func TestLastEventsArriveOnceBeforeACharacterGoes(t *testing.T) {
	for name, end := range map[string]func(*systems.Server, ecs.Entity) error{
		"despawn": (*systems.Server).Despawn, "release": (*systems.Server).Release,
	} {
		for gap := time.Duration(0); gap < 400*ms; gap += 35 * ms {
			// In every other match, runners fill the snapshots.
			g := newGame(t, &systems.Server{Limits: systems.Limits{Bandwidth: 2400}}, gears)
			link := simlink.Conditions{RTT: 150 * ms, Jitter: 30 * ms, Loss: 0.3}
			p, viewer := g.join(link, 144), g.watch(link, 60)
			g.run(second)
			for range 8 * int(gap/ms%2) {
				ecs.Get[components.Input](g.App, g.spawn(mgl64.Vec3{})).Stick = forward
			}
			var lists [2][]shifted
			for i, app := range []*ecs.App{p.App, viewer.App} {
				gone := false
				ecs.On(app, func(ecs.Entity, systems.Despawned) { gone = true })
				ecs.On(app, func(e ecs.Entity, event shifted) {
					assert.True(t, !gone && ecs.Alive(app, e))
					lists[i] = append(lists[i], event)
				})
			}
			apply(p, setGear{1}, systems.Immediate())
			g.run(gap)
			apply(p, setGear{2}, systems.Immediate())
			apply(p, setGear{3}, systems.Acknowledged())
			require.NoError(t, end(g.Server, p.OnServer()))
			g.run(2 * second)
			want := []shifted{{1}, {2}, {3}}
			assert.Equal(t, [2][]shifted{want, want}, lists, "%s after %v", name, gap)
		}
	}
}

func TestAFormerOwnerHearsWhatFollowsTheRelease(t *testing.T) {
	g := newGame(t, nil, gears)
	p := g.join(rough, 144)
	g.run(second)
	e, shifts := p.OnServer(), heard[shifted](p.App)
	apply(p, setGear{1}, systems.Immediate())
	require.NoError(t, g.Server.Release(e))
	require.NoError(t, systems.Apply(g.App, e, setGear{2}, systems.Immediate()))
	g.run(second)
	assert.Equal(t, []shifted{{1}, {2}}, *shifts)
}

func TestAnEventOfAMoveThatCameTooLateIsRetracted(t *testing.T) {
	g := newGame(t, nil, gears)
	p := g.join(lagged, 144)
	shifts, retracted := heard[shifted](p.App), heard[systems.Retracted[shifted]](p.App)
	for _, wait := range []time.Duration{100 * ms, 20 * ms} {
		own[gearInput](p).Shift = true
		g.run(wait)
	}
	require.NoError(t, g.Server.Despawn(p.OnServer()))
	g.run(second)
	assert.Equal(t, []shifted{{1}, {2}}, *shifts)
	assert.Equal(t, []systems.Retracted[shifted]{{Event: shifted{2}}}, *retracted)
}
