package replica

import (
	"errors"
	"math/bits"
	"slices"

	"github.com/surefoot-go/surefoot/internal/state/schema"
	"github.com/surefoot-go/surefoot/net"
)

// baseline is what a viewer is known to hold of an entity: its two newest
// acknowledged rows. A lane that changed between them is expected to go on
// at that rate, and only the miss is sent.
type baseline struct {
	newer, older []uint32
	// pace is the time since newer over the time from older to newer, in 256ths.
	pace     int64
	audience Audience
}

var errLane = errors.New("an entry changes a lane that its viewer is not sent")

const (
	paceShift = 8
	maxPace   = 32 << paceShift
	// counterBits is the narrowest lane for which "one more" has a short form.
	counterBits = 4
)

func paceOf(stamp, newer, older int64) int64 {
	if newer <= older {
		return 0
	}
	return min(max((stamp-newer)<<paceShift/(newer-older), 0), maxPace)
}

func (f *Format) moving(b *baseline, lane int) bool {
	return b.newer[lane] != b.older[lane] && f.Codes[lane].Smooth()
}

func (f *Format) expected(b *baseline, lane int) uint32 {
	step := f.Codes[lane].Difference(b.older[lane], b.newer[lane])
	return b.newer[lane] + uint32((step*b.pace+1<<(paceShift-1))>>paceShift)
}

// hasTwin reports whether a lane and the one before it have been alike, as a
// body's yaw and its view's are. One bit then says that they still are.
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

// writeDelta writes each lane that was moving, and then a list of the others that have changed.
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

// readDelta changes a row that is a copy of the baseline's newer.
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
	code.WriteChange(w, old, v)
}

func (f *Format) readSurprise(r *net.BitReader, b *baseline, lane int, row []uint32) uint32 {
	switch old, code := b.newer[lane], &f.Codes[lane]; {
	case code.Smooth():
		return f.readMiss(r, b, lane, old, row)
	case isCounter(code) && r.Bool():
		return code.Checked(r, old, 1)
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
