package replica

import (
	"errors"
	"math"

	"github.com/surefoot-go/surefoot/net"
)

var errTooLarge = errors.New("a number in an entry is over its limit")

// code is a variable-length integer code: a class, and then the number's offset in that class. Each
// class begins where the previous class ends. A spare class, if there is one, holds all larger numbers as a uint.
type code struct {
	classBits int
	escape    uint64
	widths    [8]int
	starts    [8]uint64
}

// The widths of these codes were fitted to ordinary play. The doc of package wire lists them.
var (
	// countCode holds numbers up to MaxSlots.
	countCode = newCode(2, 0, 2, 4, 12)
	// laneCode is for the number of unchanged lanes that are skipped.
	laneCode     = newCode(2, 0, 2, 5)
	stampCode    = newCode(2, 0, 1, 6)
	distanceCode = newCode(3, 2, 3, 4, 5, 5, 6, 8)
	// angleCode is for 16-bit lanes, which are mostly angles.
	angleCode = newCode(3, 5, 7, 8, 9, 9, 10, 12)
)

func newCode(classBits int, widths ...int) *code {
	c := &code{classBits: classBits, escape: uint64(len(widths))}
	for class, width := range widths {
		c.widths[class] = width
		c.starts[class+1] = c.starts[class] + 1<<width
	}
	for class := len(widths) + 1; class < len(c.starts); class++ {
		c.starts[class] = math.MaxInt64
	}
	return c
}

func (c *code) write(w *net.BitWriter, v uint64) {
	if v >= c.starts[c.escape&7] {
		w.Bits(c.escape, c.classBits)
		w.Uint(v - c.starts[c.escape&7])
		return
	}
	w.Bits(c.encode(v))
}

// encode returns the bits of a number that does not need the spare class.
func (c *code) encode(v uint64) (bits uint64, n int) {
	// The class is unpredictable, so it is computed without a branch.
	s := &c.starts
	class := (7 - (v-s[1])>>63 - (v-s[2])>>63 - (v-s[3])>>63 - (v-s[4])>>63 - (v-s[5])>>63 - (v-s[6])>>63 - (v-s[7])>>63) & 7
	return (v-s[class])<<(c.classBits&7) | class, c.classBits + c.widths[class]
}

func (c *code) read(r *net.BitReader) uint64 {
	class := r.Bits(c.classBits) & 7
	if class == c.escape {
		return c.starts[class] + r.Uint()
	}
	return c.starts[class] + r.Bits(c.widths[class])
}

// readUpTo fails the reader for a number over limit.
func (c *code) readUpTo(r *net.BitReader, limit int) int {
	v := c.read(r)
	if limit < 0 || v > uint64(limit) {
		r.Fail(errTooLarge)
		return 0
	}
	return int(v)
}

func (c *code) writeInt(w *net.BitWriter, v int64) { c.write(w, uint64(v<<1)^uint64(v>>63)) }

func (c *code) readInt(r *net.BitReader) int64 {
	v := c.read(r)
	return int64(v>>1) ^ -int64(v&1)
}
