package navigate

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/exact"
)

// Followers with one goal form a pack. Followers that cannot reach the goal stop against the followers
// that have stopped. Until the pack is a disc, a latecomer first goes round to an emptier side.

// personalSpace is the gap, in metres, at which a follower counts as standing against another.
const personalSpace = 0.15

// rest is where a follower has stopped.
type rest struct {
	// restedAt is where the follower stopped, and restedFor is where its goal was then.
	restedAt, restedFor flat
	// point indexes a patrol's points, and resume is when the patrol goes on.
	point  int
	resume float64
	// toPack is how far the follower is from the edge of its pack's disc.
	toPack float64
}

// packs has the floor that the resting followers of each goal take up, in square metres.
type packs struct {
	area map[goal]float64
	due  float64
}

func (p *packs) measure(n *navigator) {
	if n.now < p.due {
		return
	}
	if p.due = n.now + thinkMoving; p.area == nil {
		p.area = map[goal]float64{}
	}
	clear(p.area)
	for _, f := range n.followers {
		if width := 2*f.state.Capsule.Radius + personalSpace/2; f.resting {
			p.area[f.order.goal] += float64(width * width)
		}
	}
}

// packsWith reports whether another follower belongs to this follower's pack. A follower
// that cannot reach the goal, such as an ogre at a narrow gate, is only in the way of a follower that can.
func (f *follower) packsWith(other *follower) bool {
	return other != nil && other.order.goal == f.order.goal && (f.unreachable || !other.unreachable)
}

// isFellow reports whether a character has come to rest at the follower's own goal.
func (f *follower) isFellow(b *body) bool {
	return f.packsWith(b.follower) && b.follower.resting && f.order.verb != flee
}

// hasFellow reports whether any neighbour is a fellow.
func (c *crowd) hasFellow(f *follower) bool {
	for i := range c.near {
		if f.isFellow(c.near[i].body) {
			return true
		}
	}
	return false
}

// isTakenOver reports whether the game has moved a follower that was at rest.
func (f *follower) isTakenOver() bool {
	const strayed = 2 // metres
	return f.input.Stick != mgl64.Vec2{} || f.status == AtGoal && f.at.sub(f.restedAt).length() > strayed
}

// hasLeftItsPoint reports whether a follower that finished its order has since been pushed or thrown away.
func (f *follower) hasLeftItsPoint() bool {
	const strayed = 0.5 // metres
	return f.resting && f.order.finishes() && f.at.sub(f.restedAt).length() > strayed
}

// settle stops a follower that has come as far as it can, or starts it again. It reports whether the follower rests.
func (n *navigator) settle(f *follower) bool {
	f.toPack = f.toGo
	switch {
	case f.outdated || f.state.Mode == components.Falling && !f.resting:
		return false
	case f.order.verb == flee:
		return n.settleFlight(f)
	case f.order.verb == patrol && (f.resting || f.status == AtGoal):
		if !f.resting {
			release(f.input) // it has stepped aside during its pause
		}
		if f.resting = true; n.now >= f.resume {
			n.goOnPatrol(f)
		}
		return true
	case f.order.finishes() && f.resting && f.status == AtGoal:
		return true
	}
	// A follower at rest does not stir for less than slack, in metres.
	slack := 0.0
	if f.resting {
		slack = 0.25
	}
	if f.toGo <= slack && (f.status != Waiting || f.toGo <= 0) {
		n.stop(f, false)
	} else if n.isAgainstPack(f, slack) {
		n.stop(f, true)
	} else {
		f.stir()
	}
	return f.resting
}

// isAgainstPack reports whether other characters keep the follower from getting any nearer.
func (n *navigator) isAgainstPack(f *follower, slack float64) bool {
	if len(n.crowd.near) == 0 {
		return false
	}
	radius, hole := f.state.Capsule.Radius, max(f.left()-f.toGo-f.state.Capsule.Radius, 0)
	disc := math.Sqrt(float64(hole*hole) + float64(n.packs.area[f.order.goal]/math.Pi))
	if f.settings.Plane == components.SideScrolling {
		disc = math.Inf(1)
	}
	f.toPack = min(f.left()-disc+float64(radius/2), f.toGo)
	first, gap := n.crowd.first(f.wish)
	switch {
	case gap > min(personalSpace+slack, f.left()):
		return false
	case !f.packsWith(first.follower):
		stands := first.velocity == flat{} && (first.follower == nil || first.follower.resting)
		return stands && f.order.verb != chase && first.at.sub(flatOf(f.last().Position)).length() < first.touch
	case !n.crowd.hasFellow(f):
		return false
	case f.resting:
		return flatOf(f.aim).sub(f.restedFor).length() < 2*slack
	}
	// A pack at a wall or in a corridor is never a disc. The follower gives up after the time that it takes to go half round.
	wedged := f.stalled > 0.6 && flatOf(f.state.Velocity).length() < 0.1
	return wedged || f.isFellow(first.body) && (f.toPack <= 0 || f.stalled > 1+1.3*math.Pi*disc/(f.gait().Speed*f.order.pace))
}

// stop brings a follower to rest, and tells the game if it has arrived.
func (n *navigator) stop(f *follower, crowded bool) {
	if !f.resting {
		release(f.input)
		f.resting, f.restedAt, f.restedFor, f.progress = true, f.at, flatOf(f.aim), progress{}
		f.resume = n.now + f.order.pause.Seconds()
	}
	if f.order.verb == chase {
		f.lookAlong(flatOf(f.aim).sub(f.at))
	}
	switch {
	case f.unreachable:
		f.status = Stranded
	case crowded && f.order.verb == chase:
		f.status = Waiting
	case f.status != AtGoal:
		f.status = AtGoal
		ecs.Emit(n.app, f.entity, Arrived{Point: f.point, Crowded: crowded})
	}
}

// stir puts a follower on its way again. A follower that has finished its order, and only stepped aside, stays AtGoal.
func (f *follower) stir() {
	if f.resting {
		f.resting, f.best = false, f.left()
	}
	if f.status != Stuck && (f.status != AtGoal || !f.order.finishes()) {
		f.status = Moving
	}
}

func (n *navigator) goOnPatrol(f *follower) {
	f.point = (f.point + 1) % len(f.order.points)
	f.order.point = f.order.points[f.point]
	f.path.Corners, f.status, f.resting, f.unreachable = f.path.Corners[:0], Moving, false, false
	n.replan(f)
}

// settleFlight is settle for Flee.
func (n *navigator) settleFlight(f *follower) bool {
	// The follower looks for a better way this often, in seconds. At rest it bears a threat that is a tenth too near.
	const rethink, borne = 0.5, 0.9
	distance := exact.Len(f.aim.Sub(f.state.Position))
	if distance >= f.reach || f.status == AtGoal && distance >= borne*f.reach {
		f.unreachable = false
		n.stop(f, false)
		return true
	}
	if moved := apart(f.aim, f.planned) > 0.5; moved && n.now > f.plannedAt+rethink || f.toGo <= 0 && !f.unreachable {
		n.replan(f)
	}
	if f.unreachable {
		n.stop(f, false)
	} else {
		f.stir()
	}
	return f.resting
}
