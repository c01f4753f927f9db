package navigate

import (
	"fmt"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/nav"
)

// These events are heard with ecs.On, in the app that gave the order.
type (
	// Arrived says that a follower has reached its point, come within reach of its target, or fled
	// far enough. A chaser arrives again each time that it catches up.
	Arrived struct {
		// Point is the index of a patrol's point.
		Point int
		// Crowded says that other characters stand at the point, and the follower has stopped next to them.
		Crowded bool
	}
	// Blocked says that a follower has made no progress for 2 s, or for 10 s among other
	// followers. It keeps trying. A character that is rooted or stunned is not blocked.
	Blocked struct {
		// By is the character in the way, or the zero Entity if the obstacle is the level.
		By ecs.Entity
	}
	// Unreachable says that no path leads to the goal, or that a fleeing character is cornered.
	// The follower goes as near as it can, and goes on if a way opens. A patrol skips the point.
	Unreachable struct {
		// Nearest is where the follower will stop.
		Nearest mgl64.Vec3
		// Gone says that the target no longer exists, which ends the order.
		Gone bool
	}
)

// Status is how a character's order stands.
type Status uint8

const (
	// Idle is a character with no order.
	Idle Status = iota
	// Moving is a follower on its way.
	Moving
	// AtGoal follows Arrived.
	AtGoal
	// Waiting is a chaser that stands behind others, which are nearer to its target.
	Waiting
	// Stuck follows Blocked, until the follower makes progress.
	Stuck
	// Stranded is a follower that is as near as it can get to an unreachable goal.
	Stranded
)

func (s Status) String() string {
	if names := [...]string{"idle", "moving", "at goal", "waiting", "stuck", "stranded"}; int(s) < len(names) {
		return names[s]
	}
	return fmt.Sprintf("Status(%d)", uint8(s))
}

// StatusOf returns the status of a character's order.
func StatusOf(app *ecs.App, e ecs.Entity) Status {
	if f := ecs.Resource[navigator](app).followerOf(e); f != nil && ecs.Alive(app, e) {
		return f.status
	}
	return Idle
}

// PathOf appends the corners that a follower has yet to pass.
func PathOf(dst []nav.Corner, app *ecs.App, e ecs.Entity) []nav.Corner {
	if f := ecs.Resource[navigator](app).followerOf(e); f != nil && !f.resting {
		dst = append(dst, f.ahead()...)
	}
	return dst
}

// MeshOf returns the mesh that a character walks on, for queries of the game's own. It bakes
// the mesh if there is none yet. The plugin keeps the mesh up to date until the level changes.
func MeshOf(app *ecs.App, e ecs.Entity) (*nav.Mesh, error) {
	n, err := navigatorOf(app)
	var found *mesh
	if err == nil {
		found, err = n.meshes.of(e)
	}
	if err != nil {
		return nil, fmt.Errorf("finding the mesh of entity %d: %w", e.ID(), err)
	}
	return found.Mesh, nil
}
