package rules_test

import (
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/examples/arena/internal/arenatest"
	"github.com/surefoot-go/surefoot/examples/arena/internal/game"
	"github.com/surefoot-go/surefoot/plugins/scenery"
)

func TestAPlayerRaisesOneWallThatStopsItForAWhile(t *testing.T) {
	match := arenatest.New(t, false)
	ada := match.Enter("Ada", 200*time.Millisecond)
	match.Place(ada, mgl64.Vec3{-23.5, 0, 22})
	arenatest.Own[components.Input](ada).Yaw = 0
	match.Play(time.Second)
	corrections := len(ada.Corrections)
	for range 2 {
		arenatest.Own[game.WallInput](ada).Raise = true
		require.NoError(t, ada.NextFrame())
		walls := 0
		ecs.Each(ada.App, func(_ ecs.Entity, piece *components.Scenery) {
			if piece.Form.Mesh == game.Wall+1 {
				walls++
				assert.Positive(t, piece.Motion.Velocity[1], "it rises in the frame of the press")
			}
		})
		require.Equal(t, 1, walls)
		match.Play(500 * time.Millisecond)
	}
	arenatest.Own[components.Input](ada).Stick = mgl64.Vec2{0, -1}
	match.Play(2 * time.Second)
	assert.InDelta(t, 19.54, arenatest.Own[components.Movement](ada).Position[2], 0.01)
	match.Play(5 * time.Second)
	assert.Less(t, arenatest.Own[components.Movement](ada).Position[2], 15.0)
	assert.Len(t, ada.Corrections, corrections)
}

func TestTheRaftGoesWhereItsHelmsmanLooks(t *testing.T) {
	match, waters := arenatest.New(t, false), game.RaftWaters()
	ada, bo := match.Enter("Ada", 200*time.Millisecond), match.Enter("Bo", 100*time.Millisecond)
	start := mgl64.Vec3{waters.Min[0], 0.1, waters.Max[2]}
	match.Place(bo, start.Add(mgl64.Vec3{1, 0, 0}))
	arenatest.Own[components.Input](ada).Yaw = 90 // into the bank
	match.Place(ada, start)
	match.Play(time.Second)
	corrections := len(ada.Corrections) + len(bo.Corrections)
	arenatest.Own[components.Input](ada).Yaw = 0
	match.Play(5 * time.Second)
	assert.InDelta(t, waters.Min[2], arenatest.Own[components.Movement](ada).Position[2], 0.1)
	assert.InDelta(t, waters.Min[2], arenatest.Own[components.Movement](bo).Position[2], 0.1)
	assert.Equal(t, corrections, len(ada.Corrections)+len(bo.Corrections))
}

func TestTheBallIsKickedByARunnerFloatsAndComesBack(t *testing.T) {
	match := arenatest.New(t, false)
	ada := match.Enter("Ada", 200*time.Millisecond)
	match.Place(ada, mgl64.Vec3{-5, 0, 16})
	match.Play(5 * time.Second)
	var ball ecs.Entity
	ecs.Each(match.App, func(e ecs.Entity, piece *components.Scenery) {
		if piece.Form.Loose != 0 {
			ball = e
		}
	})
	where := func() mgl64.Vec3 {
		pose, _ := scenery.PoseOf(ada.App, ada.Sees(ball))
		return pose.Position
	}
	corrections := len(ada.Corrections)
	arenatest.Own[components.Input](ada).Stick = mgl64.Vec2{0, -1}
	match.Play(time.Second)
	assert.Less(t, where()[2], arenatest.Own[components.Movement](ada).Position[2]-1)
	assert.Len(t, ada.Corrections, corrections)

	arenatest.Own[components.Input](ada).Stick = mgl64.Vec2{}
	require.NoError(t, scenery.Place(match.App, ball, mgl64.Vec3{-14, 2, -22}, 0))
	match.Play(5 * time.Second)
	assert.InDelta(t, -0.25+0.4/3, where()[1], 0.1)
	require.NoError(t, scenery.Place(match.App, ball, mgl64.Vec3{30, 2, 0}, 0))
	match.Play(7 * time.Second)
	assert.InDelta(t, 0, where().Sub(mgl64.Vec3{-5, 0.4, 13}).Len(), 0.01)
}
