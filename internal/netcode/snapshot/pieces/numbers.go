package pieces

import (
	"math"
	"math/bits"

	"github.com/surefoot-go/surefoot/net"
)

func writeUnlessZero(w *net.BitWriter, v int64) {
	if w.Bool(v != 0); v != 0 {
		w.Int(v)
	}
}

func readUnlessZero(r *net.BitReader) int64 {
	if r.Bool() {
		return r.Int()
	}
	return 0
}

// writeShort writes a number that a float32 holds.
func writeShort(w *net.BitWriter, v float64) {
	raw := math.Float32bits(float32(v))
	if w.Bool(raw != 0); raw != 0 {
		w.Bits(uint64(raw), 32)
	}
}

func readShort(r *net.BitReader) float64 {
	if r.Bool() {
		return float64(math.Float32frombits(uint32(r.Bits(32))))
	}
	return 0
}

// writeExact writes every bit of a number, in few if it is near a whole number of thousandths.
func writeExact(w *net.BitWriter, v, last float64) {
	raw := math.Float64bits(v)
	if w.Bool(raw != math.Float64bits(last)); raw == math.Float64bits(last) {
		return
	}
	writeWide(w, thousandths(v)-thousandths(last))
	rest := int64(raw - math.Float64bits(float64(thousandths(v))/1000))
	if w.Bool(rest != 0); rest != 0 {
		writeWide(w, rest)
	}
}

func readExact(r *net.BitReader, last float64) float64 {
	if !r.Bool() {
		return last
	}
	raw := math.Float64bits(float64(thousandths(last)+readWide(r)) / 1000)
	if r.Bool() {
		raw += uint64(readWide(r))
	}
	return math.Float64frombits(raw)
}

// A wide number has its length in lengthBits, and then all but its top bit. The greatest length stands for 64 raw bits.
const (
	lengthBits = 6
	rawLength  = 1<<lengthBits - 1
)

// writeWide is for a number that is as likely to be long as short.
func writeWide(w *net.BitWriter, v int64) {
	zigzag := uint64(v<<1) ^ uint64(v>>63)
	length := min(bits.Len64(zigzag), rawLength)
	if w.Bits(uint64(length), lengthBits); length == rawLength {
		w.Bits(zigzag, 64)
	} else {
		w.Bits(zigzag, max(length-1, 0))
	}
}

func readWide(r *net.BitReader) int64 {
	var zigzag uint64
	if length := int(r.Bits(lengthBits)); length == rawLength {
		zigzag = r.Bits(64)
	} else if length > 0 {
		zigzag = 1<<(length-1) | r.Bits(length-1)
	}
	return int64(zigzag>>1) ^ -int64(zigzag&1)
}

func thousandths(v float64) int64 { return int64(math.Round(float64(v * 1000))) }
