package wire

import (
	"github.com/surefoot-go/surefoot/internal/state/schema"
	"github.com/surefoot-go/surefoot/net"
)

// MaxPayload is the largest event, effect or response, packed.
const MaxPayload = 128

// Payload is an event, effect or response of one of a list of types.
type Payload struct {
	Type uint16
	// Number is an event's place among those of its type, or an effect's among all.
	Number uint16
	Data   [MaxPayload]byte
}

var noPayload [MaxPayload]byte

// Write writes the payload, whose Type indexes types.
func (p *Payload) Write(w *net.BitWriter, types []*schema.Layout) {
	w.Uint(uint64(p.Type))
	w.Uint(uint64(p.Number))
	p.WriteFields(w, types)
}

// WriteFields writes its Data alone.
func (p *Payload) WriteFields(w *net.BitWriter, types []*schema.Layout) {
	types[p.Type].Write(w, p.Data[:], noPayload[:])
}

// ReadFields reads what WriteFields wrote.
func (p *Payload) ReadFields(r *net.BitReader, types []*schema.Layout) {
	types[p.Type].Read(r, p.Data[:], noPayload[:])
}

// Read reads what Write wrote.
func (p *Payload) Read(r *net.BitReader, types []*schema.Layout) {
	*p = Payload{Type: uint16(r.Count(len(types) - 1)), Number: uint16(r.Count(1<<16 - 1))}
	if r.Err() == nil {
		p.ReadFields(r, types)
	}
}

// WritePayloads writes a list.
func WritePayloads(w *net.BitWriter, list []Payload, types []*schema.Layout) {
	w.Uint(uint64(len(list)))
	for i := range list {
		list[i].Write(w, types)
	}
}

// ReadPayloads appends a list of at most limit to list.
func ReadPayloads(r *net.BitReader, list []Payload, limit int, types []*schema.Layout) []Payload {
	for n := r.Count(limit); n > 0 && r.Err() == nil; n-- {
		list = append(list, Payload{})
		list[len(list)-1].Read(r, types)
	}
	return list
}
