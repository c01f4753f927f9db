package schema

import (
	"errors"

	"github.com/surefoot-go/surefoot/net"
)

var errOutOfRange = errors.New("a value is out of its range")

// narrow is the width up to which a whole value is no longer than a difference.
const narrow = 8

// Code says how a lane travels. Its values run from 0 to Max-Min.
type Code struct {
	Min, Max int64
	Bits     int
	// Opaque values gain nothing from being sent as differences.
	Opaque bool
}

// Unsigned is the code for any number of so many bits.
func Unsigned(bits int) Code { return Code{Max: 1<<bits - 1, Bits: bits} }

// Difference returns the shortest way from old to v, round the lane's width.
func (c *Code) Difference(old, v uint32) int64 {
	shift := 32 - c.Bits
	return int64(int32((v-old)<<shift) >> shift)
}

// WriteChange sends a value that is known to differ from old.
func (c *Code) WriteChange(w *net.BitWriter, old, v uint32) {
	switch {
	case c.Bits == 1:
	case !c.Smooth():
		w.Bits(uint64(v), c.Bits)
	default:
		w.Int(c.Difference(old, v))
	}
}

// ReadChange reads what WriteChange sent, and checks its range.
func (c *Code) ReadChange(r *net.BitReader, old uint32) uint32 {
	switch {
	case c.Bits == 1:
		return old ^ 1
	case !c.Smooth():
		return c.Checked(r, old, int64(r.Bits(c.Bits))-int64(old))
	}
	return c.Checked(r, old, r.Int())
}

// Checked adds a difference to old, and fails the reader if that leaves the range.
func (c *Code) Checked(r *net.BitReader, old uint32, difference int64) uint32 {
	v := (int64(old) + difference) & (1<<c.Bits - 1)
	if v > c.Max-c.Min {
		r.Fail(errOutOfRange)
		return old
	}
	return uint32(v)
}

// Smooth reports whether the lane travels as a difference.
func (c *Code) Smooth() bool { return c.Bits > narrow && !c.Opaque }

// WorstBits returns the most that a change can take.
func (c *Code) WorstBits() int {
	if !c.Smooth() {
		return c.Bits
	}
	var w net.BitWriter
	w.Uint(1<<c.Bits - 1)
	return w.Len()
}
