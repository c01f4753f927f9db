package replica

import (
	"math"
	"sort"

	"github.com/surefoot-go/surefoot/exact"
)

// When a budget is too small for every moving entity, entities take turns. Each is on a rung,
// which gives it a fixed send interval, and is drawn late enough to cover that interval.

// periods are the send intervals, by rung, in snapshots.
var periods = [...]int{1, 2, 3, 4, 6, 8, 12, 16, 24}

const (
	// A level is a sixteenth of a doubling of distance. Level 0 never takes turns.
	levels        = 256
	levelsPerRung = 4
	// An entity keeps its rung until it is slackLevels past the rung's edge.
	slackLevels = 2
	// noCutoff is the cutoff of a viewer that has room for all.
	noCutoff = levels

	// planEvery is how many snapshots a plan lasts, unless it overflows.
	planEvery = 8
	// A plan aims at aimedLoad of the budget, and is kept while its load is between leastLoad and mostLoad.
	aimedLoad = 0.85
	leastLoad = 0.72
	mostLoad  = 0.92
	// firstCost is an estimate of an entry's bits, used until some entries have been sent.
	firstCost = 80
	// movingWithin is how many snapshots after a change an entity is still likely to be sent.
	movingWithin = 4
)

// turns is one viewer's plan of send intervals.
type turns struct {
	// cutoff is the last level that is sent in every snapshot.
	cutoff int
	// planned is the snapshot of the last plan. overflowed says that a snapshot since then has not fitted.
	planned    int64
	overflowed bool
	// late counts the slots that were above the first rung at that plan, or have been since.
	late int
	// cost is the mean size of an entry, and load is the size of all the last snapshot's entries, in bits.
	cost float64
	load int
	// lateUntil is the first snapshot by which every entry with a lateness is forgotten.
	lateUntil int64
	// ramps are by slot, up to the last slot that has ever been late.
	ramps []ramps
}

// topRung returns the highest rung whose baselines a source still keeps.
func (t *Table) topRung() int {
	return sort.SearchInts(periods[:], t.depth*3/8+1) - 1
}

// levelOf returns a slot's level, which grows with distance. Doubling the priority takes two rungs off it.
func (v *Viewer) levelOf(index int) uint8 {
	s := &v.slots[index]
	if s.audience != Public || v.stillPinned(s) {
		return 0
	}
	// Within about this many metres, all distances count the same.
	const atHand = 2
	apart := v.table.Positions[s.source].Sub(v.Viewpoint)
	squared := exact.Dot(apart, apart)
	if math.IsNaN(squared) {
		squared = 0
	}
	// The top bits of a float are its logarithm, near enough.
	const one = 127 << 3
	log := int(math.Float32bits(float32(squared+atHand*atHand)/v.priorities[index])>>20) - one
	return uint8(min(max(log+levels/4, 1), levels-1))
}

func (v *Viewer) isMoving(s *slot) bool { return v.table.quiet(s.source, s.audience) < movingWithin }

func rungAt(level, cutoff, top int) int {
	return min(max(level-cutoff+levelsPerRung-1, 0)/levelsPerRung, top)
}

// planIfDue fits the send intervals to a budget of so many bits a snapshot. It does
// nothing while there is room for every update.
func (v *Viewer) planIfDue(budget int) {
	t := &v.turns
	since := v.table.snapshot - t.planned
	pressed := t.late > 0 || t.cutoff != noCutoff || float64(t.load) > float64(mostLoad*float64(budget)) || len(v.newcomers.queue) > budget/firstCost
	if t.overflowed && since >= 2 || pressed && since >= planEvery {
		v.plan(float64(budget))
	}
}

func (v *Viewer) plan(budget float64) {
	t, top := &v.turns, v.table.topRung()
	var moving [levels]int32
	for index := range v.slots {
		if s := &v.slots[index]; s.state == shown || s.state == queued {
			s.level = v.levelOf(index)
			if v.isMoving(s) {
				moving[s.level]++
			}
		}
	}
	if len(v.newcomers.queue) > int(budget)/firstCost {
		budget = float64(budget * (1 - newcomerShare))
	}
	t.cutoff = t.chooseCutoff(&moving, budget, top)
	t.late = 0
	for index := range v.slots {
		if s := &v.slots[index]; s.state == shown && (s.rung > 0 || int(s.level) > t.cutoff) {
			v.replan(index, top)
		}
	}
	t.planned = v.table.snapshot
	t.overflowed = false
}

// chooseCutoff returns the highest cutoff that leaves the load within the budget. It keeps the last cutoff if that is close enough.
func (t *turns) chooseCutoff(moving *[levels]int32, budget float64, top int) int {
	loadAt := func(cutoff int) float64 {
		updates := 0.0
		for level, count := range moving {
			if count > 0 {
				updates += float64(count) / float64(periods[rungAt(level, cutoff, top)])
			}
		}
		return float64(updates*t.cost) / budget
	}
	if loadAt(noCutoff) <= aimedLoad {
		return noCutoff
	}
	if load := loadAt(t.cutoff); load >= leastLoad && load <= mostLoad {
		return t.cutoff
	}
	// Even when nothing would fit, the nearest keep their rate: they matter most.
	nearest := 0
	for crowd := int32(0); nearest < levels-1 && float64(float64(crowd+moving[nearest+1])*t.cost) < budget/4; nearest++ {
		crowd += moving[nearest+1]
	}
	return nearest + sort.Search(levels-nearest, func(i int) bool { return loadAt(nearest+i+1) > aimedLoad })
}

// replan moves a slot to the rung of its level, unless the level is still near the slot's present rung.
func (v *Viewer) replan(index, top int) {
	s, t := &v.slots[index], &v.turns
	level, rung := int(s.level), int(s.rung)
	if rungAt(level-slackLevels, t.cutoff, top) > rung || rungAt(level+slackLevels, t.cutoff, top) < rung {
		v.startRamp(index, rungAt(level, t.cutoff, top), t.overflowed)
	}
	if s.rung > 0 {
		t.late++
	}
}

// firstTurn puts a slot on its rung with no ramp. It is for an entity that is new or
// has been at rest, since a jump in its lateness cannot be seen.
func (v *Viewer) firstTurn(index int) {
	s, t := &v.slots[index], &v.turns
	s.level = v.levelOf(index)
	v.jumpTo(index, rungAt(int(s.level), t.cutoff, v.table.topRung()))
	if s.rung > 0 {
		t.late++
	}
}

// nextTurn returns the next snapshot in which a slot is due. The phase depends on the source,
// so viewers share baselines, and a viewer's entities are spread over a period.
func nextTurn(snapshot int64, source int32, period int) int64 {
	if period == 1 {
		return snapshot + 1
	}
	return snapshot + int64(period) - (snapshot+int64(source))%int64(period)
}
