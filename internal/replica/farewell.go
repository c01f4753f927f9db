package replica

import "github.com/surefoot-go/surefoot/net"

// farewell is a removed entity's events that a viewer has yet to acknowledge.
type farewell struct {
	// source has left its table, and is kept for its events alone.
	source *Source
	unseen uint8
}

// Dismiss is Hide for an entity that no longer exists. Its last events go with its removal.
func (v *Viewer) Dismiss(index int, t *Table) {
	s := &v.slots[index]
	source, seen := t.sources[s.source], s.firstEvents
	if s.hasBaseline {
		seen = uint8(source.row(v.written - int64(s.newer))[laneEvents])
	}
	if s.state == shown && s.audience != CharacterOwner && seen != source.events.count {
		if v.farewells == nil {
			v.farewells = map[int]farewell{}
		}
		v.farewells[index] = farewell{source, min(source.events.count-seen, maxEvents)}
	}
	v.Hide(index)
}

// plainRemoval is the encoding of an entity that is gone, with no events.
var plainRemoval = encoding{length: 1}

// removal returns the entry of an owed slot. It lasts until the encoder's next.
func (v *Viewer) removal(index int, e *Encoder) *encoding {
	f, ok := v.farewells[index]
	if !ok {
		return &plainRemoval
	}
	start := e.begin()
	e.bits.Bool(true)
	e.bits.Bits(uint64(f.source.events.count), 8)
	f.source.events.write(&e.bits, f.source.format, f.unseen, start+maxEntryBits, 0, 1)
	e.single = e.since(start)
	return &e.single
}

func (rc *Receiver) readRemoval(r *net.BitReader, entry *staged) {
	if r.Bool() {
		entry.eventCount = uint8(r.Bits(8))
		rc.readEvents(r, entry)
	}
}
