package navigate

import (
	"math"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/nav"
	"github.com/surefoot-go/surefoot/plugins/modifier"
)

// Followers queue from queueAt metres before a link. From lineUpAt, the link's own controller steers.
const queueAt, lineUpAt = 2.2, 1.2

// passage is a follower's way over a link.
type passage struct {
	// turn is the link at which it is the follower's turn, and link the link that it is crossing.
	turn, link *nav.Link
	crossing   nav.Crossing
	// failures counts the crossings that have failed since the last that did not.
	failures int
}

// approachLink starts a crossing, or has the follower wait for its turn. It reports whether either has taken the place of steering.
func (n *navigator) approachLink(f *follower, elapsed float64) bool {
	link := f.ahead()[0].Link
	if link == nil || f.toCorner > queueAt || f.turn != link {
		n.leaveLink(f)
	}
	if link == nil || f.toCorner > queueAt || f.airborne {
		return false
	}
	if link.Kind == nav.Jump && !n.canJump(f, link) {
		n.leaveLink(f)
		if speed, _ := n.modifiers.mobility(n.app, f.entity); speed > 0 {
			n.bar(f, elapsed, ecs.Entity{})
		}
		return true
	}
	if f.settings.Blocks && !f.order.alone {
		if n.waitsForLanding(f, link, elapsed) {
			n.leaveLink(f)
			return true
		}
		// The turn goes to the nearest, since that follower may be in the way of all the others.
		if other := n.crossers[link]; other != nil && other != f {
			if other.link != nil || other.toCorner <= f.toCorner {
				return true
			}
			n.leaveLink(other)
		}
		f.turn, n.crossers[link] = link, f
	}
	if f.toCorner > lineUpAt {
		return false
	}
	f.link, f.crossing = link, nav.Crossing{}
	return true
}

// waitsForLanding reports whether another character would fend the follower off a link's end.
// If the follower's own pack has grown to there, the follower joins it from this side.
func (n *navigator) waitsForLanding(f *follower, link *nav.Link, elapsed float64) bool {
	if link.Kind == nav.Jump && n.hasOncomingJumper(link) {
		return true
	}
	b := n.crowd.standingAt(f, link.To)
	switch {
	case b == nil:
		return false
	case f.isFellow(b):
		n.stop(f, true)
		return true
	case link.Kind != nav.Jump:
		return false
	}
	// A follower there may itself be waiting to jump the other way. It backs off for as long as the jump takes.
	if other, rank := b.follower, f.rank(n.now); other != nil && !other.order.alone && other.rank(n.now) > rank {
		const lineUp = 1 // seconds
		other.courtesy = courtesy{flatOf(link.To.Sub(link.From)).unit(), n.now + lineUp + link.Seconds, rank}
		n.leaveLink(other)
	}
	n.bar(f, elapsed, b.entity)
	return true
}

// hasOncomingJumper reports whether a follower has begun a link that leads the other way, from near a link's end.
func (n *navigator) hasOncomingJumper(link *nav.Link) bool {
	way := flatOf(link.To.Sub(link.From))
	for taken, other := range n.crossers {
		if other.link != nil && exact.Len(taken.From.Sub(link.To)) < queueAt && flatOf(taken.To.Sub(taken.From)).dot(way) < 0 {
			return true
		}
	}
	return false
}

// cross steers a follower over its link for one frame.
func (n *navigator) cross(f *follower) {
	const mostFailures = 2
	if !f.crossing.Committed() && f.link.Kind == nav.Jump && !n.canJump(f, f.link) {
		release(f.input)
		n.leaveLink(f)
		return
	}
	outcome := f.crossing.Steer(f.link, f.state, f.settings, n.frame, f.input)
	f.stick = flat{f.input.Stick[0], f.input.Stick[1]}
	if f.crossing.Committed() {
		f.lookAlong(f.stick)
	} else if f.turn != nil {
		n.crowd.look(f)
		n.askAside(f, f.stick.unit())
	}
	if outcome == nav.Underway && f.hasLandedNearEnd() {
		outcome = nav.Crossed
		release(f.input)
	}
	switch outcome {
	case nav.Underway:
		if f.turn != nil && f.crossing.Committed() && exact.Len(f.state.Position.Sub(f.link.From)) > queueAt {
			delete(n.crossers, f.turn)
			f.turn = nil
		}
		return
	case nav.Crossed:
		if f.failures = 0; f.status == Stuck {
			f.status = Moving
		}
	case nav.Failed:
		if speed, _ := n.modifiers.mobility(n.app, f.entity); speed > 0 {
			f.failures++
		}
		if f.failures >= mostFailures {
			n.reportBlocked(f, ecs.Entity{})
		}
	}
	if ahead := f.ahead(); outcome == nav.Crossed && len(ahead) > 1 && ahead[0].Link == f.link {
		f.headFor(f.next + 1)
	} else {
		f.path.Corners = f.path.Corners[:0]
	}
	n.leaveLink(f)
	f.progress, f.due = progress{best: f.left()}, n.now
	n.replan(f)
}

// hasLandedNearEnd reports whether the follower stands near its link's end, which another character may keep it from reaching.
func (f *follower) hasLandedNearEnd() bool {
	const radii = 3
	toEnd := f.link.To.Sub(f.state.Position)
	return f.settings.Blocks && f.crossing.Committed() && f.state.Grounded() && math.Abs(toEnd[1]) <= f.settings.StepHeight &&
		exact.Len(toEnd) < min(radii*f.state.Capsule.Radius, exact.Len(f.link.From.Sub(f.state.Position)))
}

// leaveLink gives up a follower's turn and its crossing, if it has either.
func (n *navigator) leaveLink(f *follower) {
	if f.turn != nil {
		delete(n.crossers, f.turn)
	}
	f.turn, f.link = nil, nil
}

// canJump reports whether the follower, as it is now, would make a jump that was proved for its kind.
func (n *navigator) canJump(f *follower, link *nav.Link) bool {
	speed, jumps := n.modifiers.mobility(n.app, f.entity)
	own, usual := f.settings, &f.mesh.physique.settings
	speed *= own.Gait.Speed
	if !jumps || speed >= usual.Gait.Speed && own.JumpSpeed >= usual.JumpSpeed && own.Gravity <= usual.Gravity {
		return jumps
	}
	// The flight must last long enough for the whole way at the lower speed.
	falling := float64(own.JumpSpeed*own.JumpSpeed) - float64(2*own.Gravity*(link.To[1]-link.From[1]))
	return falling >= 0 && speed*(own.JumpSpeed+math.Sqrt(falling)) >= own.Gravity*apart(link.From, link.To)
}

// modifiers reads what a follower's modifiers leave it able to do.
type modifiers struct {
	kinds     map[modifier.ID]*modifier.Kind
	instances []modifier.Instance
}

func (m *modifiers) start(app *ecs.App) {
	m.kinds = map[modifier.ID]*modifier.Kind{modifier.Root.ID(): &modifier.Root, modifier.Stun.ID(): &modifier.Stun}
	for _, built := range app.Plugins() {
		if kind := as[modifier.Kind](built.Plugin); kind != nil {
			m.kinds[kind.ID()] = kind
		}
	}
}

// mobility returns a scale that the character's top speed is not below, and whether the character may jump.
func (m *modifiers) mobility(app *ecs.App, e ecs.Entity) (speed float64, jumps bool) {
	speed, jumps = 1, true
	m.instances = modifier.List(app, e, m.instances[:0])
	for _, instance := range m.instances {
		speed *= min(max(1+float64((instance.Speed-1)*instance.Strength), 0), 1)
		if kind := m.kinds[instance.Kind]; kind != nil && instance.Level >= 1 && instance.Level <= len(kind.Levels) {
			level := &kind.Levels[instance.Level-1]
			if jumps = jumps && !level.NoJump; level.Root {
				return 0, false
			}
		}
	}
	return speed, jumps
}
