package navigate_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/plugins/modifier"
	"github.com/surefoot-go/surefoot/plugins/navigate"
	"github.com/surefoot-go/surefoot/plugins/plugintest/harness"
	"github.com/surefoot-go/surefoot/systems"
)

func (r *rig) afflict(e ecs.Entity, kind modifier.Kind, options modifier.Options) {
	r.t.Helper()
	_, err := kind.ApplyWith(r.App, e, options, systems.Immediate())
	require.NoError(r.t, err)
}

func TestARootedOrSnaredFollowerIsNotBlocked(t *testing.T) {
	stairs := collision.Must(collision.Stairs(vec{-4, 0, 0}, vec{4, 4, 0}, 3, 16))
	level, top := levelOf(t, floor(10, 10), stairs), vec{3.6, 4, 0}
	for kind, speed := range map[*modifier.Kind]*float64{&modifier.Root: nil, &modifier.Stun: nil, &modifier.Snare: new(0.01)} {
		for _, after := range []time.Duration{600, 650, 700} {
			r := start(t, in(level), modifier.Plugin{})
			e := r.send(west, navigate.To(top))
			r.Play(after * time.Millisecond)
			r.afflict(e, *kind, modifier.Options{Duration: 5 * time.Second, Speed: speed})
			r.Play(500 * time.Millisecond)
			held := r.at(e)
			r.Play(4 * time.Second)
			assert.Less(t, distance(r.at(e), held), 0.4, kind.Name)
			r.await(e, navigate.AtGoal, 3*time.Second)
			assert.Empty(t, r.blocked.Events, kind.Name)
		}
	}
}

func TestAKnockbackThrowsAFollowerAsFarAsAnyone(t *testing.T) {
	level := levelOf(t, floor(20, 20))
	for _, blow := range []vec{{-9, 0, 0}, {-6, 5, 0}, {0, 3, 8}} {
		r := start(t, in(level), modifier.Plugin{})
		e, idle := r.send(west, navigate.To(vec{15, 0, 0})), r.Spawn(vec{0, 0, -12})
		r.Play(time.Second)
		from, idleFrom := r.at(e), r.at(idle)
		require.NoError(t, modifier.Knockback(r.App, e, blow, systems.Immediate()))
		require.NoError(t, modifier.Knockback(r.App, idle, blow, systems.Immediate()))
		r.Until(func() bool { return r.state(idle).Velocity.Len() < 1 })
		assert.Less(t, distance(r.at(e).Sub(from), r.at(idle).Sub(idleFrom)), 0.1, "%v", blow)
		r.await(e, navigate.AtGoal, 7*time.Second)
		assert.Empty(t, r.blocked.Events)
	}
}

func TestATeleportedFollowerFindsANewPath(t *testing.T) {
	r := start(t, in(yard(t)))
	e := r.send(vec{5, 0, -8}, navigate.To(vec{5, 0, 2}))
	r.Play(500 * time.Millisecond)
	require.NoError(t, r.Server.Teleport(e, west))
	r.await(e, navigate.AtGoal, 4500*time.Millisecond)
}

func TestAGuardInADoorwayBlocksAFollowerUntilItLeaves(t *testing.T) {
	level := levelOf(t, floor(10, 10), wall(-0.25, -10, 0.25, -0.7), wall(-0.25, 0.7, 0.25, 10))
	for _, order := range []navigate.Order{navigate.To(east), navigate.To(east).Alone()} {
		r := start(t, systems.Movement{Level: level, Settings: blocking()})
		guard, e := r.Spawn(vec{}), r.send(west, order)
		r.await(e, navigate.Stuck, 4*time.Second)
		r.Play(5 * time.Second)
		assert.Equal(t, []navigate.Blocked{{By: guard}}, r.blocked.Events)
		require.NoError(t, r.Server.Despawn(guard))
		r.await(e, navigate.AtGoal, 4*time.Second)
	}
}

func TestAWallThatTheMeshLacksBlocksAFollower(t *testing.T) {
	r := start(t, in(yard(t)))
	e := r.send(west, navigate.Straight(east))
	r.await(e, navigate.Stuck, 4*time.Second)
	assert.Equal(t, []navigate.Blocked{{}}, r.blocked.Events)

	r = start(t, in(levelOf(t, floor(10, 10), collision.Box(vec{0, 0, -10}, vec{1, 0.52, 10}))))
	r.await(r.send(west, navigate.Straight(east)), navigate.AtGoal, 5*time.Second) // with a hop
}

func TestAFollowerStopsBesideACharacterThatStandsOnItsPoint(t *testing.T) {
	r := start(t, systems.Movement{Level: levelOf(t, floor(10, 10)), Settings: blocking()})
	r.Spawn(vec{})
	r.Spawn(east)
	e := r.send(west, navigate.To(east))
	r.await(e, navigate.AtGoal, 3500*time.Millisecond)
	assert.Equal(t, []navigate.Arrived{{Crowded: true}}, r.arrived.Events)
	assert.Less(t, distance(r.at(e), east), 0.9)
}

func TestAFollowerThatIsThrownIntoDeepWaterSwimsOut(t *testing.T) {
	level := levelOf(t, collision.Box(vec{-10, -5, -10}, vec{10, -4, 10}), collision.Box(vec{2, -4, -10}, vec{10, 0, 10}))
	level.Water = []collision.Volume{{Min: vec{-10, -4, -10}, Max: vec{2, -0.2, 10}}}
	r := start(t, in(level))
	e := r.send(west, navigate.To(east))
	r.Until(func() bool { return r.state(e).Mode == components.Swimming })
	r.await(e, navigate.AtGoal, 10*time.Second)
}

func TestAChaserFollowsItsTargetOverAMovingDeck(t *testing.T) {
	level := levelOf(t, floor(3, 3).Moved(vec{0, 0, 12}))
	level.Bodies = []collision.Body{{Name: "ship", Mesh: meshOf(t, floor(7, 3)), Path: collision.Shuttle{To: vec{40, 0, 0}, Period: time.Minute}}}
	r := start(t, in(level))
	e, stowaway := r.send(west, navigate.Chase(r.Spawn(east))), r.send(vec{-5, 0, 2}, navigate.To(vec{0, 0, 12}))
	r.await(e, navigate.AtGoal, 4*time.Second)
	assert.Equal(t, navigate.Stranded, r.status(stowaway))
	assert.NotZero(t, r.state(stowaway).Deck)
}

func TestAFollowerGoesRoundAMovingBodyOnTheSideThatIsOpen(t *testing.T) {
	for _, z := range []float64{-0.3, 0.3} {
		level := levelOf(t, floor(10, 10), wall(-3, -10, 3, -1.6))
		level.Bodies = []collision.Body{{Name: "piston", Mesh: meshOf(t, wall(-1.5, -1.5, 1.5, 1.5)), Path: collision.Shuttle{To: vec{0, -1, 0}, Period: time.Minute}}}
		r := start(t, in(level))
		r.await(r.send(west, navigate.To(vec{5, 0, z})), navigate.AtGoal, 5*time.Second)
		assert.Empty(t, r.blocked.Events)
	}
}

func TestAFollowerLeansAgainstAConveyor(t *testing.T) {
	level := levelOf(t, floor(10, 10).WithMaterial("belt"))
	level.Surfaces = []collision.Surface{{Material: "belt", Friction: 1, Conveyor: vec{0, 0, 2}}}
	r := start(t, in(level))
	r.await(r.send(west, navigate.To(east)), navigate.AtGoal, 5*time.Second)
}

func TestAFollowerThatIsStunnedBeforeAGuardIsNotBlocked(t *testing.T) {
	r := start(t, systems.Movement{Level: levelOf(t, floor(10, 10)), Settings: blocking()}, modifier.Plugin{})
	r.Spawn(vec{-4, 0, 0})
	e := r.send(west, navigate.To(east))
	r.afflict(e, modifier.Stun, modifier.Options{Duration: 4 * time.Second})
	r.await(e, navigate.AtGoal, 8*time.Second)
	assert.Empty(t, r.blocked.Events)
}

func TestAConveyorThatOutrunsAFollowerBlocksIt(t *testing.T) {
	level := levelOf(t, floor(3, 1).WithMaterial("belt"), floor(2, 1).Moved(west), floor(2, 1).Moved(east))
	level.Surfaces = []collision.Surface{{Material: "belt", Friction: 1, Conveyor: vec{-6, 0, 0}}}
	r := start(t, in(level))
	r.await(r.send(west, navigate.To(east)), navigate.Stuck, 15*time.Second)
}

func TestAFollowerThatTheGamesOwnStepSlowsOnStairsIsNotBlocked(t *testing.T) {
	level := levelOf(t, floor(10, 10), collision.Must(collision.Stairs(vec{-4, 0, 0}, vec{4, 4, 0}, 3, 16)))
	for _, speed := range []float64{0, 0.03} {
		r := start(t, in(level), ecs.Func("tar", func(app *ecs.App) error {
			return systems.OnMove(app, systems.Abilities, "tar", func(m *systems.Move) {
				if m.Time > 600*time.Millisecond && m.Time < 5*time.Second {
					m.Scale.Speed *= speed
				}
			})
		}))
		jumps := harness.Listen[systems.Jumped](r.App)
		r.await(r.send(west, navigate.To(vec{3.6, 4, 0})), navigate.AtGoal, 8*time.Second)
		assert.Empty(t, r.blocked.Events)
		assert.Empty(t, jumps.Events)
	}
}

func TestASwimmerPassesAQuayThatItCannotClimbForABeach(t *testing.T) {
	beach := collision.Must(collision.Ramp(vec{-12, -4, 26}, vec{2, 0, 26}, 6))
	level := levelOf(t, collision.Box(vec{-20, -5, -30}, vec{10, -4, 30}), collision.Box(vec{2, -4, -30}, vec{10, 0, 30}), beach)
	level.Water = []collision.Volume{{Min: vec{-20, -4, -30}, Max: vec{2, -1.2, 30}}}
	for _, from := range []vec{{1, 0, 0}, {-3, 0, -10}, {-18, 0, -5}} {
		r := start(t, in(level))
		e := r.send(from, navigate.To(east))
		r.await(e, navigate.AtGoal, 25*time.Second)
	}
}

func TestAFollowerWithNoWayOffAMovingDeckKeepsItsPlace(t *testing.T) {
	level := levelOf(t, floor(3, 3).Moved(vec{0, 0, 40}))
	path := collision.Shuttle{To: vec{90, 0, 0}, Period: time.Minute}
	level.Bodies = []collision.Body{{Name: "ship", Mesh: meshOf(t, floor(4, 4)), Path: path}}
	r := start(t, in(level))
	e := r.send(vec{}, navigate.To(vec{0, 0, 40}))
	r.Play(8 * time.Second)
	assert.Less(t, distance(r.at(e), path.At(r.Server.Time()).Position), 0.3)
	assert.Equal(t, navigate.Stranded, r.status(e))
}

func TestAFollowerThatHasBeenFrightenedAwayIsNotBlockedOnItsWayBack(t *testing.T) {
	fear := modifier.Kind{Name: "fear", Levels: []modifier.Level{{}}, Behave: func(*ecs.App) modifier.Behaviour {
		return modifier.Behaviour{Steer: func(m *systems.Move, _ modifier.Active) { m.Steer(vec{-1, 0, 0}) }}
	}}
	for _, z := range []float64{0, 0.03, 0.06, 0.09} {
		r := start(t, in(levelOf(t, floor(40, 6), wall(-39, z, 10, z+0.4))), fear)
		e, jumps := r.send(vec{5, 0, z - 0.34}, navigate.To(vec{5, 0, 3})), harness.Listen[systems.Jumped](r.App)
		r.Play(600 * time.Millisecond)
		r.afflict(e, fear, modifier.Options{Duration: 3 * time.Second})
		r.Play(3 * time.Second)
		require.Less(t, r.at(e)[0], -4.0)
		r.await(e, navigate.AtGoal, 6*time.Second)
		assert.Empty(t, r.blocked.Events)
		assert.Empty(t, jumps.Events)
	}
}
