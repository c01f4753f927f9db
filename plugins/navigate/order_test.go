package navigate_test

import (
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/nav"
	"github.com/surefoot-go/surefoot/net/simlink"
	"github.com/surefoot-go/surefoot/plugins/debugdraw"
	"github.com/surefoot-go/surefoot/plugins/navigate"
	"github.com/surefoot-go/surefoot/plugins/plugintest/harness"
	"github.com/surefoot-go/surefoot/plugins/scenery"
	"github.com/surefoot-go/surefoot/systems"
)

// The way from west to east in a yard is round the end of a wall, and about 16.9 m long.
var west, east = vec{-5, 0, 0}, vec{5, 0, 0}

func yard(t testing.TB) *collision.Level { return levelOf(t, floor(10, 10), wall(-0.5, -10, 0.5, 6)) }

func TestAFollowerGoesRoundAWallAndStopsAtItsPoint(t *testing.T) {
	level := yard(t)
	for _, rate := range []float64{10, 30, 60, 240} {
		r := startWith(t, harness.Config{TickRate: rate, ServerPlugins: []ecs.Plugin{navigate.Plugin{}}}, in(level))
		e := r.send(west, navigate.To(east))
		r.await(e, navigate.AtGoal, 4300*time.Millisecond)
		r.Play(time.Second)
		assert.Less(t, distance(r.at(e), east), 0.15, "at %v ticks a second", rate)
		assert.Equal(t, []navigate.Arrived{{}}, r.arrived.Events)
		assert.InDelta(t, 0, exact.Turn(r.state(e).Yaw, exact.YawOf(vec{4.2, 0, -6.3})), 15)
		assert.Empty(t, r.blocked.Events)
	}
}

func TestAnOrderHasAPaceADistanceAndAView(t *testing.T) {
	r := start(t, in(yard(t)))
	e := r.send(vec{5, 0, -8}, navigate.To(vec{5, 0, 8}).AtPace(0.4).Within(6).KeepingView())
	r.Play(time.Second)
	assert.InDelta(t, 2, r.state(e).Velocity.Len(), 0.01)
	r.await(e, navigate.AtGoal, 5*time.Second)
	assert.InDelta(t, 2, r.at(e)[2], 0.25)
	assert.Zero(t, r.state(e).Yaw)
}

func TestAFollowerStopsOnIce(t *testing.T) {
	level := levelOf(t, floor(10, 10).WithMaterial("ice"), wall(-0.5, -10, 0.5, 6))
	level.Surfaces = []collision.Surface{{Material: "ice", Friction: 0.1}}
	r := start(t, in(level))
	e := r.send(west, navigate.To(east))
	r.await(e, navigate.AtGoal, 13*time.Second)
	r.Play(2 * time.Second)
	assert.Less(t, distance(r.at(e), east), 0.2)
}

func TestAPatrolVisitsItsPointsInTurnAndSkipsAnUnreachableOne(t *testing.T) {
	r := start(t, in(levelOf(t, floor(10, 10), wall(-2, -2, 2, 2))))
	points := []vec{east, {0, 3, 0}, west, {0, 0, 6}}
	var when []time.Duration
	ecs.On(r.App, func(e ecs.Entity, a navigate.Arrived) {
		assert.Less(t, distance(r.at(e), points[a.Point]), 0.16)
		when = append(when, r.Now())
	})
	order := navigate.Patrol(points...).Pausing(time.Second)
	e := r.send(vec{5, 0, 5}, order)
	require.True(t, r.within(20*time.Second, func() bool {
		require.NoError(t, navigate.Go(r.App, e, order))
		return len(when) == 4
	}))
	assert.Equal(t, []navigate.Arrived{{Point: 0}, {Point: 2}, {Point: 3}, {Point: 0}}, r.arrived.Events)
	assert.Len(t, r.unreachable.Events, 1)
	assert.Greater(t, when[3]-when[2], time.Second+time.Second*78/50)
}

func TestAChaserCatchesARunnerAndHearsWhenItIsGone(t *testing.T) {
	r := start(t, in(yard(t)))
	runner := r.send(east, navigate.Patrol(vec{8, 0, -8}, vec{-8, 0, 8}).AtPace(0.6))
	chaser := r.send(west, navigate.Chase(runner))
	r.await(chaser, navigate.AtGoal, 7*time.Second)
	for range 100 {
		r.Play(100 * time.Millisecond)
		require.Less(t, distance(r.at(chaser), r.at(runner)), 3.0)
	}
	require.NoError(t, r.Server.Despawn(runner))
	r.await(chaser, navigate.Idle, time.Second)
	require.Len(t, r.unreachable.Events, 1)
	assert.True(t, r.unreachable.Events[0].Gone)
	assert.Zero(t, ecs.Get[components.Input](r.App, chaser).Stick)
}

func TestAChaserDoesNotArriveThroughAWallOrAFloor(t *testing.T) {
	r := start(t, in(levelOf(t, floor(10, 10), wall(-0.02, -10, 0.02, 6), collision.Box(vec{-9, 2.3, -9}, vec{-4, 2.5, -4}))))
	chaser := r.send(vec{-0.4, 0, 0}, navigate.Chase(r.Spawn(vec{0.4, 0, 0})))
	r.await(chaser, navigate.AtGoal, 5*time.Second)
	assert.Positive(t, r.at(chaser)[0])

	r.await(r.send(vec{-6, 0, -6}, navigate.Chase(r.Spawn(vec{-6, 2.5, -6}))), navigate.Stranded, 3*time.Second)
	assert.Len(t, r.arrived.Events, 1)
}

func TestAFleeingCharacterKeepsItsDistanceUntilItIsCornered(t *testing.T) {
	r := start(t, in(levelOf(t, floor(20, 20), wall(2, -3, 3, 3))))
	threat := r.Spawn(vec{-1, 0, 0})
	e := r.send(vec{1, 0, 0}, navigate.Flee(threat, 8))
	r.await(e, navigate.AtGoal, 4*time.Second)
	assert.InDelta(t, 8.5, distance(r.at(e), r.at(threat)), 0.6)
	require.NoError(t, navigate.Go(r.App, threat, navigate.Chase(e).AtPace(0.4)))
	for range 40 {
		r.Play(500 * time.Millisecond)
		require.Greater(t, distance(r.at(e), r.at(threat)), 3.0)
	}

	r = start(t, in(levelOf(t, floor(10, 0.8))))
	e = r.send(vec{6, 0, 0}, navigate.Flee(r.Spawn(vec{4, 0, 0}), 8))
	r.await(e, navigate.Stranded, 3*time.Second)
	assert.Greater(t, r.at(e)[0], 9.0)
	assert.Len(t, r.unreachable.Events, 1)
}

func TestTheGameTakesOverFromAFollowerThatHasArrivedOrIsStopped(t *testing.T) {
	r := start(t, in(yard(t)))
	e := r.send(west, navigate.To(east))
	r.Play(500 * time.Millisecond)
	navigate.Stop(r.App, e)
	r.Play(time.Second)
	assert.Equal(t, navigate.Idle, r.status(e))
	assert.Zero(t, r.state(e).Velocity)

	require.NoError(t, navigate.Go(r.App, e, navigate.To(west)))
	r.await(e, navigate.AtGoal, 2*time.Second)
	ecs.Get[components.Input](r.App, e).Stick[1] = -1
	r.Play(time.Second)
	assert.Equal(t, navigate.Idle, r.status(e))
	assert.Less(t, r.at(e)[2], -3.0)
}

func TestClickToMoveCostsNoCorrection(t *testing.T) {
	r := start(t, systems.Movement{Level: yard(t), Settings: blocking()}, scenery.Plugin{})
	require.NoError(t, navigate.Go(r.App, r.Spawn(vec{3, 0, 8}), navigate.Patrol(vec{3, 0, 8}, vec{3, 0, -8}).AtPace(0.3)))
	p := r.Enter(harness.PlayerConfig{Plugins: []ecs.Plugin{navigate.Plugin{}}, Link: simlink.Conditions{RTT: 150 * time.Millisecond, Jitter: 15 * time.Millisecond, Loss: 0.05}})
	require.NoError(t, r.Server.Respawn(p.OnServer(), west, 0))
	r.Play(time.Second)
	p.Corrections = nil
	arrived := harness.Listen[navigate.Arrived](p.App)
	for i, click := range []vec{east, {-8, 0, -8}, {8, 0, -8}} {
		require.NoError(t, navigate.Go(p.App, p.Character(), navigate.To(click)))
		if i == 1 {
			_, err := scenery.Build(r.App, scenery.Body{Size: vec{8, 3, 0.5}, Position: vec{-4.5, 1.5, 0}})
			require.NoError(t, err)
		}
		require.True(t, r.within(12*time.Second, func() bool { return len(arrived.Events) > i }), "click %d", i)
		r.Play(time.Second)
		assert.Less(t, distance(r.at(p.OnServer()), click), 0.15)
	}
	assert.Empty(t, p.Corrections)

	require.NoError(t, navigate.Go(p.App, p.Character(), navigate.To(east)))
	home := vec{-5, 0, -5}
	require.NoError(t, r.Server.Respawn(p.OnServer(), home, 0))
	r.Play(2 * time.Second)
	assert.Equal(t, navigate.Idle, navigate.StatusOf(p.App, p.Character()), "a respawn ends a player's order")
	assert.Less(t, distance(r.at(p.OnServer()), home), 0.01)
}

func TestAnOrderEndsWhenAClientIsGivenTheCharacter(t *testing.T) {
	r := start(t, in(levelOf(t, floor(10, 10))))
	p, e := r.Enter(harness.PlayerConfig{}), r.send(west, navigate.To(east))
	require.NoError(t, r.Server.Possess(p.ID(), e))
	r.Play(time.Second)
	assert.Equal(t, navigate.Idle, r.status(e))
	assert.ErrorContains(t, navigate.Go(r.App, e, navigate.To(east)), "another app controls it")
}

func TestABadOrderChangesNothing(t *testing.T) {
	r := start(t, in(yard(t)))
	e := r.send(west, navigate.To(east))
	for want, order := range map[string]navigate.Order{
		"the order is empty":  {},
		"origin is NaN":       navigate.To(vec{math.NaN()}),
		"a point's distance":  navigate.Patrol(west, vec{math.Inf(1)}),
		"has 1 points":        navigate.Patrol(west),
		"flee itself":         navigate.Chase(e),
		"is no character":     navigate.Flee(ecs.Entity{}, 3),
		"the pace is 2":       navigate.To(west).AtPace(2),
		"the distance is -1":  navigate.To(west).Within(-1),
		"the pause is -1s, w": navigate.Patrol(west, east).Pausing(-time.Second),
	} {
		assert.ErrorContains(t, navigate.Go(r.App, e, order), want)
	}
	assert.ErrorContains(t, navigate.Go(r.App, ecs.Entity{}, navigate.To(west)), "it is no character")
	r.await(e, navigate.AtGoal, 5*time.Second)
	assert.Less(t, distance(r.at(e), east), 0.2)

	bare := harness.Start(t, harness.Config{})
	assert.ErrorContains(t, navigate.Go(bare.App, bare.Spawn(west), navigate.To(east)), "no navigate.Plugin")
	for want, plugin := range map[string]navigate.Plugin{
		`Kinds have "ogre"`:   {Kinds: []string{"ogre"}},
		"have Settings":       {Options: nav.Options{Settings: *blocking()}},
		"Meshes is nil":       {Meshes: []*nav.Mesh{nil}},
		"PathsPerFrame is -1": {PathsPerFrame: -1},
	} {
		_, err := ecs.New(&systems.Server{}, plugin)
		assert.ErrorContains(t, err, want)
	}
}

func TestDebugLinesShowTheMeshAndThePath(t *testing.T) {
	r := start(t, in(yard(t)))
	r.send(west, navigate.To(east))
	r.Play(20 * time.Millisecond)
	lengths := map[debugdraw.Kind]float64{}
	for _, line := range debugdraw.Lines(nil, r.App, vec{}, 30) {
		lengths[line.Kind] += distance(line.From, line.To)
	}
	assert.InDelta(t, 16.9, lengths[debugdraw.PathLine], 0.4)
	assert.Greater(t, lengths[debugdraw.MeshLine], 100.0, "the floor's outline alone")
}

func TestAChaserDoesNotArriveUnderAFlyer(t *testing.T) {
	r := start(t, in(levelOf(t, floor(10, 10))))
	flyer := r.Spawn(vec{5, 4, 0})
	r.state(flyer).Mode = components.Flying
	chaser := r.send(west, navigate.Chase(flyer))
	r.await(chaser, navigate.Stranded, 4*time.Second)
	assert.Empty(t, r.arrived.Events)
	r.state(flyer).Mode = components.Falling
	r.await(chaser, navigate.AtGoal, 2*time.Second)
}

func TestTheSameOrderBringsAFollowerBackToItsPoint(t *testing.T) {
	r := start(t, in(levelOf(t, floor(10, 10))))
	e := r.send(west, navigate.To(east))
	r.await(e, navigate.AtGoal, 3*time.Second)
	require.NoError(t, r.Server.Teleport(e, vec{4, 0, 0}))
	for range 20 {
		require.NoError(t, navigate.Go(r.App, e, navigate.To(east)))
		r.Play(100 * time.Millisecond)
	}
	assert.Less(t, distance(r.at(e), east), 0.15)
	assert.Len(t, r.arrived.Events, 2)
}
