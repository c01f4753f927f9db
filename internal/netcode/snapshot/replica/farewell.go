package replica

import "github.com/surefoot-go/surefoot/net"

// farewell is a removed entity's events that a viewer has yet to acknowledge.
type farewell struct {
	// source has left its table, and is kept for its events alone.
	source *Source
	unseen uint8
}

// dismiss is Hide for an entity that no longer exists. Its last events go with its removal.
func (v *Viewer) dismiss(index int) {
	s := &v.slots[index]
	source, seen := v.table.sources[s.source], s.firstEvents
	if s.held != 0 {
		seen = source.events.countBy(v.snapshotOf(s, s.held))
	}
	if s.state == shown && s.audience != CharacterOwner && seen != source.events.count {
		if v.farewells == nil {
			v.farewells = map[int]farewell{}
		}
		v.farewells[index] = farewell{source, source.events.count - seen}
	}
	v.Hide(index)
}

// removal returns the body of an owed slot's entry.
func (v *Viewer) removal(index int, e *Encoder) encoding {
	f, ok := v.farewells[index]
	if !ok {
		return encoding{length: 1}
	}
	start, log := e.begin(), &f.source.events
	e.long.Bool(true)
	e.long.Bits(uint64(log.count), 8)
	log.write(&e.long, f.source.format.family.Events, eventRun{upTo: log.count, count: f.unseen}, start+maxEntryBits, 0, 1)
	return e.since(start)
}

func (rc *Receiver) readRemoval(r *net.BitReader, entry *staged) {
	if r.Bool() {
		entry.eventCount = uint8(r.Bits(8))
		rc.readEvents(r, entry)
	}
}
