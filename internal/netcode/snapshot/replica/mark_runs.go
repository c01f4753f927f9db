package replica

import (
	"cmp"
	"slices"

	"github.com/surefoot-go/surefoot/net"
)

// runBits ends a run of marks. A run is never split between datagrams.
const runBits = 8 * 200

// markRuns is one snapshot's marks, encoded in runs that each decode alone.
type markRuns struct {
	bits net.BitWriter
	// ends are the bit positions at which the runs end.
	ends []int
}

// writeMarks encodes the marks whose rows the client will have once this snapshot
// arrives. It shrinks the viewer's Coverage to leave out the others.
func (v *Viewer) writeMarks(runs *markRuns, marks []Mark) {
	w := &runs.bits
	w.Reset()
	runs.ends = runs.ends[:0]
	slices.SortFunc(marks, func(a, b Mark) int { return cmp.Compare(a.slot, b.slot) })
	anySent := false
	for i := range marks {
		m := &marks[i]
		m.Sent = m.slot >= 0 && v.slots[m.slot].audience != CharacterOwner && (v.slots[m.slot].sent|v.slots[m.slot].held)&1 != 0
		if anySent = anySent || m.Sent; !m.Sent {
			v.Coverage.Exclude(m.Distance)
		}
	}
	if !anySent && v.Coverage.radius == 0 {
		return
	}
	for coverage := v.Coverage; len(marks) > 0 || len(runs.ends) == 0; coverage = (Coverage{}) {
		w.Bool(true)
		coverage.write(w)
		marks = writeRun(w, marks)
		runs.ends = append(runs.ends, w.Len())
	}
}

// writeRun writes marks up to the length of a run, and returns the rest.
func writeRun(w *net.BitWriter, marks []Mark) []Mark {
	for next, end := 0, w.Len()+runBits; len(marks) > 0 && w.Len() < end; marks = marks[1:] {
		if m := &marks[0]; m.Sent {
			w.Bool(true)
			countCode.write(w, uint64(m.slot-next))
			m.Pace.write(w)
			next = m.slot + 1
		}
	}
	w.Bool(false)
	return marks
}

// readMarks reads the runs at the end of a datagram.
func (rc *Receiver) readMarks(r *net.BitReader) {
	rc.stagedMarks, rc.stagedCoverage = rc.stagedMarks[:0], Coverage{}
	for r.Bool() {
		rc.stagedCoverage.read(r)
		for slot := 0; r.Bool(); slot++ {
			slot += countCode.readUpTo(r, MaxSlots)
			mark := Marked{slot: slot}
			mark.Pace.read(r)
			if len(rc.stagedMarks) == MaxMarks {
				r.Fail(errTooLarge)
				return
			}
			rc.stagedMarks = append(rc.stagedMarks, mark)
		}
	}
}

// write spends one bit on a character at rest, and few on the numbers that are usually zero.
func (p *Pace) write(w *net.BitWriter) {
	if w.Bool(*p != Pace{}); *p == (Pace{}) {
		return
	}
	distanceCode.writeInt(w, int64(p.Velocity[0]))
	distanceCode.writeInt(w, int64(p.Velocity[2]))
	for _, v := range [...]int32{p.Velocity[1], p.StopsIn, int32(p.Head)} {
		if w.Bool(v != 0); v != 0 {
			distanceCode.writeInt(w, int64(v))
		}
	}
	if w.Bool(p.InWorld); p.InWorld {
		for _, v := range p.Position {
			w.Int(int64(v))
		}
		w.Bits(uint64(p.Yaw), 16)
		w.Int(p.Later)
	}
}

func (p *Pace) read(r *net.BitReader) {
	if !r.Bool() {
		return
	}
	unlessZero := func() int32 {
		if r.Bool() {
			return int32(distanceCode.readInt(r))
		}
		return 0
	}
	p.Velocity[0] = int32(distanceCode.readInt(r))
	p.Velocity[2] = int32(distanceCode.readInt(r))
	p.Velocity[1] = unlessZero()
	p.StopsIn = unlessZero()
	p.Head = uint32(unlessZero())
	if p.InWorld = r.Bool(); p.InWorld {
		for axis := range p.Position {
			p.Position[axis] = int32(r.Int())
		}
		p.Yaw = uint16(r.Bits(16))
		p.Later = r.Int()
	}
}
