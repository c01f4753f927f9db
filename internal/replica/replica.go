package replica

import (
	"slices"
	"time"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/internal/wire"
)

// maxSamples is more than any baseline or delay reaches back.
const maxSamples = 2 * maxDepth

// minSlide is longer than the gaps that a slow owner or a slow tick leaves, at any snapshot rate.
const minSlide = 350 * time.Millisecond

// Replica is an entity's recent rows on a client.
type Replica struct {
	ID       uint32
	Audience Audience
	Samples  []components.ProxySample
	// Since is the time of its first sample.
	Since time.Duration
	// Gone says that the server took the entity away, at server time GoneAt.
	Gone   bool
	GoneAt time.Duration

	format   *Format
	interval time.Duration
	// early has, for each sample, how long before it its first event happened, or noEvents.
	early      []time.Duration
	oldestUsed int64
	shown      time.Duration
	events     []timedEvent
	seenEvents uint8
}

const noEvents = -1

type timedEvent struct {
	at time.Duration
	wire.Payload
}

// Span is two rows and a place between them.
type Span struct {
	From, To []uint32
	// Share runs from 0 at From to 1 at To. It is 0 where they are one row.
	Share float64
	// Length is the time from one to the other.
	Length time.Duration
	// Early is the share of that by which To's changes came before To itself. It
	// is zero unless snapshots between the two were lost.
	Early float64
}

// Switched reports whether what is not blended has taken To's value.
func (s *Span) Switched() bool { return s.Share >= 1-s.Early }

func between(from, to []uint32, start, end, t time.Duration) Span {
	return Span{From: from, To: to, Share: float64(t-start) / float64(end-start), Length: end - start}
}

func (rp *Replica) sample(snapshot int64) *components.ProxySample {
	if rp == nil {
		return nil
	}
	for i := len(rp.Samples) - 1; i >= 0; i-- {
		if rp.Samples[i].Snapshot == snapshot {
			return &rp.Samples[i]
		}
	}
	return nil
}

// add copies a sample in, reusing the memory of one that neither the server
// nor the picture needs any more.
func (rp *Replica) add(sample components.ProxySample, oldestUsed int64, events []wire.Payload) {
	rp.oldestUsed = max(rp.oldestUsed, oldestUsed)
	var spare []uint32
	if s := rp.Samples; len(s) == maxSamples || rp.oldestIsSpent() {
		spare, rp.Samples = s[0].Values[:0], s[:copy(s, s[1:])]
		rp.early = rp.early[:copy(rp.early, rp.early[1:])]
	}
	sample.Values = append(spare, sample.Values...)
	rp.early = append(rp.early, rp.hear(events, uint8(sample.Values[laneEvents]), sample.Time))
	rp.Samples = append(rp.Samples, sample)
}

func (rp *Replica) oldestIsSpent() bool {
	s, f := rp.Samples, rp.format
	if len(s) <= 2 || s[0].Snapshot >= rp.oldestUsed || s[2].Time > rp.shown {
		return false
	}
	kept := s[0].Values[f.keptLane] != s[1].Values[f.keptLane] && s[1].Time > rp.shown-KeepFor
	return !kept && rp.Before(rp.Before(len(s)-1)) > 0
}

// hear keeps what is new of the events that lead up to a count, which was
// reached at a time. It returns how long before that the first of them happened.
func (rp *Replica) hear(events []wire.Payload, count uint8, reached time.Duration) (early time.Duration) {
	unseen := min(int(count-rp.seenEvents), len(events))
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

// Follow lets a new replica go on from where an earlier one of its entity is shown.
func (rp *Replica) Follow(old *Replica) {
	if rp.Audience == CharacterOwner || old.Audience == CharacterOwner || rp.format != old.format {
		return
	}
	earlier := slices.Clone(old.Samples[max(0, len(old.Samples)-maxDepth):])
	earlier = slices.DeleteFunc(earlier, func(s components.ProxySample) bool { return s.Time >= rp.Since })
	rp.early = append(make([]time.Duration, len(earlier)), rp.early...)
	rp.Samples, rp.events = append(earlier, rp.Samples...), append(old.events, rp.events...)
}

// Kind returns the number of its format.
func (rp *Replica) Kind() int { return rp.format.Kind }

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

// At returns the rows around time t. Past the newest row of an entity that was
// still moving, it returns the last two with a Share of 1, and how far past.
func (rp *Replica) At(t time.Duration) (span Span, overdue time.Duration) {
	rp.shown = t
	samples := rp.Samples
	to := len(samples)
	for to > 0 && samples[to-1].Time > t {
		to--
	}
	if to == len(samples) {
		last := &samples[to-1]
		if from := rp.Before(to - 1); from >= 0 && rp.awake(last) > 0 {
			return Span{From: samples[from].Values, To: last.Values, Share: 1, Length: last.Time - rp.start(from+1)}, t - last.Time
		}
		return Span{From: last.Values, To: last.Values}, 0
	}
	if to == 0 || t < rp.start(to) {
		held := samples[max(0, to-1)].Values
		return Span{From: held, To: held}, 0
	}
	span = between(samples[to-1].Values, samples[to].Values, rp.start(to), samples[to].Time, t)
	early := rp.early[to]
	if early == noEvents && samples[to].Snapshot > samples[to-1].Snapshot+1 {
		// Nothing says in which of the lost snapshots the changes came, so take the middle.
		early = (span.Length - rp.interval) / 2
	}
	span.Early = min(max(float64(early)/float64(span.Length), 0), 1)
	return span, 0
}

// RowAt returns the newest row that is no newer than t, or nil.
func (rp *Replica) RowAt(t time.Duration) []uint32 {
	for i := len(rp.Samples) - 1; i >= 0; i-- {
		if rp.Samples[i].Time <= t {
			return rp.Samples[i].Values
		}
	}
	return nil
}

// start returns when the change that ends in a sample began. Nothing is sent
// during a rest, so that can be long after the sample before it.
func (rp *Replica) start(to int) time.Duration {
	start, sample := rp.Samples[to-1].Time, &rp.Samples[to]
	if awake := rp.awake(sample); awake > 0 && awake < maxAwake && rp.awake(&rp.Samples[to-1]) == 0 {
		start = max(start, sample.Time-time.Duration(awake)*rp.interval)
	}
	// After an outage, sliding in over all of it would show a path never taken.
	return max(start, sample.Time-max(maxAwake*rp.interval, minSlide))
}

func (rp *Replica) awake(sample *components.ProxySample) uint32 {
	if rp.Audience == CharacterOwner {
		return 0
	}
	return sample.Values[rp.Audience]
}

// NextEvent takes the oldest event that is due by time t, or returns nil. It lasts until the next sample.
func (rp *Replica) NextEvent(t time.Duration) *wire.Payload {
	if len(rp.events) == 0 || rp.events[0].at > t {
		return nil
	}
	// It goes just past the end, so that the memory is used again.
	taken := rp.events[0]
	left := copy(rp.events, rp.events[1:])
	rp.events[left] = taken
	event := &rp.events[left].Payload
	rp.events = rp.events[:left]
	return event
}
