// Package pace relates clocks that drift apart: an owner's clock to the server's, and the server's clock
// to a viewer's. It is given times and returns times, and knows nothing of packets.
package pace

import "time"

const (
	// IdleAbove is how far a character may fall behind before the gap counts as a stall. The server then
	// spends the owner's patience, or runs idle moves.
	IdleAbove = 250 * time.Millisecond
	// LeastLate is the shortest delay of a restart that an owner makes up at once.
	LeastLate = 100 * time.Millisecond
	// skipBelow is how far a character may get ahead before moves are skipped.
	skipBelow = -100 * time.Millisecond
	// leakDivisor forgives a clock that drifts by up to 0.5%.
	leakDivisor = 200
)

// Balance is the server's elapsed time less the time of a character's moves. It stops a speed hack, and
// tells the server when an owner has fallen silent. Both of its edges lead back to zero: left at a limit,
// it would turn jitter into corrections.
type Balance struct {
	value            time.Duration
	idling, repaying bool
}

// Start returns the balance for a character whose first queued moves have a total duration of first.
func Start(first time.Duration) Balance { return Balance{value: first} }

// Elapse adds a server tick.
func (b *Balance) Elapse(dt time.Duration) {
	leak := dt / leakDivisor
	b.value += dt
	b.value -= min(max(b.value-dt, -leak), leak)
}

// Allow returns how much of a tick's new moves may run. The oldest are skipped.
func (b *Balance) Allow(wanted time.Duration) time.Duration {
	b.idling = false
	b.repaying = b.repaying && b.value < 0
	if !b.repaying && b.value-wanted >= skipBelow {
		return wanted
	}
	// Below zero there is no move to skip that would restore it, so skipping
	// goes on into later ticks. Forgiving it would pay a fast clock.
	b.repaying = b.value < 0
	return max(0, b.value)
}

// Credit adds time that has passed for the owner but not for the server.
func (b *Balance) Credit(d time.Duration) { b.value += d }

// Spend charges for a move that ran.
func (b *Balance) Spend(d time.Duration) { b.value -= d }

// Owed returns how far the character has fallen behind the server.
func (b *Balance) Owed() time.Duration { return b.value }

// Behind reports whether the owner has stalled, or the server is already running idle moves.
func (b *Balance) Behind() bool { return b.idling || b.value > IdleAbove }

// Idle spends and returns the time, in whole grains, that idle moves must now fill.
func (b *Balance) Idle(grain time.Duration) time.Duration {
	if b.idling = b.Behind(); !b.idling {
		return 0
	}
	d := max(0, b.value.Truncate(grain))
	b.Spend(d)
	return d
}

// Silence makes the server run idle moves until a move arrives.
func (b *Balance) Silence() { b.idling = true }

// Idling reports whether the server is running idle moves.
func (b *Balance) Idling() bool { return b.idling }
