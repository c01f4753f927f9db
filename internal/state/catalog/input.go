package catalog

import (
	"fmt"
	"reflect"
	"unsafe"

	arche "github.com/mlange-42/arche/ecs"

	"github.com/surefoot-go/surefoot/internal/state/schema"
	"github.com/surefoot-go/surefoot/net"
)

const maxCodecBits = 512

// Input is one type of input.
type Input struct {
	Layout    *schema.Layout
	Component arche.ID
	// Index is its place among a character's inputs.
	Index int
	// MayCombine is the plugin's CombineWhen. It may be nil.
	MayCombine func(first, next unsafe.Pointer) bool

	size int
	// first and end are its place among a move's lanes.
	first, end int
	lanes      []schema.Lane
	// presses are the offsets of the fields tagged press.
	presses []int
	codec   *codec
}

// codec is a plugin's own encoding of its input.
type codec struct {
	bits  int
	write func(*net.BitWriter, unsafe.Pointer)
	read  func(*net.BitReader, unsafe.Pointer)
}

// CodecScratch is the memory that one goroutine needs to run codecs.
type CodecScratch struct {
	writer net.BitWriter
	reader net.BitReader
}

// newInput describes a T. It is usable even with an error.
func newInput(w *arche.World, t reflect.Type) (*Input, error) {
	layout, err := schema.Of(t)
	return &Input{Layout: layout, size: int(layout.Type.Size()), Component: arche.TypeID(w, t)}, err
}

func (t *Input) goType() reflect.Type { return t.Layout.Type }

// SetMayCombine sets the input's MayCombine.
func SetMayCombine[T any](t *Input, may func(first, next *T) bool) {
	t.MayCombine = func(first, next unsafe.Pointer) bool { return may((*T)(first), (*T)(next)) }
}

// SetCodec has the input travel in a plugin's own encoding.
func SetCodec[T any](t *Input, bits int, write func(*net.BitWriter, *T), read func(*net.BitReader, *T)) {
	t.codec = &codec{
		bits:  bits,
		write: func(w *net.BitWriter, p unsafe.Pointer) { write(w, (*T)(p)) },
		read:  func(r *net.BitReader, p unsafe.Pointer) { read(r, (*T)(p)) },
	}
}

// HasCodec reports whether Decode can fail.
func (t *Input) HasCodec() bool { return t.codec != nil }

// quantize chooses the input's lanes, once it is known whether it has a codec.
func (t *Input) quantize() error {
	if t.codec != nil && (t.codec.bits < 1 || t.codec.bits > maxCodecBits) {
		return fmt.Errorf("the codec of %s takes %d bits, want 1 to %d", t.Layout.Name, t.codec.bits, maxCodecBits)
	}
	for i := range t.Layout.Fields {
		field := &t.Layout.Fields[i]
		if field.Press {
			t.presses = append(t.presses, field.Offset)
		}
		if t.codec != nil {
			continue
		}
		if field.IsFloat() && !field.Angle && !field.HasMax {
			return fmt.Errorf("%s.%s is a float input with no range: tag it `net:\"min=0,max=1\"` or `net:\"angle\"`", t.Layout.Name, field.Path)
		}
		lanes, err := schema.Lanes(field)
		if err != nil {
			return fmt.Errorf("%s.%s: %w", t.Layout.Name, field.Path, err)
		}
		t.lanes = append(t.lanes, lanes...)
	}
	return nil
}

// ClearPresses clears the presses of the value at p, and reports whether any was set.
func (t *Input) ClearPresses(p unsafe.Pointer) (pressed bool) {
	for _, offset := range t.presses {
		press := (*bool)(unsafe.Add(p, offset))
		pressed = pressed || *press
		*press = false
	}
	return pressed
}

// AddPresses sets the presses of the value at p that are set in another.
func (t *Input) AddPresses(p, other unsafe.Pointer) {
	for _, offset := range t.presses {
		press := (*bool)(unsafe.Add(p, offset))
		*press = *press || *(*bool)(unsafe.Add(other, offset))
	}
}

// In returns the input's lanes of a move.
func (t *Input) In(move []uint32) []uint32 { return move[t.first:t.end] }

// Encode quantizes the value at p into its lanes of a move.
func (t *Input) Encode(move []uint32, p unsafe.Pointer, scratch *CodecScratch) {
	move = t.In(move)
	if t.codec == nil {
		for i := range t.lanes {
			move[i] = t.lanes[i].Get(p)
		}
		return
	}
	w, r := &scratch.writer, &scratch.reader
	w.Reset()
	t.codec.write(w, p)
	w.Truncate(t.codec.bits)
	r.Reset(w.Data())
	for i := range move {
		move[i] = uint32(r.Bits(min(32, r.Len())))
	}
}

// Decode sets the value at p from its lanes of a move. Where a plugin's codec
// refuses them, the value is zero.
func (t *Input) Decode(p unsafe.Pointer, move []uint32, scratch *CodecScratch) error {
	move = t.In(move)
	if t.codec == nil {
		for i := range t.lanes {
			t.lanes[i].Set(p, move[i])
		}
		return nil
	}
	w, r := &scratch.writer, &scratch.reader
	w.Reset()
	for _, lane := range move {
		w.Bits(uint64(lane), 32)
	}
	r.Reset(w.Data())
	t.Zero(p)
	t.codec.read(r, p)
	if r.Err() != nil {
		t.Zero(p)
	}
	return r.Err()
}

// Copy copies one value over another.
func (t *Input) Copy(to, from unsafe.Pointer) { copy(t.bytes(to), t.bytes(from)) }

// Zero clears the value at p.
func (t *Input) Zero(p unsafe.Pointer) { clear(t.bytes(p)) }

func (t *Input) bytes(p unsafe.Pointer) []byte { return unsafe.Slice((*byte)(p), t.size) }
