package interest

import "time"

// earlyBy lets a tick that falls a hair short of the interval take the snapshot.
const earlyBy = time.Millisecond

// Cadence says when the server takes snapshots.
type Cadence struct {
	Interval time.Duration
	// Number is that of the last snapshot, from 1.
	Number int64

	due    time.Duration
	recent [64]Moment
}

// Moment is when a snapshot was taken, by the server's time and by real time.
type Moment struct{ Server, Real time.Duration }

// Take begins a snapshot if one is due, and reports whether it was.
func (c *Cadence) Take(now Moment) bool {
	if now.Server+earlyBy < c.due {
		return false
	}
	c.due = max(c.due, now.Server-c.Interval) + c.Interval
	c.Number++
	c.recent[c.Number%int64(len(c.recent))] = now
	return true
}

// TakenAt returns the moment of a snapshot, if it is recent.
func (c *Cadence) TakenAt(number int64) (Moment, bool) {
	return c.recent[number%int64(len(c.recent))], c.Number-number < int64(len(c.recent))
}
