package navigate

import "github.com/surefoot-go/surefoot/components"

// jolts notices what happens to a follower against its will. It goes by the motion
// alone, so it works for a game's own knockbacks and teleports too.
type jolts struct {
	// These are as the last frame had them.
	known     bool
	velocity  flat
	teleports uint8
	deck      uint16
	airborne  bool
	// reeling is the latest time until which a knockback runs its course, with the stick centred.
	reeling float64
}

func (n *navigator) feelJolts(f *follower) {
	// A knockback has ended once the character is on its feet and this slow, in m/s.
	const steady, longest = 1.0, 3.0
	state, last := f.state, f.jolts
	velocity := flatOf(state.OwnVelocity())
	f.jolts = jolts{true, velocity, state.Teleports, state.Deck, state.Mode == components.Falling, last.reeling}
	switch {
	case !last.known:
	case last.teleports != f.teleports:
		f.path.Corners, f.stick, f.reeling = f.path.Corners[:0], flat{}, 0
		n.startOver(f)
	case last.deck == f.deck && f.isKnocked(last.velocity, n.frame):
		f.stick, f.reeling = flat{}, n.now+longest
		n.startOver(f)
	case f.reeling > n.now && !f.airborne && velocity.length() < steady:
		f.reeling = 0
		n.startOver(f)
	case last.airborne && !f.airborne && f.link == nil && !f.resting:
		n.replan(f)
	}
}

// startOver has a follower find its way from where it has ended up.
func (n *navigator) startOver(f *follower) {
	if f.link != nil {
		release(f.input)
	}
	n.leaveLink(f)
	f.progress, f.hasShore = progress{}, false
	n.replan(f)
}

// isKnocked reports whether the follower has gained more speed in a frame than it could by itself, other than along its stick.
func (f *follower) isKnocked(before flat, frame float64) bool {
	const least = 2 // m/s
	change := f.velocity.sub(before)
	if change.dot(change) < least*least {
		return false
	}
	way := f.velocity.unit()
	gained := f.velocity.dot(way) - max(before.dot(way), 0)
	return gained > least+float64(2*f.gait().Acceleration*frame) && way.dot(flat{f.input.Stick[0], f.input.Stick[1]}.unit()) < 0.5
}
