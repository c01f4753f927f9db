package replica

import (
	"time"

	"github.com/surefoot-go/surefoot/components"
)

// minSlide is longer than the gaps that a slow owner or a slow tick leaves, at any snapshot rate.
const minSlide = 350 * time.Millisecond

// Span is two rows, and a point in time between them.
type Span struct {
	From, To []uint32
	// Share runs from 0 at From to 1 at To. It is 0 if From and To are the same row.
	Share float64
	// Start is the time at Share 0, and Length is the time from From to To.
	Start, Length time.Duration
	// Early is the share of Length by which To's changes happened before To itself. It
	// is zero unless snapshots between the two rows were lost.
	Early float64
}

// Switched reports whether the fields that are not interpolated have taken To's values.
func (s *Span) Switched() bool { return s.Share >= 1-s.Early }

func between(from, to []uint32, start, end, t time.Duration) Span {
	return Span{From: from, To: to, Share: float64(t-start) / float64(end-start), Start: start, Length: end - start}
}

// TimeAt returns the time at which to sample the entity, for a proxy time. It is
// earlier than the proxy time by the entity's lateness.
func (rp *Replica) TimeAt(proxyTime time.Duration) time.Duration {
	if !rp.everLate {
		return proxyTime
	}
	drawnAt := func(i int) time.Duration { return rp.Samples[i].Time + rp.notes[i].late }
	to := len(rp.Samples)
	for to > 0 && drawnAt(to-1) > proxyTime {
		to--
	}
	if to == 0 || to == len(rp.Samples) {
		return proxyTime - rp.notes[max(to-1, 0)].late
	}
	from := rp.notes[to-1].late
	share := float64(proxyTime-drawnAt(to-1)) / float64(drawnAt(to)-drawnAt(to-1))
	return proxyTime - from - time.Duration(share*float64(rp.notes[to].late-from))
}

// Lateness returns how long after its time the newest sample is drawn.
func (rp *Replica) Lateness() time.Duration { return rp.notes[len(rp.notes)-1].late }

// Resting reports whether the entity had stopped changing by its newest sample.
func (rp *Replica) Resting() bool { return rp.awake(&rp.Samples[len(rp.Samples)-1]) == 0 }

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
	start := t + 1
	if to > 0 {
		start = rp.start(to)
	}
	if t < start {
		held := samples[max(0, to-1)].Values
		return Span{From: held, To: held}, 0
	}
	span.From = samples[to-1].Values
	span.To = samples[to].Values
	span.Start = start
	span.Length = samples[to].Time - start
	span.Share = float64(t-start) / float64(span.Length)
	early := rp.notes[to].early
	if early == noEvents && samples[to].Snapshot > samples[to-1].Snapshot+1 {
		// It is not known in which lost snapshot the changes came, so assume the middle.
		early = (span.Length - rp.interval) / 2
	}
	if early > 0 {
		span.Early = min(float64(early)/float64(span.Length), 1)
	}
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
// during a rest, so the change can begin long after the previous sample.
func (rp *Replica) start(to int) time.Duration {
	start, sample := rp.Samples[to-1].Time, &rp.Samples[to]
	switch awake := rp.awake(sample); {
	case rp.awake(&rp.Samples[to-1]) != 0:
	case awake > 0 && awake < maxAwake:
		start = max(start, sample.Time-time.Duration(awake)*rp.interval)
	case rp.notes[to].late > 0:
		// It woke some time in its last period.
		start = max(start, sample.Time-max(maxAwake*rp.interval, rp.notes[to].late+rp.interval))
	}
	// Interpolating across the whole of an outage would show a path that the entity never took.
	return max(start, sample.Time-max(maxAwake*rp.interval, minSlide)-2*rp.notes[to].late)
}

func (rp *Replica) awake(sample *components.ProxySample) uint32 {
	if rp.Audience == CharacterOwner {
		return 0
	}
	return sample.Values[rp.Audience]
}
