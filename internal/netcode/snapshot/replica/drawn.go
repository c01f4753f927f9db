package replica

import (
	"math/bits"
	"time"

	"github.com/surefoot-go/surefoot/components"
)

// Drawn fills a replica with the samples that the client has of a character that
// takes turns, so that the server can tell just what was drawn. It reports false
// if the client draws the character on time, or not at all. The replica borrows
// the source's rows.
func (v *Viewer) Drawn(source *Source, rp *Replica) bool {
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

// earlyBy returns how long before a row's stamp the first event since an earlier row happened, or noEvents.
func (s *Source) earlyBy(before, row []uint32, stamp int64) time.Duration {
	count := uint8(row[laneEvents])
	oldest, newest := s.events.places(eventRun{upTo: count, count: count - uint8(before[laneEvents])})
	if oldest < newest {
		return noEvents
	}
	interval := s.table.interval
	return time.Duration(eventAge(s.events.back(uint8(oldest)), stamp, int64(interval/stampUnit))) * interval
}
