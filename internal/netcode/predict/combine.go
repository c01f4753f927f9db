package predict

import (
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/internal/netcode/wire"
)

// stickSlack is how far the stick may wander within one move.
const stickSlack = 0.1

// pendingMove is how the newest saved move began.
type pendingMove struct {
	input []uint32
	state []byte
	// ejected is how far it was moved out of a solid.
	ejected mgl64.Vec3
	// open says that it is unsent, and can take the next frame in.
	open bool
}

// SteadyStick is the rule for combining components.Input. It lets the view
// change freely within a move, and the stick a little.
func SteadyStick(first, next *components.Input) bool {
	x, z := next.Stick[0]-first.Stick[0], next.Stick[1]-first.Stick[1]
	return float64(x*x)+float64(z*z) <= stickSlack*stickSlack &&
		(first.Stick == mgl64.Vec2{}) == (next.Stick == mgl64.Vec2{}) &&
		first.Rise == next.Rise && first.JumpHeld == next.JumpHeld
}

// Combine joins the next move to the pending one, if it can. It takes the whole
// character back to where that began, for Run to cover both durations, so
// nothing that a plugin keeps can be missed.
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

// mustSeal reports whether the move did something that must happen once, and that
// the server should hear of without delay.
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
