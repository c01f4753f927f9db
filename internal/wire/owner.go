package wire

import (
	"github.com/surefoot-go/surefoot/internal/schema"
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
}

// Control gives a client a character, or takes it away with an Entity of zero.
type Control struct {
	// Epoch tells the packets about this character from those about the last.
	Epoch  uint8
	Entity uint32
	State  []byte
	// Events are as in a Correction, or those since the character was handed over.
	Events []Payload
	// FinalEvents are those of the character that the client had before.
	FinalEvents FinalEvents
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
		types.State.Write(w, p.State, types.Spawn)
		WritePayloads(w, p.Events, types.Events)
	}
	p.FinalEvents.write(w, types)
}

// Read reads the rest of a packet. State must already have its length.
func (p *Control) Read(r *net.BitReader, types *Types) error {
	p.Epoch, p.Entity = uint8(r.Bits(8)), uint32(r.Bits(32))
	if p.Entity != 0 {
		types.State.Read(r, p.State, types.Spawn)
		p.Events = ReadPayloads(r, p.Events[:0], MaxEvents, types.Events)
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
	State  []byte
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
	types.State.Write(w, p.State, types.Spawn)
	WritePayloads(w, p.Events, types.Events)
	WritePayloads(w, p.Responses, types.Responses)
}

// Read reads the rest of a packet. State must already have its length.
func (p *Correction) Read(r *net.BitReader, types *Types) error {
	p.Epoch = uint8(r.Bits(8))
	p.Number = uint16(r.Bits(16))
	p.Move = int64(r.Bits(MoveBits))
	p.Cause = Cause(r.Bits(causeBits))
	types.State.Read(r, p.State, types.Spawn)
	p.Events = ReadPayloads(r, p.Events[:0], MaxEvents, types.Events)
	p.Responses = ReadPayloads(r, p.Responses[:0], len(types.Responses), types.Responses)
	return r.End()
}

// Announcement lists the acknowledged effects that an owner has yet to take up.
type Announcement struct {
	Epoch   uint8
	Effects []Payload
}

// Write writes a whole packet.
func (p *Announcement) Write(w *net.BitWriter, types *Types) {
	Begin(w, KindAnnouncement)
	w.Bits(uint64(p.Epoch), 8)
	WritePayloads(w, p.Effects, types.Effects)
}

// Read reads the rest of a packet.
func (p *Announcement) Read(r *net.BitReader, types *Types) error {
	p.Epoch = uint8(r.Bits(8))
	p.Effects = ReadPayloads(r, p.Effects[:0], MaxEffects, types.Effects)
	return r.End()
}
