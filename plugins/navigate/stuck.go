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
	// stride is the least that counts as progress: so many metres, or for a slow follower its way in so many seconds.
	stride = 0.3
	// These are the seconds without progress after which a follower tries to free itself from
	// the level, after which it is Blocked, and after which it is Blocked among other followers.
	struggleAfter, blockedAfter, jammedAfter = 0.7, 2.0, 10.0
)

// progress watches a follower's way to its goal.
type progress struct {
	// best is the shortest that the rest of the path has been.
	best float64
	// setback is the most by which it has since been longer, as after a fear.
	setback float64
	// idle is the time since best last fell, and stalled is the part of idle in which something was in the way.
	idle, stalled float64
	// barred is the part of stalled in which the obstacle was not a follower, and struggled is its value
	// at the last attempt to get free.
	barred, struggled float64
	// skirting is 1 or -1 while the follower goes round a body that the mesh lacks, to the right or the left.
	skirting float64
}

// watch notices a follower that gets nowhere. Time counts only while something is in the way,
// since a character that stands still before an open way is rooted, stunned or very slow.
func (n *navigator) watch(f *follower, obstacle *neighbour, elapsed float64) {
	// A follower that has been driven a long way back makes progress before it is where it was.
	const longWay = 2 // metres
	behind := f.left() - f.best
	f.setback = max(f.setback, behind)
	recovers := f.skirting == 0 && behind < f.setback-longWay
	if recovers || behind < -float64(stride*min(f.gait().Speed*f.order.pace, 1)) {
		if f.progress = (progress{best: f.left()}); f.status == Stuck {
			f.status = Moving
		}
		return
	}
	// A follower with less than hobbled of its speed is held by its modifiers, whatever else is in its way.
	const hobbled = 0.35
	if f.idle += elapsed; f.idle > 3*thinkMoving {
		if speed, _ := n.modifiers.mobility(n.app, f.entity); speed < hobbled {
			return
		}
	}
	switch {
	case obstacle != nil && obstacle.follower != nil:
		if f.stalled += elapsed; f.stalled > jammedAfter {
			n.reportBlocked(f, obstacle.entity)
		}
	case obstacle != nil:
		n.bar(f, elapsed, obstacle.entity)
	case f.skirting != 0, -f.conveyor().dot(f.wish) >= f.gait().Speed:
		n.bar(f, elapsed, ecs.Entity{})
	case f.idle > 3*thinkMoving && !f.isDrivenBack() && n.facesWall(f):
		// It may be wedged between the wall and another follower, which is a jam like any other.
		if n.crowd.touchesFollower() {
			f.stalled += float64(elapsed * (1 - blockedAfter/jammedAfter))
			elapsed *= blockedAfter / jammedAfter
		}
		n.bar(f, elapsed, ecs.Entity{})
		if along, found := n.bodyAhead(f); found {
			f.skirting = math.Copysign(1, along.dot(f.wish))
		}
		n.askAside(f, f.wish)
		n.struggle(f)
	case f.order.alone && f.idle > 3*thinkMoving:
		n.crowd.look(f)
		if first, gap := n.crowd.first(f.wish); gap < personalSpace && first.blocks && f.settings.Blocks {
			n.bar(f, elapsed, first.entity)
		}
	}
}

// isDrivenBack reports whether the follower runs against its own wish, as it does when a fear has its controls.
func (f *follower) isDrivenBack() bool {
	const running = 1 // m/s
	return flatOf(f.state.OwnVelocity()).dot(f.wish) < -running
}

// struggle has a follower that the level holds hop and look for a new path, now and then.
func (n *navigator) struggle(f *follower) {
	if f.barred > f.struggled+struggleAfter {
		f.struggled = f.barred
		n.replan(f)
		n.hop(f)
	}
}

// bar counts time in which anything but a follower holds the follower up.
func (n *navigator) bar(f *follower, elapsed float64, by ecs.Entity) {
	f.stalled += elapsed
	if f.barred += elapsed; f.barred > blockedAfter {
		n.reportBlocked(f, by)
	}
}

// reportBlocked tells the game, once until the follower has made progress.
func (n *navigator) reportBlocked(f *follower, by ecs.Entity) {
	if f.status == Moving {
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
	capsule.Position[1] += float64(f.settings.StepHeight / 2)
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
	const probe = 0.5 // metres
	next := f.at.add(along.scale(probe * f.skirting)).atHeight(f.state.Position[1])
	if stop, clear := f.mesh.Straight(f.state.Position, next); !clear || apart(stop, next) > probe/2 {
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
	hit, found := level.Sweep(f.capsuleNow(), f.wish.scale(reach).atHeight(skin))
	_, steepest := exact.SinCos(f.settings.SlopeLimit)
	return found && hit.Normal[1] < steepest && !f.canStepOn(level, hit, steepest)
}

// canStepOn reports whether a steep face is the riser of a step. A follower that stands before a step is slow, and not stuck.
func (f *follower) canStepOn(level collision.Moment, riser collision.Hit, steepest float64) bool {
	const skin = 0.02 // metres
	highest := f.state.Position[1] + f.settings.StepHeight
	if f.settings.Plane == components.TopDown || riser.Point[1] > highest {
		return false
	}
	over := flatOf(riser.Point).sub(flatOf(riser.Normal).unit().scale(skin))
	tread, found := level.Ray(over.atHeight(highest), mgl64.Vec3{0, riser.Point[1] - skin - highest, 0})
	if !found || tread.Normal[1] < steepest {
		return false
	}
	_, low := level.Ray(over.atHeight(tread.Point[1]+skin), mgl64.Vec3{0, f.state.Capsule.Height, 0})
	return !low
}
