package authority

import (
	"slices"
	"time"

	"github.com/surefoot-go/surefoot/internal/netcode/wire"
	"github.com/surefoot-go/surefoot/internal/sim/mover"
)

// corrections is the one place that decides whether an owner is corrected, and why.
//
//	agreed     the last check matched, and cause and events are empty
//	explained  something has happened that would excuse a mismatch
//	due        a check has failed, or the server has changed the character
//	in flight  a correction is being sent, until a check echoes its number
type corrections struct {
	// number is the newest correction's number. echoed is the newest number that the owner has applied.
	number, echoed uint16
	due            bool
	// cause and events record what has happened since owner and server last agreed.
	cause  wire.Cause
	events []wire.Payload

	// hash is the hash of the state as the framework last left it. hashKnown is false until the owner has
	// been sent the character.
	hash      uint32
	hashKnown bool
	// check is the owner's result for the last move. checkDue says that the result has yet to be judged.
	check    wire.Check
	checkDue bool

	// nextLarge is when a correction too large for a datagram may be sent again.
	nextLarge time.Duration
}

func (k *corrections) inFlight() bool { return k.echoed != k.number }

// explain notes something that would excuse a mismatch.
func (k *corrections) explain(cause wire.Cause) { k.cause |= cause }

// demand asks for a correction without waiting for a mismatch.
func (k *corrections) demand(cause wire.Cause) {
	k.explain(cause)
	k.due = true
	k.checkDue = false
}

// remember notes the state in which the framework leaves the character.
func (k *corrections) remember(r *mover.Runner) { k.hash, k.hashKnown = r.Hash(), true }

// noticeWrites finds out whether the game has written to the character since the framework
// last changed it. A write is allowed, and must not pass for a desync.
func (k *corrections) noticeWrites(r *mover.Runner) {
	if !k.hashKnown {
		return
	}
	before := k.hash
	if k.hash = r.Hash(); k.hash != before {
		k.demand(wire.CauseServerWrite)
	}
}

// expect keeps the owner's result of the move that has just run, for takeCheck.
func (k *corrections) expect(check wire.Check) {
	k.check = check
	k.checkDue = true
	k.echoed = check.Echo
}

func (k *corrections) takeCheck() (check wire.Check, due bool) {
	due = k.checkDue
	k.checkDue = false
	return k.check, due
}

func (k *corrections) matches(check *wire.Check) bool { return k.hash == check.Hash }

// afterClaim takes the hash of the state as the OnClaim hooks left it.
func (k *corrections) afterClaim(hash uint32) {
	if hash != k.hash {
		k.hash = hash
		k.explain(wire.CauseClaim)
	}
}

// judge compares the owner's result with the server's. forced says that an OnCheck hook wants a
// correction.
func (k *corrections) judge(check *wire.Check, forced bool) {
	switch {
	case k.inFlight():
		// Moves that the owner sent before it had the last correction raise no second correction.
	case forced:
		k.explain(wire.CauseCheck)
		k.due = true
	case k.matches(check):
		k.agree()
	default:
		k.due = true
	}
}

// agree notes that the owner has the server's state.
func (k *corrections) agree() {
	k.cause = 0
	k.due = false
	k.events = k.events[:0]
}

// begin numbers a new correction, and reports false if no correction is due.
func (k *corrections) begin() bool {
	if !k.due {
		return false
	}
	k.number++
	k.due = false
	return true
}

// keepEvent holds an event for the next correction.
func (k *corrections) keepEvent(event *wire.Payload) {
	if len(k.events) == wire.MaxEvents {
		k.events = slices.Delete(k.events, 0, 1)
	}
	k.events = append(k.events, *event)
}
