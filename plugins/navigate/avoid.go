package navigate

import (
	"math"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/nav"
)

// A follower with another character in its way tries a fan of directions. It takes the
// direction with the best product of how far it can go and how little it must turn.

const (
	// horizon is how far ahead a follower looks, in seconds.
	horizon = 0.5
	// headway is the time, in seconds, that it leaves between itself and a touch.
	headway = 0.15
	// graze is the cosine below which a follower brushes past a character that it touches.
	graze = 0.15
	// squeeze is the share of its speed at which it presses on in a lasting jam, to slide past what it touches.
	squeeze = 0.3
)

// turn is an angle to the right.
type turn struct{ sin, cos float64 }

// fan has the directions that a follower tries, the least turn first.
var fan = func() (fan []turn) {
	fan = append(fan, turn{0, 1})
	for _, degrees := range [...]float64{12, 26, 42, 60, 80, 100, 125, 150} {
		sin, cos := exact.SinCos(degrees)
		fan = append(fan, turn{sin, cos}, turn{-sin, cos})
	}
	return fan
}()

// keepRight is how far a follower bears right when others come towards it, so that lanes form.
var keepRight = turn{0.5, math.Sqrt(0.75)}

// avoidance is what a follower remembers of the crowd.
type avoidance struct {
	// sight is the radius of its next search for neighbours.
	sight float64
	// side is positive if its last detour went right, and negative if left.
	side float64
	// Until laneUntil it keeps to the right.
	laneUntil float64
}

// avoid returns the direction to take for the follower's wish, the share of a speed that
// is safe, and the neighbour that is in the way, if any is.
func (n *navigator) avoid(f *follower, speed float64) (way flat, safe float64, obstacle *neighbour) {
	// A follower asks for room once it has been held up for patience, in seconds.
	const patience = 0.5
	if len(n.crowd.near) == 0 || speed <= 0 {
		return f.wish, 1, nil
	}
	// It looks no further than to where it will stop.
	s := sampler{follower: f, near: n.crowd.near, speed: speed, seconds: min(max(f.toPack/speed, headway), horizon), favoured: fan[0]}
	room, safe, obstacle := s.roomAlong(f.wish, 0, 0)
	oncoming := n.keepsRight(f)
	switch {
	case f.settings.Plane == components.SideScrolling:
		n.leapfrog(f, obstacle)
		return f.wish, safe, obstacle
	case oncoming:
		s.daring, s.favoured, f.side = 0.2, keepRight, 1
	case obstacle == nil && f.wish.dot(flatOf(f.state.Velocity).unit()) > 0.98:
		return f.wish, 1, nil
	case obstacle == nil:
		// It is coming out of a detour, and has only the edges to mind.
	case f.toPack <= 0:
		s.daring = -0.3
	case obstacle.follower != nil && !obstacle.follower.resting && !n.crowd.hasFellow(f):
		s.daring = 0.1 // it queues
	default:
		s.daring = 0.5 + min(f.stalled, 0.6)
	}
	if safe < 0.5 && f.stalled > patience {
		n.askAside(f, f.wish)
	}
	s.edges = n.edgesNear(f)
	chosen := s.best(f.wish, room*(s.favoured.cos+s.daring))
	if chosen.way == (flat{}) {
		if chosen = (choice{f.wish, safe}); f.stalled > blockedAfter {
			chosen.safe = max(safe, squeeze)
		}
	} else {
		f.side = chosen.way.dot(f.wish.right())
	}
	chosen = s.keepOnMesh(chosen)
	return chosen.way, chosen.safe, obstacle
}

// sampler scores the directions of one follower.
type sampler struct {
	follower *follower
	near     []neighbour
	edges    []nav.Edge
	// A direction is tried at speed, for so many seconds.
	speed, seconds float64
	// daring is the score of a free way at a right angle to the favoured turn, which itself scores 1 more.
	daring   float64
	favoured turn
}

// choice is a direction, and the share of the speed that is safe in it.
type choice struct {
	way  flat
	safe float64
}

// best returns the best direction about a wish, or the zero choice if none scores over a bar.
func (s *sampler) best(wish flat, bar float64) (best choice) {
	for _, t := range fan {
		merit := float64(t.cos*s.favoured.cos) + float64(t.sin*s.favoured.sin) + s.daring
		if t.sin*s.follower.side < 0 {
			merit *= 0.3 // so that it does not dither between the two ways round
		}
		if merit <= bar {
			continue
		}
		way, open := s.clearance(wish.turned(t.sin, t.cos))
		if merit*open <= bar {
			continue
		}
		if room, safe, _ := s.roomAlong(way, graze, bar/merit); merit*room > bar {
			best, bar = choice{way, min(safe, open)}, merit*min(room, open)
		}
	}
	return best
}

// roomAlong returns the share of the walk that the neighbours leave free, the share of the speed
// that is safe, and the neighbour that leaves least. It ignores those that it passes within a cosine
// of brush, and gives up once the room is less than enough.
func (s *sampler) roomAlong(way flat, brush, enough float64) (room, safe float64, obstacle *neighbour) {
	room, safe = 1, 1
	velocity := way.scale(s.speed)
	for i := range s.near {
		b := &s.near[i]
		if b.offset.dot(way) <= brush*b.touch {
			continue
		}
		touch := b.timeToTouch(velocity.sub(b.velocity))
		if touch >= s.seconds {
			continue
		}
		// Behind a neighbour that moves on, the follower can go at that neighbour's speed.
		flow := min(max(b.velocity.dot(way)/s.speed, 0), 1)
		safe = min(safe, flow+(1-flow)*touch/headway)
		if left := flow + (1-flow)*touch/s.seconds; left < room {
			if room, obstacle = left, b; room < enough {
				break
			}
		}
	}
	return room, safe, obstacle
}

// keepsRight reports whether the follower is among oncoming followers, or behind a follower that is.
func (n *navigator) keepsRight(f *follower) bool {
	// It keeps right for lasts seconds after the last oncoming follower. Each follower behind keeps right
	// for lag seconds less.
	const lasts, lag = 1.5, 0.3
	for i := range n.crowd.near {
		b := &n.crowd.near[i]
		other := b.follower
		if other == nil || other.resting || other.toPack <= sight || b.offset.dot(f.wish) <= 0 || b.offset.dot(f.wish.right()) < -2*b.touch {
			continue
		}
		if along := other.wish.dot(f.wish); along < -0.7 && other.order.goal != f.order.goal {
			f.laneUntil = n.now + lasts
		} else if along > 0.7 {
			f.laneUntil = max(f.laneUntil, other.laneUntil-lag)
		}
	}
	return n.now < f.laneUntil && f.toPack > sight
}

// leapfrog is the side-scroller's way round a character that is not going the follower's way. Of two followers, one jumps.
func (n *navigator) leapfrog(f *follower, b *neighbour) {
	if b == nil || !b.blocks || !f.settings.Blocks || f.isFellow(b.body) || b.entity == f.order.target || b.velocity.dot(f.wish) > 0 {
		return
	}
	if other := b.follower; other == nil || other.resting || other.wish.dot(f.wish) < 0 && other.entity.ID() > f.entity.ID() {
		n.hop(f)
	}
}
