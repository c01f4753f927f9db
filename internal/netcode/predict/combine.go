package predict

import (
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/internal/netcode/wire"
)

// stickSlack is how far the stick may wander within one move.
const stickSlack = 0.1

// pendingMove holds the first input and the starting state of the newest saved move, so that a frame can
// be combined into the move.
type pendingMove struct {
	input []uint32
	state []byte
	// ejected is how far the move pushed the character out of a solid.
	ejected mgl64.Vec3
	// open says that the move is unsent and unsealed.
	open bool
}

// SteadyStick is the rule for combining components.Input. Within one move the view may change freely, and
// the stick a little.
func SteadyStick(first, next *components.Input) bool {
	x, z := next.Stick[0]-first.Stick[0], next.Stick[1]-first.Stick[1]
	return float64(x*x)+float64(z*z) <= stickSlack*stickSlack &&
		(first.Stick == mgl64.Vec2{}) == (next.Stick == mgl64.Vec2{}) &&
		first.Rise == next.Rise && first.JumpHeld == next.JumpHeld
}

// Combine joins the next move to the pending move, if it can. It restores the whole character to the start
// of the pending move, and Run then covers both durations, so no state that a plugin keeps can be missed.
func (o *Owner) Combine() {
	meetsTheSame := slices.Equal(o.next.input[wire.LaneSet:wire.FirstInputLane], o.pending.input[wire.LaneSet:wire.FirstInputLane])
	if o.next.interrupted || !o.pending.open || !meetsTheSame {
		return
	}
	both := wire.Duration(newest(o.saved()).Input) + wire.Duration(o.next.input)
	if both > wire.MaxMove || !o.runner.MayCombine(o.pending.input, o.next.input) {
		return
	}
	o.runner.Restore(o.pending.state)
	wire.SetDuration(o.next.input, both)
	o.next.combined = true
}

// mustSeal reports whether the move did something that must happen only once, and that the server should
// hear of without delay.
func (o *Owner) mustSeal() bool {
	r := o.runner
	if r.Sealed || len(r.Emitted) > 0 {
		return true
	}
	before, after := o.pending.state, newest(o.saved()).After
	for _, state := range r.Catalog.States {
		was, is := before[state.Offset:], after[state.Offset:]
		if state.Layout.DiscreteDiffers(was, is) || state.MayWait != nil && !state.MayWait(was, is) {
			return true
		}
	}
	return false
}
