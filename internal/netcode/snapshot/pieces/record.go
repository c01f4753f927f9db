package pieces

import (
	"errors"
	"math"
	"time"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/internal/netcode/snapshot/replica"
	"github.com/surefoot-go/surefoot/internal/netcode/wire"
	"github.com/surefoot-go/surefoot/internal/sim/world"
	"github.com/surefoot-go/surefoot/net"
)

// Record is what one slot holds. With an ID of zero, that is nothing.
type Record struct {
	Slot int
	ID   components.NetID
	components.Scenery
	Extras
}

// Extras are the game's own replicated components on a piece.
type Extras struct {
	// Format is nil for a piece that has none.
	Format *replica.Format
	Row    []uint32
	// Owned says that the piece's components.Owner is the client which is sent the record.
	Owned bool
}

func (x *Extras) audience() replica.Audience {
	if x.Owned {
		return replica.Owner
	}
	return replica.Public
}

// Each record of a chunk is coded against the last that had a piece. Pieces that are built
// or steered together are alike, and so take a few bytes each.

// writeSlot begins a record, after the record of another slot.
func writeSlot(w *net.BitWriter, slot, after int, hasPiece bool) {
	w.Int(int64(slot - after - 1))
	w.Bool(hasPiece)
}

// writePiece writes the rest of a record that has a piece.
func writePiece(w *net.BitWriter, r, last *Record) {
	writeUnlessZero(w, int64(r.ID)-int64(last.ID)-int64(r.Slot-last.Slot))
	if w.Bool(r.Form != last.Form); r.Form != last.Form {
		writeForm(w, &r.Form, &last.Form)
	}
	writeMotion(w, &r.Motion, &last.Motion)
	if r.Form.Loose != 0 {
		writeHold(w, &r.Motion)
	}
	writeUnlessZero(w, int64(int8(r.Places-last.Places)))
	w.Bool(r.Owned)
	if w.Bool(r.Format != nil); r.Format != nil {
		r.Format.WriteName(w)
		r.Format.WriteRow(w, baseFor(r, last), r.Row, r.audience())
	}
}

// decoder reads one chunk's records.
type decoder struct {
	slot int
	last Record
}

var errSlot = errors.New("a piece of scenery has no valid slot or id")

func (c *decoder) read(in *net.BitReader, r *Record, family *replica.Family) {
	slot := int64(c.slot) + 1 + in.Int()
	if slot < 0 || slot >= world.MaxSlots {
		in.Fail(errSlot)
		return
	}
	c.slot = int(slot)
	*r = Record{Slot: c.slot, Scenery: components.Scenery{Number: world.NumberOf(c.slot)}}
	if !in.Bool() {
		return
	}
	last := &c.last
	if r.ID = components.NetID(int64(last.ID) + int64(r.Slot-last.Slot) + readUnlessZero(in)); r.ID == 0 {
		in.Fail(errSlot)
	}
	if r.Form = last.Form; in.Bool() {
		readForm(in, &r.Form)
	}
	r.Motion = last.Motion
	readMotion(in, &r.Motion)
	if r.Form.Loose != 0 {
		readHold(in, &r.Motion)
	}
	r.Places = last.Places + uint8(readUnlessZero(in))
	r.Owned = in.Bool()
	if in.Bool() {
		if r.Format = family.ReadName(in); r.Format.Kind != replica.Thing {
			in.Fail(errSlot)
		}
		r.Row = r.Format.ReadRow(in, baseFor(r, last), r.audience())
	}
	*last = *r
}

// baseFor returns the row that a record's is coded against.
func baseFor(r, last *Record) []uint32 {
	if last.Format == r.Format && last.Owned == r.Owned {
		return last.Row
	}
	return r.Format.Zero
}

func writeForm(w *net.BitWriter, f, last *components.Form) {
	for _, flag := range [...]bool{f.Solid, f.Water, f.OneWay} {
		w.Bool(flag)
	}
	for _, v := range [...]uint16{uint16(f.Shape), f.Mesh, f.Material, f.Tag, uint16(f.Loose)} {
		writeUnlessZero(w, int64(v))
	}
	for axis := range f.Size {
		writeExact(w, f.Size[axis], last.Size[axis])
	}
	for _, v := range f.Data {
		writeShort(w, float64(v))
	}
}

func readForm(r *net.BitReader, f *components.Form) {
	f.Solid, f.Water, f.OneWay = r.Bool(), r.Bool(), r.Bool()
	f.Shape = components.Shape(readUnlessZero(r))
	f.Mesh, f.Material, f.Tag = uint16(readUnlessZero(r)), uint16(readUnlessZero(r)), uint16(readUnlessZero(r))
	f.Loose = uint8(readUnlessZero(r))
	for axis := range f.Size {
		f.Size[axis] = readExact(r, f.Size[axis])
	}
	for i := range f.Data {
		f.Data[i] = float32(readShort(r))
	}
}

func writeMotion(w *net.BitWriter, m, last *components.Motion) {
	writeUnlessZero(w, int64((m.Since-last.Since)/wire.Unit))
	for axis := range m.Position {
		writeExact(w, m.Position[axis], last.Position[axis])
	}
	writeExact(w, m.Yaw, last.Yaw)
	writeUnlessZero(w, int64(m.Choices))
	moves := (*world.Motion)(m).Moves() || m.For != 0
	if w.Bool(moves); moves {
		writeUnlessZero(w, int64(m.For))
		alike := paceOf(m) == paceOf(last)
		if w.Bool(alike); !alike {
			for _, v := range m.Velocity {
				writeShort(w, v)
			}
			writeShort(w, m.Spin)
		}
	}
}

// paceOf returns the bits of a motion's velocity and spin.
func paceOf(m *components.Motion) (pace [4]uint64) {
	for i, v := range [...]float64{m.Velocity[0], m.Velocity[1], m.Velocity[2], m.Spin} {
		pace[i] = math.Float64bits(v)
	}
	return pace
}

func readMotion(r *net.BitReader, m *components.Motion) {
	velocity, spin := m.Velocity, m.Spin
	*m = components.Motion{Since: m.Since + time.Duration(readUnlessZero(r))*wire.Unit, Position: m.Position, Yaw: m.Yaw}
	for axis := range m.Position {
		m.Position[axis] = readExact(r, m.Position[axis])
	}
	m.Yaw = readExact(r, m.Yaw)
	m.Choices = uint8(readUnlessZero(r))
	if r.Bool() {
		m.For = time.Duration(readUnlessZero(r))
		if r.Bool() {
			m.Velocity, m.Spin = velocity, spin
			return
		}
		for axis := range m.Velocity {
			m.Velocity[axis] = readShort(r)
		}
		m.Spin = readShort(r)
	}
}

func writeHold(w *net.BitWriter, m *components.Motion) {
	writeUnlessZero(w, int64(m.Holder))
	for axis := 0; axis < len(m.Grip) && m.Holder != 0; axis++ {
		writeExact(w, m.Grip[axis], 0)
	}
}

func readHold(r *net.BitReader, m *components.Motion) {
	m.Holder = components.NetID(readUnlessZero(r))
	for axis := 0; axis < len(m.Grip) && m.Holder != 0; axis++ {
		m.Grip[axis] = readExact(r, 0)
	}
}
