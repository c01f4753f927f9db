package replica

import (
	"github.com/surefoot-go/surefoot/internal/schema"
	"github.com/surefoot-go/surefoot/net"
)

// baseline is what a viewer is known to hold of an entity: its two newest
// acknowledged rows. A lane that changed between them is expected to go on
// at that rate, and only the miss is sent.
type baseline struct {
	newer, older []uint32
	// pace is the time since newer over the time from older to newer, in 256ths.
	pace int64
}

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

// twin returns the lane before lanes[i] if the two have been alike, as a body's
// yaw and its view's are. One bit then says that they still are.
func (f *Format) twin(b *baseline, lanes []int, i int) (int, bool) {
	lane, before := lanes[i], lanes[max(i-1, 0)]
	return before, b.newer[lane] == b.newer[before] && b.older[lane] == b.older[before] && i > 0 && f.Codes[lane] == f.Codes[before]
}

func missCode(lane *schema.Code) *code {
	if lane.Bits == 16 {
		return angleCode
	}
	return distanceCode
}

// writeDelta writes each lane that was moving, and then a list of the others that have changed.
func (f *Format) writeDelta(w *net.BitWriter, audience Audience, b *baseline, row []uint32) {
	lanes, newer, older := f.lanes[audience], b.newer[:len(row)], b.older[:len(row)]
	firstSurprise, lastSurprise := len(lanes), -1
	for i, lane := range lanes {
		switch {
		case (row[lane]^newer[lane])|(newer[lane]^older[lane]) == 0:
		case f.moving(b, lane):
			f.writeMiss(w, b, lanes, i, f.expected(b, lane), row)
		case row[lane] != newer[lane]:
			firstSurprise = min(firstSurprise, i)
			lastSurprise = i
		}
	}
	next := 0
	for i := firstSurprise; i <= lastSurprise; i++ {
		if lane := lanes[i]; row[lane] != newer[lane] && !f.moving(b, lane) {
			w.Bool(true)
			laneCode.write(w, uint64(i-next))
			f.writeSurprise(w, b, lanes, i, row)
			next = i + 1
		}
	}
	w.Bool(false)
}

// readDelta changes a row that is a copy of the baseline's newer.
func (f *Format) readDelta(r *net.BitReader, audience Audience, b *baseline, row []uint32) {
	lanes := f.lanes[audience]
	for i, lane := range lanes {
		if f.moving(b, lane) {
			row[lane] = f.readMiss(r, b, lanes, i, f.expected(b, lane), row)
		}
	}
	for i := 0; r.Bool(); i++ {
		i += laneCode.readUpTo(r, len(lanes)-1-i)
		if r.Err() == nil {
			row[lanes[i]] = f.readSurprise(r, b, lanes, i, row)
		}
	}
}

func (f *Format) writeMiss(w *net.BitWriter, b *baseline, lanes []int, i int, expected uint32, row []uint32) {
	v, lane := row[lanes[i]], &f.Codes[lanes[i]]
	if twin, ok := f.twin(b, lanes, i); ok {
		w.Bool(v == row[twin])
		if v == row[twin] {
			return
		}
	}
	missCode(lane).writeInt(w, lane.Difference(expected, v))
}

func (f *Format) readMiss(r *net.BitReader, b *baseline, lanes []int, i int, expected uint32, row []uint32) uint32 {
	if twin, ok := f.twin(b, lanes, i); ok && r.Bool() {
		return row[twin]
	}
	lane := &f.Codes[lanes[i]]
	return lane.Checked(r, expected, missCode(lane).readInt(r))
}

func isCounter(lane *schema.Code) bool { return lane.Bits >= counterBits && !lane.Opaque }

func (f *Format) writeSurprise(w *net.BitWriter, b *baseline, lanes []int, i int, row []uint32) {
	v, old, lane := row[lanes[i]], b.newer[lanes[i]], &f.Codes[lanes[i]]
	if lane.Smooth() {
		f.writeMiss(w, b, lanes, i, old, row)
		return
	}
	if isCounter(lane) {
		w.Bool(v == old+1)
		if v == old+1 {
			return
		}
	}
	lane.WriteChange(w, old, v)
}

func (f *Format) readSurprise(r *net.BitReader, b *baseline, lanes []int, i int, row []uint32) uint32 {
	switch old, lane := b.newer[lanes[i]], &f.Codes[lanes[i]]; {
	case lane.Smooth():
		return f.readMiss(r, b, lanes, i, old, row)
	case isCounter(lane) && r.Bool():
		return lane.Checked(r, old, 1)
	default:
		return lane.ReadChange(r, old)
	}
}
