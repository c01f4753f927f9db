package simlink

import (
	"fmt"
	"time"
)

// maxDelay keeps sums of delays far from overflow.
const maxDelay = time.Hour

// Conditions describe a link, alike in both directions. The zero value is a
// perfect link, on which a packet can be received at once.
type Conditions struct {
	// Every packet takes RTT/2 plus 0 to Jitter, so datagrams reorder.
	RTT, Jitter time.Duration
	// Loss is the chance, 0 to 1, that a packet is lost. A lost message is sent
	// again, which delays it and the messages behind it.
	Loss float64
	// Duplicates is the chance, 0 to 1, that a datagram arrives twice.
	Duplicates float64
}

// Validate returns an error that names a field out of its range.
func (c Conditions) Validate() error {
	switch {
	case c.RTT < 0 || c.RTT > maxDelay:
		return fmt.Errorf("simlink: RTT is %v, want 0 to %v", c.RTT, maxDelay)
	case c.Jitter < 0 || c.Jitter > maxDelay:
		return fmt.Errorf("simlink: Jitter is %v, want 0 to %v", c.Jitter, maxDelay)
	case lacksUnit(c.RTT):
		return fmt.Errorf("simlink: RTT is %v: multiply it by a unit, such as time.Millisecond", c.RTT)
	case lacksUnit(c.Jitter):
		return fmt.Errorf("simlink: Jitter is %v: multiply it by a unit, such as time.Millisecond", c.Jitter)
	case !isChance(c.Loss):
		return fmt.Errorf("simlink: Loss is %v, want 0 to 1", c.Loss)
	case !isChance(c.Duplicates):
		return fmt.Errorf("simlink: Duplicates is %v, want 0 to 1", c.Duplicates)
	}
	return nil
}

// lacksUnit catches RTT: 150, with which a test of a bad link would pass on a perfect one.
func lacksUnit(d time.Duration) bool { return d > 0 && d < time.Microsecond }

func isChance(p float64) bool { return p >= 0 && p <= 1 }
