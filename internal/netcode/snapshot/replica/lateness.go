package replica

import "time"

// An entity's lateness is how long after the proxy time a viewer draws it. The
// server decides it, and tells the client in each entry, so that it knows just
// what was drawn. It changes along a ramp, so the entity never jumps.

const (
	// lateSteps is how many steps of lateness make a snapshot interval.
	lateSteps = 16
	// A ramp takes about rampFor snapshots, at up to steepest steps in each. That
	// changes an entity's speed by 6% for one rung, and by a third at most.
	rampFor  = 16
	steepest = 4
)

var maxLateness = latenessOf(len(periods) - 1)

// latenessOf returns the steps that cover a rung's period.
func latenessOf(rung int) int { return (periods[rung] - 1) * lateSteps }

func lateTime(steps int, interval time.Duration) time.Duration {
	return time.Duration(steps) * interval / lateSteps
}

type ramp struct {
	// since has the low bits of the snapshot in which it was at from.
	since       uint32
	from        int16
	rung, slope uint8
}

// ramps are a slot's last few, newest first. They reach back as far as a shot can.
type ramps [3]ramp

func (r *ramp) at(snapshot int64) int {
	way := int(min(uint32(snapshot)-r.since, 1<<16)) * int(r.slope)
	return min(max(latenessOf(int(r.rung)), int(r.from)-way), int(r.from)+way)
}

// latenessAt returns that of a slot's entry in a recent snapshot.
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

// startRamp sends a slot towards a rung. In a hurry it grows late twice as fast.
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

// turnOf returns the lateness of a slot's entry in this snapshot, and the period
// after it. A period grows only as fast as the lateness that covers it.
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
	return lateness, periods[rung]
}
