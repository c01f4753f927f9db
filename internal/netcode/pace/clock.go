package pace

import "time"

const (
	// A clock is judged once in this time.
	judgeEvery = time.Second
	// abuseGain is how much time a clock must gain to be reported. One period counts for at most
	// gainPerPeriod, since a single jump can be the server's own fault: a game loop that dropped some
	// ticks.
	abuseGain     = 300 * time.Millisecond
	gainPerPeriod = 200 * time.Millisecond
	// forgetAfter is how many periods without a gain clear the record.
	forgetAfter = 3
)

// ClientClock detects a client whose clock outruns the server's. It keeps the earliest real time at which
// the client can have made its newest move. For an honest client that time is never in the future, however
// late or bunched its packets are, so neither latency nor a hitch needs excusing.
type ClientClock struct {
	earliest  time.Duration
	nextJudge time.Duration
	gained    time.Duration
	quiet     int
}

// NewClientClock starts to watch a client at a real time.
func NewClientClock(now time.Duration) ClientClock {
	return ClientClock{earliest: now, nextJudge: now + judgeEvery}
}

// Moved adds a move that has arrived, less the drift that is forgiven.
func (c *ClientClock) Moved(d time.Duration) { c.earliest += d - d/leakDivisor }

// Saw notes that the client has read a snapshot that was sent at a real time. Later moves cannot have been
// made before then.
func (c *ClientClock) Saw(sent time.Duration) { c.earliest = max(c.earliest, sent) }

// Abused reports, at most once a second, whether the clock keeps gaining on real time.
func (c *ClientClock) Abused(now time.Duration) bool {
	if now < c.nextJudge {
		return false
	}
	c.nextJudge = now + judgeEvery
	if c.earliest <= now {
		c.quiet++
		if c.quiet >= forgetAfter {
			c.gained = 0
		}
		return false
	}
	c.gained += min(c.earliest-now, gainPerPeriod)
	c.earliest = now
	c.quiet = 0
	if c.gained <= abuseGain {
		return false
	}
	c.gained = 0
	return true
}
