package replica

import (
	"math/bits"
	"time"

	"github.com/surefoot-go/surefoot/components"
)

// An entity's lateness is its extra interpolation delay: how long after the proxy time a client
// draws it. The server chooses the lateness and sends it in each entry, so the server knows exactly what
// was drawn. Lateness changes gradually, along a ramp, so the entity never jumps.

const (
	// lateSteps is how many steps of lateness make a snapshot interval.
	lateSteps = 16
	// A ramp takes about rampFor snapshots, at up to steepest steps in each. During a ramp, an
	// entity's drawn speed is off by 6% for a change of one rung, and by a third at most.
	rampFor  = 16
	steepest = 4
)

var maxLateness = latenessOf(len(periods) - 1)

// latenessOf returns the lateness, in steps, that covers a rung's period.
func latenessOf(rung int) int { return (periods[rung] - 1) * lateSteps }

func lateTime(steps int, interval time.Duration) time.Duration {
	return time.Duration(steps) * interval / lateSteps
}

type ramp struct {
	// since has the low bits of the snapshot in which the ramp began, at the lateness from.
	since       uint32
	from        int16
	rung, slope uint8
}

// ramps are a slot's last few ramps, newest first. They reach back as far as a shot can be rewound.
type ramps [3]ramp

func (r *ramp) at(snapshot int64) int {
	way := int(min(uint32(snapshot)-r.since, 1<<16)) * int(r.slope)
	return min(max(latenessOf(int(r.rung)), int(r.from)-way), int(r.from)+way)
}

// latenessAt returns the lateness of a slot's entry in a recent snapshot.
func (v *Viewer) latenessAt(index int, snapshot int64) int {
	if index >= len(v.turns.ramps) {
		return 0
	}
	all := &v.turns.ramps[index]
	for i := range all {
		if r := &all[i]; int32(uint32(snapshot)-r.since) >= 0 {
			return r.at(snapshot)
		}
	}
	return int(all[len(all)-1].from)
}

func (v *Viewer) rampsOf(index int) *ramps {
	t := &v.turns
	for len(t.ramps) <= index {
		t.ramps = append(t.ramps, ramps{})
	}
	return &t.ramps[index]
}

// startRamp begins to move a slot to a rung. With hurry, lateness grows twice as fast.
func (v *Viewer) startRamp(index, rung int, hurry bool) {
	s, all, now := &v.slots[index], v.rampsOf(index), v.table.snapshot
	from := all[0].at(now)
	way := latenessOf(rung) - from
	slope := min((max(way, -way)+rampFor-1)/rampFor, steepest)
	if hurry && way > 0 {
		slope *= 2
	}
	copy(all[1:], all[:])
	all[0] = ramp{since: uint32(now), from: int16(from), rung: uint8(rung), slope: uint8(slope)}
	s.rung = uint8(rung)
	s.ramping = true
	s.steadyIn = s.visited
	v.unwatch(index)
}

// jumpTo puts a slot on a rung as if it had always been there.
func (v *Viewer) jumpTo(index, rung int) {
	s := &v.slots[index]
	s.rung = uint8(rung)
	s.ramping = false
	if rung > 0 {
		v.unwatch(index)
	}
	if rung > 0 || index < len(v.turns.ramps) {
		settled := ramp{since: uint32(v.table.snapshot), from: int16(latenessOf(rung)), rung: uint8(rung)}
		*v.rampsOf(index) = ramps{settled, settled, settled}
	}
}

// turnOf returns the lateness of a slot's entry in this snapshot, and the period until
// its next entry. A period grows only as fast as the lateness that covers it.
func (v *Viewer) turnOf(index int) (lateness, period int) {
	s := &v.slots[index]
	rung := int(s.rung)
	lateness = latenessOf(rung)
	if s.ramping {
		now := v.turns.ramps[index][0].at(v.table.snapshot)
		s.ramping = now != lateness
		lateness = now
		for latenessOf(rung) > lateness {
			rung--
		}
	}
	if lateness > 0 {
		v.turns.lateUntil = v.table.snapshot + int64(v.table.depth)
	}
	return lateness, periods[rung]
}

// MayDrawLate reports whether the client has been sent anything at a reduced rate, in the snapshots that a shot can go back to.
func (v *Viewer) MayDrawLate() bool { return v.written < v.turns.lateUntil }

// Drawn fills a replica with the client's samples of a character that is sent at a reduced
// rate, so that the server can tell exactly what was drawn. It reports false if the client draws
// the character with no extra delay, or not at all. The replica borrows the source's rows.
func (v *Viewer) Drawn(source *Source, rp *Replica) bool {
	if !v.MayDrawLate() {
		return false
	}
	at, ok := v.unwatched[source.Index]
	index := int(at)
	if !ok || v.table.sources[source.Index] != source || index >= len(v.turns.ramps) || v.slots[index].state != shown {
		return false
	}
	*rp = Replica{format: source.format, interval: v.table.interval, Samples: rp.Samples[:0], notes: rp.notes[:0]}
	s := &v.slots[index]
	for had := s.sent | s.held; had != 0; {
		oldest := uint64(1) << (bits.Len64(had) - 1)
		had &^= oldest
		snapshot := v.snapshotOf(s, oldest)
		if snapshot <= source.newest-int64(v.table.depth) {
			continue
		}
		stamp := source.stampsOf(snapshot).sent[Public]
		sample := components.ProxySample{Snapshot: snapshot, Time: time.Duration(stamp) * stampUnit, Values: source.row(snapshot)}
		if last := len(rp.Samples) - 1; s.sent&oldest == 0 && last >= 0 && rp.Samples[last].Time == sample.Time {
			continue // it only stands in for the last
		}
		n := note{early: noEvents, late: lateTime(v.latenessAt(index, snapshot), rp.interval)}
		if len(rp.Samples) > 0 {
			n.early = source.earlyBy(rp.Newest(), sample.Values, stamp)
		}
		rp.Samples = append(rp.Samples, sample)
		rp.notes = append(rp.notes, n)
		rp.everLate = rp.everLate || n.late > 0
	}
	return rp.everLate
}

// earlyBy returns how long before a row's stamp the first event after an earlier row happened, or noEvents.
func (s *Source) earlyBy(before, row []uint32, stamp int64) time.Duration {
	count := uint8(row[laneEvents])
	oldest, newest := s.events.places(eventRun{upTo: count, count: count - uint8(before[laneEvents])})
	if oldest < newest {
		return noEvents
	}
	interval := s.table.interval
	return time.Duration(eventAge(s.events.back(uint8(oldest)), stamp, int64(interval/stampUnit))) * interval
}
