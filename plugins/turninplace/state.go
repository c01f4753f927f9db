package turninplace

import "time"

// State is the component that holds the turn offset and all else that an animator
// needs. Read it with ecs.Get or ecs.Each, on the owner, the server and proxies.
type State struct {
	// Offset is the target less the body's yaw, in degrees. Positive is to the left.
	Offset float64 `net:"proxy,angle"`
	// Time is how far the phase has played. In a turn it is the time on the step's curve.
	Time time.Duration
	// Rate is how fast Time runs, and 0 while idle.
	Rate float64

	Phase Phase `net:"proxy,max=2"`
	// Step indexes Steps, or RightSteps if they serve. With Left and Chosen, it describes the newest turn.
	Step uint8 `net:"proxy,max=15"`
	Left bool  `net:"proxy"`
	// Clamped says that the offset has reached the clamp in this turn.
	Clamped bool `net:"proxy"`
	// Reversed says that the target is on the side away from this turn.
	Reversed bool `net:"proxy"`
	// Count numbers turns from 0 to 3 and round again, to tell a turn from an identical turn that follows it.
	Count uint8 `net:"proxy,max=3"`
}

const counts = 4

// Phase is how far a turn has come.
type Phase uint8

// The phases.
const (
	Idle Phase = iota
	Turning
	Recovering
)

// Events for the owner, the server and proxies.
type (
	// Started is the start of a turn.
	Started struct {
		Step uint8
		Left bool
	}
	// Ended is the end of a turn's rotation, ahead of its recovery.
	Ended struct {
		// Interrupted says that movement, a lock or a pause cut it short.
		Interrupted bool
	}
)

// Rule says what the body may do in a move.
type Rule uint8

// The rules. The last two end a turn that is under way.
const (
	// Free turns in place.
	Free Rule = iota
	// Paused gathers no offset: the body turns as it does while moving.
	Paused
	// Locked forbids rotation. The offset still follows the target.
	Locked
)

// side is 1 in a turn to the left, and otherwise -1.
func (s *State) side() float64 {
	if s.Left {
		return 1
	}
	return -1
}

func (s *State) enter(phase Phase) {
	s.Phase = phase
	s.Time = 0
	s.Clamped = false
	s.Reversed = false
}
