package navigate_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/nav"
	"github.com/surefoot-go/surefoot/net/simlink"
	"github.com/surefoot-go/surefoot/plugins/navigate"
	"github.com/surefoot-go/surefoot/plugins/plugintest/harness"
	"github.com/surefoot-go/surefoot/plugins/scenery"
	"github.com/surefoot-go/surefoot/systems"
)

func (r *rig) build(size, position vec) ecs.Entity {
	r.t.Helper()
	e, err := scenery.Build(r.App, scenery.Body{Size: size, Position: position})
	require.NoError(r.t, err)
	return e
}

func TestFollowersWaitForADoorOnServerAndClient(t *testing.T) {
	level := yard(t)
	level.Bodies = []collision.Body{{Name: "door", Mesh: meshOf(t, wall(-0.2, 6, 0.2, 10))}}
	r := startWith(t, harness.Config{Server: &systems.Server{Admit: func(systems.Applicant) (systems.Admission, error) {
		return systems.Admission{Position: vec{-5, 0, -4}}, nil
	}}}, in(level), navigate.Plugin{})
	p := r.Enter(harness.PlayerConfig{Link: simlink.Conditions{RTT: 100 * time.Millisecond}})
	require.NoError(t, navigate.Go(p.App, p.Character(), navigate.To(vec{5, 0, -4})))
	e := r.send(west, navigate.To(east))
	r.Play(20 * time.Millisecond)
	require.Len(t, r.unreachable.Events, 1, "at once")
	r.await(e, navigate.Stranded, 2*time.Second)
	assert.InDelta(t, -1, r.at(e)[0], 0.3)
	assert.Less(t, distance(r.at(e), r.unreachable.Events[0].Nearest), 0.2)

	require.NoError(t, r.Server.Switch("door", false, time.Second))
	r.Play(900 * time.Millisecond)
	assert.Equal(t, navigate.Stranded, r.status(e))
	r.await(e, navigate.AtGoal, 5*time.Second)
	assert.True(t, r.within(4*time.Second, func() bool { return navigate.StatusOf(p.App, p.Character()) == navigate.AtGoal }))
	assert.Empty(t, p.Corrections)
}

func TestAFollowerGoesRoundANewWallAndThroughItsPlaceOnceItIsGone(t *testing.T) {
	r := start(t, in(levelOf(t, floor(10, 10))), scenery.Plugin{})
	e := r.send(vec{-8, 0, 0}, navigate.To(east))
	r.Play(200 * time.Millisecond)
	built := r.build(vec{1, 3, 12}, vec{0, 1.5, 0})
	r.await(e, navigate.AtGoal, 4500*time.Millisecond)
	assert.Empty(t, r.blocked.Events)

	require.NoError(t, navigate.Go(r.App, e, navigate.To(west)))
	require.NoError(t, r.Server.Despawn(built))
	r.await(e, navigate.AtGoal, 3*time.Second)
}

func TestClosingInTheMiddleOfARebakeLeavesNoGoroutine(t *testing.T) {
	others := goleak.IgnoreCurrent()
	r := startWith(t, harness.Config{}, in(levelOf(t, floor(10, 10))), scenery.Plugin{}, navigate.Plugin{Rebake: time.Microsecond})
	p := r.Enter(harness.PlayerConfig{})
	r.build(vec{1, 3, 12}, vec{3, 1.5, 0})
	r.Play(500 * time.Millisecond)
	p.Client.Close("done")
	r.Server.Close("done")
	goleak.VerifyNone(t, others)
}

func TestABridgeIsOnTheMeshOnceItRests(t *testing.T) {
	r := start(t, in(levelOf(t, floor(3, 3).Moved(vec{-7, 0, 0}), floor(3, 3).Moved(vec{7, 0, 0}))), scenery.Plugin{})
	bridge := r.build(vec{8, 0.4, 2}, vec{0, -0.2, 12})
	e := r.send(west, navigate.To(east))
	require.NoError(t, scenery.Drive(r.App, bridge, vec{0, -0.2, 0}, 2*time.Second))
	r.Play(1900 * time.Millisecond)
	assert.Equal(t, navigate.Stranded, r.status(e))
	r.await(e, navigate.AtGoal, 4*time.Second)

	require.NoError(t, scenery.Steer(r.App, bridge, vec{0, 0, 0.1}, 0))
	r.Play(500 * time.Millisecond)
	require.NoError(t, navigate.Go(r.App, e, navigate.To(west)))
	r.await(e, navigate.Stranded, 2*time.Second)
}

func TestAFortOfMorePiecesThanAFrameLooksAtReachesTheMesh(t *testing.T) {
	r := start(t, in(levelOf(t, floor(10, 10))), scenery.Plugin{})
	var blocks []ecs.Entity
	for i := range 80 * 16 {
		blocks = append(blocks, r.build(vec{0.25, 0.25, 0.25}, vec{0, 0.125 + 0.25*float64(i%16), -9.875 + 0.25*float64(i/16)}))
	}
	e := r.send(vec{-9, 0, 0}, navigate.To(east))
	r.await(e, navigate.Stranded, 5*time.Second)
	for _, block := range blocks[72*16:] {
		require.NoError(t, r.Server.Despawn(block))
	}
	r.await(e, navigate.AtGoal, 8*time.Second)
}

func TestEachKindHasAMeshForItsOwnCapsule(t *testing.T) {
	ogre := components.DefaultSettings()
	ogre.Capsule = components.Capsule{Radius: 0.8, Height: 2.6}
	level := levelOf(t, floor(10, 10), wall(-0.5, -10, 0.5, -0.6), wall(-0.5, 0.6, 0.5, 6))
	r := startWith(t, harness.Config{ServerPlugins: []ecs.Plugin{navigate.Plugin{Kinds: []string{""}}}},
		in(level), scenery.Plugin{}, systems.Kind{Name: "ogre", Settings: &ogre}, systems.Kind{Name: "guard", Settings: blocking()})
	r.build(vec{1, 3, 1.5}, vec{0, 1.5, 6.75})
	r.Play(100 * time.Millisecond)
	meshes, widest := map[string]*nav.Mesh{}, map[string]float64{}
	for _, kind := range []string{"", "guard", "ogre"} {
		e, err := r.Server.SpawnKind(kind, west, 0)
		require.NoError(t, err)
		require.NoError(t, navigate.Go(r.App, e, navigate.To(east)))
		require.True(t, r.within(6*time.Second, func() bool {
			widest[kind] = max(widest[kind], r.at(e)[2])
			return r.status(e) == navigate.AtGoal
		}), kind)
		meshes[kind], err = navigate.MeshOf(r.App, e)
		require.NoError(t, err)
		require.NoError(t, r.Server.Despawn(e))
	}
	assert.Less(t, widest[""], 0.3)
	assert.Greater(t, widest["ogre"], 8.2, "a mesh that is baked late has the scenery")
	assert.Same(t, meshes[""], meshes["guard"])
}

func TestKindsThatOnlyTurnDifferentlyShareAMesh(t *testing.T) {
	sentry := components.DefaultSettings()
	sentry.Facing, sentry.TurnRate, sentry.IdleTurnRate = components.TurnToView, 200, 90
	r := start(t, in(levelOf(t, floor(10, 10))), systems.Kind{Name: "sentry", Settings: &sentry})
	e, err := r.Server.SpawnKind("sentry", west, 0)
	require.NoError(t, err)
	own, err := navigate.MeshOf(r.App, e)
	require.NoError(t, err)
	usual, err := navigate.MeshOf(r.App, r.Spawn(east))
	require.NoError(t, err)
	assert.Same(t, usual, own)
}

func TestAFollowerGoesOnInANewLevel(t *testing.T) {
	r := start(t, in(levelOf(t, floor(10, 10))))
	e := r.send(west, navigate.To(east))
	r.Play(100 * time.Millisecond)
	require.NoError(t, r.Server.ChangeLevel("yard", yard(t)))
	r.await(e, navigate.AtGoal, 4500*time.Millisecond)
}

func TestAppsShareAReadyMeshAndKeepTheirOwnScenery(t *testing.T) {
	level := yard(t)
	ready, err := nav.Bake(t.Context(), level, nav.Options{})
	require.NoError(t, err)
	plugin := navigate.Plugin{Meshes: []*nav.Mesh{ready}, Options: nav.Options{Progress: func(int, int) { t.Error("it baked") }}}
	shut, open := startWith(t, harness.Config{}, in(level), scenery.Plugin{}, plugin), startWith(t, harness.Config{}, in(level), plugin)
	shut.build(vec{1, 3, 4}, vec{0, 1.5, 8})
	shut.await(shut.send(west, navigate.To(east)), navigate.Stranded, 4*time.Second)
	open.await(open.send(west, navigate.To(east)), navigate.AtGoal, 5*time.Second)

	tall := components.DefaultSettings()
	tall.Capsule.Height = 3
	_, err = ecs.New(&systems.Server{}, systems.Movement{Level: level, Settings: &tall}, plugin)
	assert.ErrorContains(t, err, "Settings that no kind has")
}

func TestALooseObjectNeverChangesTheMesh(t *testing.T) {
	r := start(t, in(levelOf(t, floor(10, 10))), scenery.Plugin{})
	mesh, err := navigate.MeshOf(r.App, r.Spawn(west))
	require.NoError(t, err)
	version := mesh.Version()
	_, err = scenery.Toss(r.App, scenery.Loose{Radius: 0.8, Position: vec{0, 1, 0}})
	require.NoError(t, err)
	r.Play(5 * time.Second)
	assert.Equal(t, version, mesh.Version())
}

func TestAFollowerThatHugsTheEndOfAWallIsNotTurnedBackByTheEdgeRoundTheCorner(t *testing.T) {
	r := start(t, systems.Movement{Level: levelOf(t, floor(30, 30)), Settings: blocking()}, scenery.Plugin{})
	r.build(vec{8, 3, 0.2}, vec{-15, 1.5, 5})
	r.build(vec{0.2, 3, 2}, vec{-9, 1.5, 4})
	r.Spawn(vec{-11, 0, 2.8})
	r.Play(time.Second)
	for _, x := range []float64{-10.655, -10.64, -10.625} {
		for _, z := range []float64{4.95, 5.03, 5.1} {
			e := r.send(vec{x, 0, z}, navigate.To(vec{-15, 0, -2}))
			assert.True(t, r.within(3*time.Second, func() bool { return r.status(e) == navigate.AtGoal }), "from %v, %v", x, z)
			require.NoError(t, r.Server.Despawn(e))
		}
	}
}

func TestAFollowerThatFeelsItsWayAlongANewWallTurnsOnceTheMeshHasAShorterWay(t *testing.T) {
	for _, z := range []float64{0, 0.03, 0.06, 0.09} {
		config := harness.Config{TickRate: 30, ServerPlugins: []ecs.Plugin{navigate.Plugin{Rebake: 100 * time.Microsecond}}}
		r := startWith(t, config, in(levelOf(t, floor(30, 8))), scenery.Plugin{})
		goal := vec{-1, 0, 6}
		e := r.send(vec{0, 0, -2}, navigate.To(goal))
		mesh, err := navigate.MeshOf(r.App, e)
		require.NoError(t, err)
		version := mesh.Version()
		r.build(vec{30, 3, 0.4}, vec{-12, 1.5, z}) // the goal's side is the long way round
		r.Until(func() bool { return mesh.Version() != version })
		require.Less(t, r.at(e)[0], -1.5, "it has set off the long way")
		way := distance(r.at(e), vec{3.4, 0, 0}) + distance(vec{3.4, 0, 0}, goal)
		r.await(e, navigate.AtGoal, time.Duration((way/5+1.5)*float64(time.Second)))
		assert.Empty(t, r.blocked.Events)
	}
}

func TestAPackThatWasShutOutArrivesOnlyAtItsGoal(t *testing.T) {
	r := start(t, systems.Movement{Level: levelOf(t, floor(20, 6)), Settings: blocking()}, scenery.Plugin{})
	barrier, goal := r.build(vec{0.4, 3, 12}, vec{0, 1.5, 0}), vec{15, 0, 0}
	r.Play(time.Second)
	var pack []ecs.Entity
	for i := range 8 {
		pack = append(pack, r.send(vec{-8, 0, float64(i) - 4}, navigate.To(goal)))
	}
	for _, e := range pack {
		r.await(e, navigate.Stranded, 10*time.Second)
	}
	require.NoError(t, r.Server.Despawn(barrier))
	for _, e := range pack {
		r.await(e, navigate.AtGoal, 10*time.Second)
		assert.Less(t, distance(r.at(e), goal), 2.5)
	}
}
