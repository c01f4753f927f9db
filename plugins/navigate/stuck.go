package navigate

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/exact"
)

const (
	// headwayStep is the least that counts as progress, in metres.
	headwayStep = 0.3
	// These are the seconds without progress after which a follower tries to free itself from
	// the level, after which it is Blocked, and after which it is Blocked among other followers.
	struggleAfter, blockedAfter, jammedAfter = 0.7, 2.0, 10.0
)

// progress watches a follower's way to its goal.
type progress struct {
	// best is the least that has been left of the path.
	best float64
	// idle is the time since then, and stalled is the part of that time in which something was in the way.
	idle, stalled float64
	// struggled is the value of stalled at the last attempt to get free.
	struggled float64
	// skirting is 1 or -1 while the follower goes round a body that the mesh lacks, to the right or the left.
	skirting float64
}

// watch notices a follower that gets nowhere. Time counts only while something is in the way,
// since a character that stands still before an open way is rooted, stunned or very slow.
func (n *navigator) watch(f *follower, obstacle *neighbour, elapsed float64) {
	if f.left() < f.best-headwayStep {
		if f.progress = (progress{best: f.left()}); f.status == Stuck {
			f.status = Moving
		}
		return
	}
	f.idle += elapsed
	switch {
	case obstacle != nil && obstacle.follower != nil:
		n.stall(f, elapsed, jammedAfter, obstacle.entity)
	case obstacle != nil:
		n.stall(f, elapsed, blockedAfter, obstacle.entity)
	case f.skirting != 0:
		n.stall(f, elapsed, blockedAfter, ecs.Entity{})
	case f.idle > 3*thinkMoving && n.facesWall(f):
		n.stall(f, elapsed, blockedAfter, ecs.Entity{})
		if along, found := n.bodyAhead(f); found {
			f.skirting = math.Copysign(1, along.dot(f.wish))
		}
		if f.stalled > f.struggled+struggleAfter {
			f.struggled = f.stalled
			n.replan(f)
			n.hop(f)
		}
	case f.order.alone && f.idle > 3*thinkMoving:
		n.crowd.look(f)
		if first, gap := n.crowd.first(f.wish); gap < personalSpace && first.blocks && f.settings.Blocks {
			n.stall(f, elapsed, blockedAfter, first.entity)
		}
	}
}

// stall counts time in which the follower is held up, and tells the game once there is too much.
func (n *navigator) stall(f *follower, elapsed, limit float64, by ecs.Entity) {
	if f.stalled += elapsed; f.stalled > limit && f.status == Moving {
		f.status = Stuck
		ecs.Emit(n.app, f.entity, Blocked{By: by})
	}
}

// bodyAhead reports whether a body is just ahead, and returns the direction along its face to the right.
func (n *navigator) bodyAhead(f *follower) (along flat, found bool) {
	const reach = 0.5 // metres
	if f.offMesh || f.settings.Plane == components.SideScrolling {
		return flat{}, false
	}
	capsule := f.capsuleNow()
	capsule.Position[1] += f.settings.StepHeight / 2
	hit, found := n.level().Passing(f.settings.Passes).Sweep(capsule, f.wish.scale(min(reach, f.toCorner)).atHeight(0))
	return flatOf(hit.Normal).unit().right().scale(-1), found && hit.Body != nil && hit.Normal[1] < 0.5
}

// skirt turns the follower's wish along the face of a body in its way, such as a moving
// platform, until the way is free. Where the mesh ends on one side, it tries the other.
func (n *navigator) skirt(f *follower) {
	along, found := n.bodyAhead(f)
	if !found {
		f.skirting = 0
		return
	}
	const stride = 0.5 // metres
	next := f.at.add(along.scale(stride * f.skirting)).atHeight(f.state.Position[1])
	if stop, clear := f.mesh.Straight(f.state.Position, next); !clear || apart(stop, next) > stride/2 {
		f.skirting = -f.skirting
	}
	f.wish = along.scale(f.skirting)
}

func (f *follower) capsuleNow() collision.Capsule {
	return collision.Capsule{Position: f.state.Position, Radius: f.state.Capsule.Radius, Height: f.state.Capsule.Height}
}

// facesWall reports whether the level stops the follower from going where it wishes.
func (n *navigator) facesWall(f *follower) bool {
	const reach, skin = 0.1, 0.02 // metres
	level := n.level().Passing(f.settings.Passes)
	capsule := f.capsuleNow()
	_, steepest := exact.SinCos(f.settings.SlopeLimit)
	blocked := func(lift float64) bool {
		if hit, found := level.Sweep(capsule, mgl64.Vec3{0, lift, 0}); found {
			lift *= hit.Fraction
		}
		lifted := capsule
		lifted.Position[1] += lift
		hit, found := level.Sweep(lifted, f.wish.scale(reach).atHeight(0))
		return found && hit.Normal[1] < steepest
	}
	if f.state.Mode != components.Walking || f.settings.Plane == components.TopDown {
		return blocked(skin)
	}
	// A step is no wall, unless the follower has failed to climb it: its round foot would clear a higher edge in the test.
	hit, found := level.Sweep(capsule, f.wish.scale(reach).atHeight(skin))
	if !found || hit.Normal[1] >= steepest {
		return false
	}
	ahead := f.at.add(f.wish.scale(capsule.Radius + reach)).atHeight(capsule.Position[1] + capsule.Height/2)
	top, found := level.Ray(ahead, mgl64.Vec3{0, -capsule.Height / 2, 0})
	return blocked(f.settings.StepHeight) || found && top.Point[1] > capsule.Position[1]+f.settings.StepHeight+skin
}
