package replica

import (
	"math"
	"slices"
	"time"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/internal/netcode/wire"
)

// maxSamples is more than any baseline or delay reaches back.
const maxSamples = 2 * maxDepth

// Replica is an entity's recent rows on a client.
type Replica struct {
	ID       uint32
	Audience Audience
	Samples  []components.ProxySample
	// Latest is the snapshot of its newest sample.
	Latest int64
	// Since is the time of its first sample.
	Since time.Duration
	// Gone says that the server removed or hid the entity, at server time GoneAt.
	Gone   bool
	GoneAt time.Duration

	format   *Format
	interval time.Duration
	// notes has one note for each sample. everLate says that some sample has had a lateness.
	notes      []note
	everLate   bool
	oldestUsed int64
	shown      time.Duration
	events     []timedEvent
	seenEvents uint8
	// missed says that the replica lacks some earlier events, and has yet to queue a Gap.
	missed bool
}

type note struct {
	// early is how long before the sample its first event happened, or noEvents.
	early time.Duration
	// late is how long after its time the sample is drawn.
	late time.Duration
}

const noEvents = -1

// Gap is the Type of an event that stands for earlier events which the client was never sent.
const Gap = math.MaxUint16

type timedEvent struct {
	at time.Duration
	wire.Payload
}

// sampleBy returns the newest sample that is no newer than a snapshot, or nil.
func (rp *Replica) sampleBy(snapshot int64) *components.ProxySample {
	if rp == nil {
		return nil
	}
	for i := len(rp.Samples) - 1; i >= 0; i-- {
		if rp.Samples[i].Snapshot <= snapshot {
			return &rp.Samples[i]
		}
	}
	return nil
}

// add copies a sample in. It reuses the memory of the oldest sample, if neither
// a baseline nor interpolation still needs that sample.
func (rp *Replica) add(sample components.ProxySample, late time.Duration, events []wire.Payload) {
	var spare []uint32
	if s := rp.Samples; len(s) == maxSamples || rp.oldestIsSpent() {
		spare = s[0].Values[:0]
		rp.Samples = s[:copy(s, s[1:])]
		rp.notes = rp.notes[:copy(rp.notes, rp.notes[1:])]
	}
	sample.Values = append(spare, sample.Values...)
	rp.notes = append(rp.notes, note{early: rp.hear(events, uint8(sample.Values[laneEvents]), sample.Time), late: late})
	rp.Samples = append(rp.Samples, sample)
	rp.Latest = sample.Snapshot
	rp.everLate = rp.everLate || late > 0
}

// widenTo converts the replica to a format. It reports false if the format does not extend the replica's own.
func (rp *Replica) widenTo(f *Format) bool {
	if f == rp.format {
		return true
	}
	if !f.Extends(rp.format) {
		return false
	}
	for i := range rp.Samples {
		rp.Samples[i].Values = f.widen(rp.Samples[i].Values)
	}
	rp.format = f
	return true
}

func (rp *Replica) oldestIsSpent() bool {
	s, f := rp.Samples, rp.format
	if len(s) <= 2 || s[1].Snapshot > rp.oldestUsed || s[2].Time > rp.shown {
		return false
	}
	kept := s[0].Values[f.keptLane] != s[1].Values[f.keptLane] && s[1].Time > rp.shown-KeepFor
	return !kept && rp.Before(rp.Before(len(s)-1)) > 0
}

// hear queues the events that are new, of those that brought the event count to count at
// the time reached. It returns how long before that time the first new event happened.
func (rp *Replica) hear(events []wire.Payload, count uint8, reached time.Duration) (early time.Duration) {
	unseen := min(int(count-rp.seenEvents), len(events))
	rp.missed = rp.missed || unseen < int(count-rp.seenEvents) || len(rp.events)+unseen > 2*maxEvents
	early = noEvents
	for _, event := range events[len(events)-unseen:] {
		age := time.Duration(event.Number) * rp.interval
		early = max(early, age)
		if len(rp.events) < 2*maxEvents {
			rp.events = append(rp.events, timedEvent{reached - age, event})
		}
	}
	rp.seenEvents = count
	return early
}

// markGap queues a Gap behind the newest sample's events, if any events have been missed.
func (rp *Replica) markGap() {
	if rp.missed && len(rp.events) <= 2*maxEvents && rp.format.Kind != Thing && rp.Audience != CharacterOwner {
		rp.missed = false
		rp.events = append(rp.events, timedEvent{rp.Samples[len(rp.Samples)-1].Time, wire.Payload{Type: Gap}})
	}
}

// Resume is for a replica that the client has not been following, because it owned the character for a moment.
func (rp *Replica) Resume() {
	rp.missed = true
	rp.markGap()
}

// Follow gives a new replica the samples of an earlier replica of its entity, so that drawing goes on without a gap.
func (rp *Replica) Follow(old *Replica) {
	if rp.Audience == CharacterOwner || old.Audience == CharacterOwner || !rp.format.Extends(old.format) {
		return
	}
	var samples []components.ProxySample
	var notes []note
	for i := max(0, len(old.Samples)-maxDepth); i < len(old.Samples) && old.Samples[i].Time < rp.Since; i++ {
		sample := old.Samples[i]
		sample.Values = rp.format.widen(slices.Clone(sample.Values))
		samples = append(samples, sample)
		notes = append(notes, note{late: old.notes[i].late})
	}
	rp.Samples = append(samples, rp.Samples...)
	rp.notes = append(notes, rp.notes...)
	rp.everLate = rp.everLate || old.everLate
	rp.events = slices.Concat(old.events, rp.events) // the old replica may yet be sent its last events
}

// Borrow empties the replica, to be filled by Lend with rows that it does not own.
func (rp *Replica) Borrow(interval time.Duration) {
	*rp = Replica{interval: interval, Samples: rp.Samples[:0], notes: rp.notes[:0]}
}

// Lend adds a sample to a replica that borrows its rows, unless it repeats the last sample.
func (rp *Replica) Lend(sample components.ProxySample) {
	if last := len(rp.Samples) - 1; last < 0 || rp.Samples[last].Time != sample.Time {
		rp.Samples = append(rp.Samples, sample)
		rp.notes = append(rp.notes, note{early: noEvents})
	}
}

// Format returns the format of all its rows.
func (rp *Replica) Format() *Format { return rp.format }

// Newest returns the last row to arrive.
func (rp *Replica) Newest() []uint32 { return rp.Samples[len(rp.Samples)-1].Values }

// Before returns the index of the last sample that is older than sample i, or -1.
// A snapshot that finds no new move repeats the last sample, time and all.
func (rp *Replica) Before(i int) int {
	for j := i - 1; j >= 0; j-- {
		if rp.Samples[j].Time < rp.Samples[i].Time {
			return j
		}
	}
	return -1
}

// NextEvent takes the oldest event that is due by time t, or returns nil. It lasts until the next sample.
func (rp *Replica) NextEvent(t time.Duration) *wire.Payload {
	if len(rp.events) == 0 || rp.events[0].at > t {
		return nil
	}
	// The event moves just past the end of the slice, so that its memory is reused.
	taken := rp.events[0]
	left := copy(rp.events, rp.events[1:])
	rp.events[left] = taken
	event := &rp.events[left].Payload
	rp.events = rp.events[:left]
	return event
}

// EventCount counts the entity's events up to its newest sample, and wraps.
func (rp *Replica) EventCount() uint8 { return uint8(rp.Newest()[laneEvents]) }
