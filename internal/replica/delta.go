package replica

import (
	"slices"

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

func (f *Format) writeDelta(w *net.BitWriter, audience Audience, b *baseline, row []uint32) {
	surprises, newer, older := false, b.newer[:len(row)], b.older[:len(row)]
	for _, lane := range f.lanes[audience] {
		switch {
		case row[lane] == newer[lane] && newer[lane] == older[lane]:
		case f.moving(b, lane):
			w.Int(f.Codes[lane].Difference(f.expected(b, lane), row[lane]))
		case row[lane] != newer[lane]:
			surprises = true
		}
	}
	w.Bool(surprises)
	if !surprises {
		return
	}
	surprise := func(lane int) bool { return row[lane] != b.newer[lane] && !f.moving(b, lane) }
	for _, group := range f.groups[audience] {
		changed := slices.ContainsFunc(group, surprise)
		w.Bool(changed)
		for i := 0; changed && i < len(group); i++ {
			if lane := group[i]; !f.moving(b, lane) {
				w.Bool(surprise(lane))
				if surprise(lane) {
					f.Codes[lane].WriteChange(w, b.newer[lane], row[lane])
				}
			}
		}
	}
}

func (f *Format) readDelta(r *net.BitReader, audience Audience, b *baseline, row []uint32) {
	copy(row, b.newer)
	for _, lane := range f.lanes[audience] {
		if f.moving(b, lane) {
			row[lane] = f.Codes[lane].Checked(r, f.expected(b, lane), r.Int())
		}
	}
	if !r.Bool() {
		return
	}
	for _, group := range f.groups[audience] {
		changed := r.Bool()
		for i := 0; changed && i < len(group); i++ {
			if lane := group[i]; !f.moving(b, lane) && r.Bool() {
				row[lane] = f.Codes[lane].ReadChange(r, b.newer[lane])
			}
		}
	}
}
