package wire

import (
	"errors"
	"math/bits"
	"slices"

	"github.com/surefoot-go/surefoot/internal/state/schema"
	"github.com/surefoot-go/surefoot/net"
)

// The lists that the server keeps for an owner are bounded.
const (
	MaxEvents  = 128
	MaxEffects = 32
)

// Types is what both ends know of the plugins, once the handshake has compared them.
type Types struct {
	// State describes all predicted components, packed end to end.
	State *schema.Layout
	// Spawn is the state that every other is coded against.
	Spawn                      []byte
	Events, Effects, Responses []*schema.Layout
	// Kinds has these for each kind of character. They differ in State and Spawn.
	Kinds []*Types
}

// IndexBits returns the width of an index into a list of a length, such as the kinds or the event types. It is zero for a list of one.
func IndexBits(length int) int { return bits.Len(uint(max(length, 1) - 1)) }

var errCharacterKind = errors.New("there is no such kind of character")

// ReadKind reads the number of a kind among so many.
func ReadKind(r *net.BitReader, kinds int) int {
	kind := int(r.Bits(IndexBits(kinds)))
	if kind > 0 && kind >= kinds {
		r.Fail(errCharacterKind)
		return 0
	}
	return kind
}

func (t *Types) ofKind(kind int) *Types {
	if len(t.Kinds) == 0 {
		return t
	}
	return t.Kinds[kind]
}

func (t *Types) writeState(w *net.BitWriter, kind int, state []byte) {
	w.Bits(uint64(kind), IndexBits(len(t.Kinds)))
	t.ofKind(kind).State.Write(w, state, t.ofKind(kind).Spawn)
}

// readState reads into the memory of state, if that is enough.
func (t *Types) readState(r *net.BitReader, state []byte) (int, []byte) {
	kind := ReadKind(r, len(t.Kinds))
	own := t.ofKind(kind)
	state = slices.Grow(state[:0], len(own.Spawn))[:len(own.Spawn)]
	own.State.Read(r, state, own.Spawn)
	return kind, state
}

// Control gives a client a character, or takes it away with an Entity of zero.
type Control struct {
	// Epoch tells the packets about this character from those about the last.
	Epoch  uint8
	Entity uint32
	// Kind is the character's, and says what State holds.
	Kind  int
	State []byte
	// Events are as in a Correction, or those since the character was handed over.
	Events []Payload
	// Recent are from before the hand-over, for a client that was watching the character.
	Recent RecentEvents
	// FinalEvents are those of the character that the client had before.
	FinalEvents FinalEvents
}

// RecentEvents are the last of the events that a character's viewers are sent.
type RecentEvents struct {
	// Count counts all such events so far, and wraps.
	Count  uint8
	Events []Payload
}

// FinalEvents is how a character's events stood when it was taken from its owner.
type FinalEvents struct {
	// Counts are by type, and empty if there is nothing to tell.
	Counts []uint16
	// Events are as in a Correction.
	Events []Payload
}

func (p *FinalEvents) write(w *net.BitWriter, types *Types) {
	if w.Bool(len(p.Counts) > 0); len(p.Counts) > 0 {
		for _, count := range p.Counts {
			w.Uint(uint64(count))
		}
		WritePayloads(w, p.Events, types.Events)
	}
}

func (p *FinalEvents) read(r *net.BitReader, types *Types) {
	p.Counts, p.Events = p.Counts[:0], p.Events[:0]
	if r.Bool() {
		for range types.Events {
			p.Counts = append(p.Counts, uint16(r.Count(1<<16-1)))
		}
		p.Events = ReadPayloads(r, p.Events, MaxEvents, types.Events)
	}
}

// Write writes a whole packet.
func (p *Control) Write(w *net.BitWriter, types *Types) {
	Begin(w, KindControl)
	w.Bits(uint64(p.Epoch), 8)
	w.Bits(uint64(p.Entity), 32)
	if p.Entity != 0 {
		types.writeState(w, p.Kind, p.State)
		WritePayloads(w, p.Events, types.Events)
		w.Bits(uint64(p.Recent.Count), 8)
		WritePayloads(w, p.Recent.Events, types.Events)
	}
	p.FinalEvents.write(w, types)
}

// Read reads the rest of a packet.
func (p *Control) Read(r *net.BitReader, types *Types) error {
	p.Epoch, p.Entity = uint8(r.Bits(8)), uint32(r.Bits(32))
	if p.Entity != 0 {
		p.Kind, p.State = types.readState(r, p.State)
		p.Events = ReadPayloads(r, p.Events[:0], MaxEvents, types.Events)
		p.Recent.Count = uint8(r.Bits(8))
		p.Recent.Events = ReadPayloads(r, p.Recent.Events[:0], MaxEvents, types.Events)
	}
	p.FinalEvents.read(r, types)
	return r.End()
}

// Correction is the server's exact state after one of the owner's moves.
type Correction struct {
	Epoch  uint8
	Number uint16
	Move   int64 // low MoveBits
	Cause  Cause
	// Kind is the character's, and says what State holds.
	Kind  int
	State []byte
	// Events are all that the server has seen since the two last agreed.
	Events    []Payload
	Responses []Payload
}

// Write writes a whole packet.
func (p *Correction) Write(w *net.BitWriter, types *Types) {
	Begin(w, KindCorrection)
	w.Bits(uint64(p.Epoch), 8)
	w.Bits(uint64(p.Number), 16)
	w.Bits(uint64(p.Move), MoveBits)
	w.Bits(uint64(p.Cause)&(1<<causeBits-1), causeBits)
	types.writeState(w, p.Kind, p.State)
	WritePayloads(w, p.Events, types.Events)
	WritePayloads(w, p.Responses, types.Responses)
}

// Read reads the rest of a packet.
func (p *Correction) Read(r *net.BitReader, types *Types) error {
	p.Epoch = uint8(r.Bits(8))
	p.Number = uint16(r.Bits(16))
	p.Move = int64(r.Bits(MoveBits))
	p.Cause = Cause(r.Bits(causeBits))
	p.Kind, p.State = types.readState(r, p.State)
	p.Events = ReadPayloads(r, p.Events[:0], MaxEvents, types.Events)
	p.Responses = ReadPayloads(r, p.Responses[:0], len(types.Responses), types.Responses)
	return r.End()
}

// Announcement lists the acknowledged effects that an owner has yet to take up.
type Announcement struct {
	Epoch uint8
	// Continues says that older effects wait too, and are in another datagram.
	Continues bool
	Effects   []Payload
}

// Write writes a whole packet.
func (p *Announcement) Write(w *net.BitWriter, types *Types) {
	Begin(w, KindAnnouncement)
	w.Bits(uint64(p.Epoch), 8)
	w.Bool(p.Continues)
	WritePayloads(w, p.Effects, types.Effects)
}

// Read reads the rest of a packet.
func (p *Announcement) Read(r *net.BitReader, types *Types) error {
	p.Epoch = uint8(r.Bits(8))
	p.Continues = r.Bool()
	p.Effects = ReadPayloads(r, p.Effects[:0], MaxEffects, types.Effects)
	return r.End()
}
