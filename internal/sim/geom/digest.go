package geom

import (
	"math"
	"math/bits"
)

// Digest tells levels apart. It guards against mistakes, not against forgery.
type Digest struct{ state uint64 }

// NewDigest returns the digest of nothing.
func NewDigest() Digest { return Digest{0x243f6a8885a308d3} }

// Word adds 64 bits.
func (d *Digest) Word(w uint64) {
	const odd = 0x9e3779b97f4a7c15
	hi, lo := bits.Mul64(d.state^w, odd)
	d.state = (hi ^ lo) + odd
}

// Float adds a number, with both zeros alike.
func (d *Digest) Float(x float64) {
	if x == 0 {
		x = 0
	}
	d.Word(math.Float64bits(x))
}

// Vec adds a vector.
func (d *Digest) Vec(v Vec) {
	d.Float(v.X)
	d.Float(v.Y)
	d.Float(v.Z)
}

// String adds a text.
func (d *Digest) String(s string) {
	d.Word(uint64(len(s)))
	for i := range len(s) {
		d.Word(uint64(s[i]))
	}
}

// Sum returns the digest of all that was added.
func (d *Digest) Sum() uint64 { return d.state }
