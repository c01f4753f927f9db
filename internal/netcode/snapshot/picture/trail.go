package picture

import (
	"slices"
	"time"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/internal/netcode/snapshot/replica"
	"github.com/surefoot-go/surefoot/internal/sim/world"
	"github.com/surefoot-go/surefoot/internal/state/catalog"
)

// Trail is a character's recent rows, for a viewer that records them itself and is sent no snapshots.
type Trail struct {
	samples []components.ProxySample
	// spare holds rows that are out of use.
	spare [][]uint32
	view  View
}

// Add copies a row in. A row that is no later than the newest row replaces it.
func (t *Trail) Add(row []uint32, stamp time.Duration) {
	if last := len(t.samples) - 1; last >= 0 && stamp <= t.samples[last].Time {
		copy(t.samples[last].Values, row)
		return
	}
	var values []uint32
	if last := len(t.spare) - 1; last >= 0 {
		values, t.spare = t.spare[last], t.spare[:last]
	}
	t.samples = append(t.samples, components.ProxySample{Time: stamp, Values: append(values, row...)})
}

// Clear forgets every row.
func (t *Trail) Clear() { t.drop(len(t.samples)) }

func (t *Trail) drop(oldest int) {
	for _, sample := range t.samples[:oldest] {
		t.spare = append(t.spare, sample.Values[:0])
	}
	t.samples = slices.Delete(t.samples, 0, oldest)
}

// See returns the character as a viewer with these times draws it. The trail must have a row,
// and proxyTime must not go back.
func (t *Trail) See(f *catalog.RowFormat, w *world.World, proxyTime, worldTime time.Duration) Seen {
	for len(t.samples) > 2 && t.samples[1].Time < proxyTime-maxEase {
		t.drop(1)
	}
	span, overdue := t.at(proxyTime)
	t.view = View{Format: f, World: w, History: t, Span: span, ProxyTime: proxyTime, WorldTime: worldTime, Overdue: overdue}
	seen := t.view.See()
	if overdue > 0 {
		t.view.Extrapolate(&seen, f.ModeIn(span.To) == components.Walking, MaxExtrapolation)
	}
	return seen
}

// RowAt implements History.
func (t *Trail) RowAt(at time.Duration) []uint32 { return t.samples[t.newestBy(at)].Values }

// newestBy returns the index of the newest row that is no later than a time, or of the oldest row.
func (t *Trail) newestBy(at time.Duration) int {
	i := len(t.samples) - 1
	for i > 0 && t.samples[i].Time > at {
		i--
	}
	return i
}

// at returns the rows around a time, and how far the time is past the newest row.
func (t *Trail) at(at time.Duration) (span replica.Span, overdue time.Duration) {
	if first := t.samples[0]; len(t.samples) == 1 || at < first.Time {
		return replica.Span{From: first.Values, To: first.Values}, 0
	}
	i := min(t.newestBy(at), len(t.samples)-2)
	from, to := t.samples[i], t.samples[i+1]
	span = replica.Span{From: from.Values, To: to.Values, Start: from.Time, Length: to.Time - from.Time}
	span.Share = min(float64(at-from.Time)/float64(span.Length), 1)
	return span, max(at-to.Time, 0)
}
