package navigate

import (
	"cmp"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/exact"
)

// Characters cannot push each other, so steering alone would jam in a doorway or a corridor. A follower that is
// held up asks the followers in its way to step aside, if it is nearer to its goal than they are to theirs. They
// pass the request on with its rank, so the foremost follower of any jam always gets room.

// asideFor is how long a follower steps aside for one request, in seconds.
const asideFor = 0.2

// courtesy is a request to step aside. Until asideUntil, the follower goes towards aside with the asker's rank.
type courtesy struct {
	aside                 flat
	asideUntil, asideRank float64
}

// rank decides who steps aside: the follower with the higher number.
func (f *follower) rank(now float64) float64 {
	const finished, tieBreak, reshuffleAfter = 1e6, 1e-9, 4
	switch {
	case now < f.asideUntil:
		return f.asideRank
	case f.link != nil:
		return -1
	case f.resting || f.status == AtGoal:
		return finished + f.left()
	}
	left := f.left()
	if f.unreachable {
		left += finished / 2 // it makes way for any follower that can get somewhere
	}
	if f.stalled > reshuffleAfter {
		// The follower that ought to step aside may be cornered, so a lasting jam draws new ranks each second.
		return left + float64(2*phaseOf(f.entity.ID()*uint32(f.stalled)))
	}
	return left + float64(tieBreak*float64(f.entity.ID()))
}

// askAside makes the request of each follower that stands in a direction, apart from those that rest at the asker's own goal.
func (n *navigator) askAside(f *follower, way flat) {
	// Each follower that passes a request on adds this to its rank, so that the request never comes back.
	const handicap = 0.02
	rank, nearPack := f.rank(n.now), n.crowd.hasFellow(f)
	for i := range n.crowd.near {
		b := &n.crowd.near[i]
		other := b.follower
		// In a lasting jam, a neighbour that is squeezed in alongside is in the way too.
		alongside := (f.stalled > blockedAfter || f.barred > 0) && b.offset.dot(way) > -b.touch/3 && b.isClose()
		if other == nil || !alongside && b.timeToTouch(way) > 2*personalSpace || other.rank(n.now) <= rank || other.order.alone ||
			nearPack && f.packsWith(other) || b.entity == f.order.target {
			continue
		}
		if other.settings.Plane == components.SideScrolling {
			// A side-scroller can only back away, which helps nobody but a follower that lines up for a link.
			if f.link != nil || n.now < f.asideUntil {
				other.courtesy = courtesy{b.offset.unit(), n.now + asideFor, rank + handicap}
			}
			continue
		}
		// The other leaves the asker's line on the side that it is on. Head-on, it keeps to its own right.
		out := way.right()
		if b.offset.dot(out) < 0.2*b.touch || other.wish.dot(way) < -0.7 && n.now < other.laneUntil {
			out = out.scale(-1)
		}
		other.courtesy = courtesy{b.offset.unit().add(out).unit(), n.now + asideFor, rank + handicap}
		other.due = min(other.due, n.now+thinkMoving/2)
	}
}

// separate has a follower step out of another that does not block it. Of the two, the one with the higher ID moves.
func (n *navigator) separate(f *follower) {
	const deep, goldenAngle = 0.75, 137.5
	for i := range n.crowd.near {
		b := &n.crowd.near[i]
		if b.blocks && f.settings.Blocks || b.entity.ID() > f.entity.ID() || b.offset.length() > deep*b.touch ||
			b.follower == nil || b.follower.resting != f.resting && !f.resting || f.settings.Plane == components.SideScrolling {
			continue
		}
		own := flatOf(exact.Forward(goldenAngle * float64(f.entity.ID())))
		f.courtesy = courtesy{own.scale(0.1 * b.touch).sub(b.offset).unit(), n.now + thinkMoving/2, f.left()}
		return
	}
}

// stepAside steers a follower that has been asked to.
func (n *navigator) stepAside(f *follower) {
	const pace, daring = 0.6, 0.4
	// A follower that has backed a long way, as out of a corridor, measures its progress afresh.
	const longWay = 2 // metres
	if f.resting || f.left() > f.best+longWay {
		f.resting, f.progress = false, progress{best: f.left()}
	}
	n.leaveLink(f)
	if f.settings.Plane == components.SideScrolling {
		n.backAway(f, pace*f.gait().Speed)
		return
	}
	f.side = 0
	s := sampler{follower: f, edges: n.edgesNear(f), speed: pace * f.gait().Speed, seconds: headway, daring: daring, favoured: fan[0]}
	// It asks for the way that it would take if only the level were there.
	wanted := s.best(f.aside, 0)
	n.askAside(f, wanted.way)
	s.near = n.crowd.near
	chosen := s.best(f.aside, 0)
	if chosen.way == (flat{}) && f.stalled > blockedAfter {
		// It is wedged, and takes any way out.
		s.daring = 1
		chosen = cmp.Or(s.best(f.aside, 0), choice{wanted.way, squeeze})
	}
	chosen = s.keepOnMesh(chosen)
	f.hold(chosen.way, s.speed*chosen.safe, false)
}

// backAway is stepAside for a side-scroller. It stops short of a ledge.
func (n *navigator) backAway(f *follower, speed float64) {
	n.askAside(f, f.aside)
	if f.mesh != nil {
		stop, _ := f.mesh.Straight(f.state.Position, f.at.add(f.aside.scale(wallSight)).atHeight(f.state.Position[1]))
		speed *= min(max(flatOf(stop).sub(f.at).dot(f.aside)/wallSight, 0), 1)
	}
	f.hold(f.aside, speed, false)
}
