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

// coder writes or reads one chunk's records, each against the one before. Pieces that
// are built together are alike, and so take a few bytes each.
type coder struct {
	slot int
	last Record
}

func (c *coder) write(w *net.BitWriter, r *Record) {
	w.Int(int64(r.Slot - c.slot - 1))
	c.slot = r.Slot
	if w.Bool(r.ID != 0); r.ID == 0 {
		return
	}
	last := &c.last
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
		r.Format.WriteRow(w, c.baseFor(r), r.Row, r.audience())
	}
	*last = *r
}

var errSlot = errors.New("a piece of scenery has no valid slot or id")

func (c *coder) read(in *net.BitReader, r *Record, family *replica.Family) {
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
		r.Row = r.Format.ReadRow(in, c.baseFor(r), r.audience())
	}
	*last = *r
}

// baseFor returns the row that a record's is coded against.
func (c *coder) baseFor(r *Record) []uint32 {
	if c.last.Format == r.Format && c.last.Owned == r.Owned {
		return c.last.Row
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
		for _, v := range m.Velocity {
			writeShort(w, v)
		}
		writeShort(w, m.Spin)
	}
}

func readMotion(r *net.BitReader, m *components.Motion) {
	*m = components.Motion{Since: m.Since + time.Duration(readUnlessZero(r))*wire.Unit, Position: m.Position, Yaw: m.Yaw}
	for axis := range m.Position {
		m.Position[axis] = readExact(r, m.Position[axis])
	}
	m.Yaw = readExact(r, m.Yaw)
	m.Choices = uint8(readUnlessZero(r))
	if r.Bool() {
		m.For = time.Duration(readUnlessZero(r))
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

func writeUnlessZero(w *net.BitWriter, v int64) {
	if w.Bool(v != 0); v != 0 {
		w.Int(v)
	}
}

func readUnlessZero(r *net.BitReader) int64 {
	if r.Bool() {
		return r.Int()
	}
	return 0
}

// writeShort writes a number that a float32 holds.
func writeShort(w *net.BitWriter, v float64) {
	bits := math.Float32bits(float32(v))
	if w.Bool(bits != 0); bits != 0 {
		w.Bits(uint64(bits), 32)
	}
}

func readShort(r *net.BitReader) float64 {
	if r.Bool() {
		return float64(math.Float32frombits(uint32(r.Bits(32))))
	}
	return 0
}

// writeExact writes every bit of a number, in few if it is near a whole number of thousandths.
func writeExact(w *net.BitWriter, v, last float64) {
	bits := math.Float64bits(v)
	if w.Bool(bits != math.Float64bits(last)); bits != math.Float64bits(last) {
		w.Int(thousandths(v) - thousandths(last))
		writeUnlessZero(w, int64(bits-math.Float64bits(float64(thousandths(v))/1000)))
	}
}

func readExact(r *net.BitReader, last float64) float64 {
	if !r.Bool() {
		return last
	}
	near := float64(thousandths(last)+r.Int()) / 1000
	return math.Float64frombits(math.Float64bits(near) + uint64(readUnlessZero(r)))
}

func thousandths(v float64) int64 { return int64(math.Round(float64(v * 1000))) }
