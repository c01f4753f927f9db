package interest

import "time"

const (
	// earlyBy lets a tick that falls a hair short of the interval take the snapshot.
	earlyBy = time.Millisecond
	// viewersPerTick is how many are sent a snapshot at once. More are spread over
	// the ticks up to the next, which costs them a little delay.
	viewersPerTick = 128
	// mostShifts bounds that delay, in ticks.
	mostShifts = 4
)

// Cadence says when the server takes snapshots, and when it sends each viewer its part.
type Cadence struct {
	Interval time.Duration
	// Number is that of the last snapshot, from 1.
	Number int64

	due    time.Duration
	recent [64]Moment
	// The viewers are sent it in shifts, one a tick. ticks counts those since it was taken.
	shifts, ticks int
}

// Moment is when a snapshot was taken, by the server's time and by real time.
type Moment struct{ Server, Real time.Duration }

// Due reports whether a tick should take a snapshot.
func (c *Cadence) Due(now time.Duration) bool { return now+earlyBy >= c.due }

// Take begins a snapshot for so many viewers.
func (c *Cadence) Take(now Moment, viewers int) {
	c.due = max(c.due, now.Server-c.Interval) + c.Interval
	c.Number++
	c.recent[c.Number%int64(len(c.recent))] = now
	c.shifts = max(min((viewers+viewersPerTick-1)/viewersPerTick, c.ticks, mostShifts), 1)
	c.ticks = 0
}

// Tick ends a tick.
func (c *Cadence) Tick() { c.ticks++ }

// Sending reports whether any viewer's shift has yet to end.
func (c *Cadence) Sending() bool { return c.ticks < c.shifts }

// TakenAt returns the moment of a snapshot, if it is recent.
func (c *Cadence) TakenAt(number int64) (Moment, bool) {
	return c.recent[number%int64(len(c.recent))], c.Number-number < int64(len(c.recent))
}

// Taken returns the server's time at the last snapshot.
func (c *Cadence) Taken() time.Duration { return c.recent[c.Number%int64(len(c.recent))].Server }
