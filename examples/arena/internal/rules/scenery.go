package rules

import (
	"errors"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/examples/arena/internal/game"
	"github.com/surefoot-go/surefoot/plugins/scenery"
	"github.com/surefoot-go/surefoot/systems"
)

const wallStands = 6 * time.Second

// standing is a wall's time.
type standing struct{ until time.Duration }

func (r *Rules) timeWall(_ ecs.Entity, change scenery.Accepted) {
	if wall, found := systems.Find(r.app, change.ID); found && change.Action == scenery.Building {
		ecs.Set(r.app, wall, standing{r.server.Time() + wallStands})
	}
}

func (r *Rules) removeWalls(time.Duration) (err error) {
	ecs.Each(r.app, func(wall ecs.Entity, s *standing) {
		if r.server.Time() >= s.until {
			err = errors.Join(err, r.server.Despawn(wall))
		}
	})
	return err
}

// keepToys brings out the raft and the ball, and fetches the ball back when it is lost.
func (r *Rules) keepToys(time.Duration) (err error) {
	if r.ball.IsZero() {
		waters := game.RaftWaters()
		_, err = scenery.Build(r.app, scenery.Body{Mesh: game.Arena().Pieces[game.Raft], Position: mgl64.Vec3{waters.Min[0], 0, waters.Max[2]}})
		if err == nil {
			r.ball, err = scenery.Toss(r.app, game.NewBall())
		}
		return err
	}
	if pose, _ := scenery.PoseOf(r.app, r.ball); game.IsOutOfPlay(pose.Position) {
		return scenery.Place(r.app, r.ball, game.NewBall().Position, 0)
	}
	return nil
}
