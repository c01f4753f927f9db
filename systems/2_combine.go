package systems

import (
	"slices"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/internal/wire"
)

// stickSlack is how far the stick may wander within one move.
const stickSlack = 0.1

// steadyStick lets the view change freely within a move, and the stick a little.
func steadyStick(first, next *components.Input) bool {
	x, z := next.Stick[0]-first.Stick[0], next.Stick[1]-first.Stick[1]
	return float64(x*x)+float64(z*z) <= stickSlack*stickSlack &&
		(first.Stick == [2]float64{}) == (next.Stick == [2]float64{}) &&
		first.Rise == next.Rise && first.JumpHeld == next.JumpHeld
}

// mayCombine reports whether this frame's input can join the pending move.
func (c *Client) mayCombine(m *Move, pending *components.SavedMove) bool {
	o := c.owner
	if !o.open || c.NoCombining || wire.Duration(pending.Input)+wire.Duration(o.input) > wire.MaxMove {
		return false
	}
	for i, input := range c.core.inputs {
		if input.combine == nil {
			if !slices.Equal(o.first[input.first:input.end], o.input[input.first:input.end]) {
				return false
			}
			continue
		}
		_ = input.decode(m.earlierInputs[i], o.first, &m.scratch)
		_ = input.decode(m.inputs[i], o.input, &m.scratch)
		if !input.combine(m.earlierInputs[i], m.inputs[i]) {
			return false
		}
	}
	return true
}

// combine takes the whole character back to the start of the pending move, to
// run it again for both durations. Nothing that a plugin keeps can be missed.
func (c *Client) combine(m *Move, pending *components.SavedMove) {
	m.restore(c.owner.start)
	wire.SetDuration(c.owner.input, wire.Duration(pending.Input)+wire.Duration(c.owner.input))
}

// mustSeal reports whether a move did something that must happen once, and that
// the server should hear of without delay.
func (c *Client) mustSeal(m *Move, move *components.SavedMove) bool {
	if m.sealed || len(m.emitted) > 0 {
		return true
	}
	before, after := c.owner.start, move.After
	for _, field := range c.core.discrete {
		if field.Differs(before, after) {
			return true
		}
	}
	for _, state := range c.core.states {
		if state.mayWait != nil && !state.mayWait(before[state.offset:], after[state.offset:]) {
			return true
		}
	}
	return false
}
