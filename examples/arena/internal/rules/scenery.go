package rules

import (
	"errors"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/examples/arena/internal/game"
	"github.com/surefoot-go/surefoot/plugins/scenery"
	"github.com/surefoot-go/surefoot/systems"
)

const (
	wallAhead  = 3
	wallRises  = 400 * time.Millisecond
	wallStands = 6 * time.Second
	raftSpeed  = 2
	// The raft is given a new course so often, for the time until well after the next.
	helmEvery, raftCoasts = 100 * time.Millisecond, 600 * time.Millisecond
)

// standing is a wall's time.
type standing struct{ until time.Duration }

func (r *Rules) raiseWall(character ecs.Entity, _ systems.Received[game.RaiseWall]) {
	fighter, state := ecs.Get[Fighter](r.app, character), ecs.Get[components.Movement](r.app, character)
	if fighter == nil || ecs.Alive(r.app, fighter.wall) || !state.Grounded() {
		return
	}
	foot := exact.AddScaled(state.Position, exact.Forward(state.ViewYaw), wallAhead)
	wall, err := scenery.Build(r.app, scenery.Body{Mesh: game.Arena().Pieces[game.Wall], Position: foot, Yaw: state.ViewYaw})
	if err != nil {
		r.note(err)
		return
	}
	fighter.wall = wall
	ecs.Set(r.app, wall, standing{r.server.Time() + wallStands})
	r.note(scenery.Drive(r.app, wall, foot.Add(mgl64.Vec3{0, game.WallHeight, 0}), wallRises))
}

func (r *Rules) removeWalls(time.Duration) (err error) {
	ecs.Each(r.app, func(wall ecs.Entity, s *standing) {
		if r.server.Time() >= s.until {
			err = errors.Join(err, r.server.Despawn(wall))
		}
	})
	return err
}

// steerRaft takes the raft the way that its helmsman looks, as far as the pool goes.
func (r *Rules) steerRaft(time.Duration) (err error) {
	waters := game.RaftWaters()
	if r.raft.IsZero() {
		r.raft, err = scenery.Build(r.app, scenery.Body{Mesh: game.Arena().Pieces[game.Raft], Position: mgl64.Vec3{waters.Min[0], 0, waters.Max[2]}})
		return err
	}
	if r.server.Time() < r.nextHelm {
		return nil
	}
	r.nextHelm = r.server.Time() + helmEvery
	deck := ecs.Get[components.Scenery](r.app, r.raft).Number
	var way mgl64.Vec3
	ecs.Each(r.app, func(e ecs.Entity, clock *components.Clock) {
		state := ecs.Get[components.Movement](r.app, e)
		if clock.Riding.Deck == deck && exact.Distance(state.Position, clock.Riding.Position) <= game.HelmRadius {
			way = exact.Forward(state.ViewYaw)
		}
	})
	if way == (mgl64.Vec3{}) {
		return nil
	}
	pose, _ := scenery.PoseOf(r.app, r.raft)
	goal := exact.AddScaled(pose.Position, way, raftSpeed*raftCoasts.Seconds())
	for axis := range goal {
		goal[axis] = mgl64.Clamp(goal[axis], waters.Min[axis], waters.Max[axis])
	}
	return scenery.Drive(r.app, r.raft, goal, raftCoasts)
}
