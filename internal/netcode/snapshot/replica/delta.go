package replica

import (
	"errors"
	"math/bits"
	"slices"

	"github.com/surefoot-go/surefoot/internal/state/schema"
	"github.com/surefoot-go/surefoot/net"
)

// baseline is an entity's two newest rows that a client has acknowledged. A lane that changed
// between them is extrapolated at the same rate, and only the error of that prediction is sent.
type baseline struct {
	newer, older []uint32
	// stretch is the time since newer over the time from older to newer, in 256ths.
	stretch  int64
	audience Audience
}

var errLane = errors.New("an entry changes a lane that its viewer is not sent")

const (
	stretchShift = 8
	maxStretch   = 32 << stretchShift
	// counterBits is the narrowest lane for which "one more" has a short form.
	counterBits = 4
	// An opaque lane has a short form for values below shortOpaque, such as zero.
	shortOpaque = 1 << 13
)

func stretchOf(stamp, newer, older int64) int64 {
	if newer <= older {
		return 0
	}
	return min(max((stamp-newer)<<stretchShift/(newer-older), 0), maxStretch)
}

func (f *Format) moving(b *baseline, lane int) bool {
	return b.newer[lane] != b.older[lane] && f.Codes[lane].Smooth()
}

func (f *Format) expected(b *baseline, lane int) uint32 {
	step := f.Codes[lane].Difference(b.older[lane], b.newer[lane])
	return b.newer[lane] + uint32((step*b.stretch+1<<(stretchShift-1))>>stretchShift)
}

// hasTwin reports whether a lane equals the previous lane in both baseline rows, as a
// body's yaw and its view's often do. One bit then says that they are still equal.
func (f *Format) hasTwin(b *baseline, lane int) bool {
	before := lane - 1 // the first lanes are never smooth
	return b.newer[lane] == b.newer[before] && b.older[lane] == b.older[before] && f.Codes[lane] == f.Codes[before] && f.sent[b.audience].has(before)
}

func missCode(lane *schema.Code) *code {
	if lane.Bits == 16 {
		return angleCode
	}
	return distanceCode
}

// writeDelta writes each lane that was changing in the baseline, and then lists the other lanes that have changed.
func (f *Format) writeDelta(w *net.BitWriter, b *baseline, row []uint32) {
	var surprises [maxLanes / 64]uint64
	sent := f.sent[b.audience]
	for block := range sent {
		for lanes := Differing(row, b.newer, b.older, block) & sent[block]; lanes != 0; lanes &= lanes - 1 {
			if lane := block*64 + bits.TrailingZeros64(lanes); f.moving(b, lane) {
				f.writeMiss(w, b, lane, f.expected(b, lane), row)
			} else if row[lane] != b.newer[lane] {
				surprises[block] |= lanes & -lanes
			}
		}
	}
	next := 0
	for block := range sent {
		for lanes := surprises[block]; lanes != 0; lanes &= lanes - 1 {
			lane := block*64 + bits.TrailingZeros64(lanes)
			w.Bool(true)
			laneCode.write(w, uint64(lane-next))
			f.writeSurprise(w, b, lane, row)
			next = lane + 1
		}
	}
	w.Bool(false)
}

// readDelta applies a delta to row, which must start as a copy of the baseline's newer row.
func (f *Format) readDelta(r *net.BitReader, b *baseline, row []uint32) {
	sent := f.sent[b.audience]
	for block := range sent {
		for lanes := Differing(b.newer, b.older, b.older, block) & sent[block]; lanes != 0; lanes &= lanes - 1 {
			if lane := block*64 + bits.TrailingZeros64(lanes); f.Codes[lane].Smooth() {
				row[lane] = f.readMiss(r, b, lane, f.expected(b, lane), row)
			}
		}
	}
	for lane := 0; r.Bool(); lane++ {
		lane += laneCode.readUpTo(r, len(row)-1-lane)
		if r.Err() != nil || !sent.has(lane) {
			r.Fail(errLane)
			return
		}
		row[lane] = f.readSurprise(r, b, lane, row)
	}
}

func (f *Format) writeMiss(w *net.BitWriter, b *baseline, lane int, expected uint32, row []uint32) {
	if f.hasTwin(b, lane) {
		w.Bool(row[lane] == row[lane-1])
		if row[lane] == row[lane-1] {
			return
		}
	}
	code := &f.Codes[lane]
	missCode(code).writeInt(w, code.Difference(expected, row[lane]))
}

func (f *Format) readMiss(r *net.BitReader, b *baseline, lane int, expected uint32, row []uint32) uint32 {
	if f.hasTwin(b, lane) && r.Bool() {
		return row[lane-1]
	}
	code := &f.Codes[lane]
	return code.Checked(r, expected, missCode(code).readInt(r))
}

func isCounter(code *schema.Code) bool { return code.Bits >= counterBits && !code.Opaque }

func (f *Format) writeSurprise(w *net.BitWriter, b *baseline, lane int, row []uint32) {
	v, old, code := row[lane], b.newer[lane], &f.Codes[lane]
	if code.Smooth() {
		f.writeMiss(w, b, lane, old, row)
		return
	}
	if isCounter(code) {
		w.Bool(v == old+1)
		if v == old+1 {
			return
		}
	}
	if code.Opaque {
		if w.Bool(v < shortOpaque); v < shortOpaque {
			w.Uint(uint64(v))
			return
		}
	}
	code.WriteChange(w, old, v)
}

func (f *Format) readSurprise(r *net.BitReader, b *baseline, lane int, row []uint32) uint32 {
	switch old, code := b.newer[lane], &f.Codes[lane]; {
	case code.Smooth():
		return f.readMiss(r, b, lane, old, row)
	case isCounter(code) && r.Bool():
		return code.Checked(r, old, 1)
	case code.Opaque && r.Bool():
		return uint32(r.Count(shortOpaque - 1))
	default:
		return code.ReadChange(r, old)
	}
}

// WriteRow writes the lanes of a row that an audience is sent, against another row.
func (f *Format) WriteRow(w *net.BitWriter, base, row []uint32, audience Audience) {
	f.writeDelta(w, &baseline{newer: base, older: base, audience: audience}, row)
}

// ReadRow returns a new row that WriteRow wrote.
func (f *Format) ReadRow(r *net.BitReader, base []uint32, audience Audience) []uint32 {
	row := slices.Clone(base)
	f.readDelta(r, &baseline{newer: base, older: base, audience: audience}, row)
	return row
}
