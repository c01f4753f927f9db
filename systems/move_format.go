package systems

import (
	"fmt"
	"unsafe"

	"github.com/surefoot-go/surefoot/internal/schema"
	"github.com/surefoot-go/surefoot/internal/wire"
	"github.com/surefoot-go/surefoot/net"
)

// maxMoveBits leaves room in a datagram for a move and a few repeats.
const maxMoveBits = 8 * 256

// moveFormat lays every plugin's input out as the lanes of one move.
type moveFormat struct {
	codes []schema.Code
	// zero is the shortest move, with no input.
	zero []uint32
}

func (f *moveFormat) layOut(c *core) error {
	f.codes = wire.MoveCodes()
	f.zero = make([]uint32, len(f.codes))
	f.zero[wire.LaneSkew] = wire.MaxSkew
	for i, input := range c.inputs {
		input.index, input.first = i, len(f.codes)
		for _, lane := range input.lanes {
			f.codes = append(f.codes, lane.Code)
		}
		for left := input.codecBits(); left > 0; left -= 32 {
			code := schema.Unsigned(min(left, 32))
			code.Opaque = true
			f.codes = append(f.codes, code)
		}
		input.end = len(f.codes)
		f.zero = append(f.zero, make([]uint32, input.end-input.first)...)
		input.encode(f.zero, input.layout.New(), new(codecScratch))
	}
	worst := 0
	for _, code := range f.codes {
		worst += 1 + code.WorstBits()
	}
	if worst > maxMoveBits {
		return fmt.Errorf("all inputs together can take %d bits, over the limit of %d: give them narrower ranges", worst, maxMoveBits)
	}
	return nil
}

func (f *moveFormat) coder() wire.MoveCoder { return wire.MoveCoder{Codes: f.codes, Zero: f.zero} }

func (t *inputType) codecBits() int {
	if t.codec == nil {
		return 0
	}
	return t.codec.bits
}

type codecScratch struct {
	writer net.BitWriter
	reader net.BitReader
}

// encode quantizes the value at p into its lanes of a move.
func (t *inputType) encode(move []uint32, p unsafe.Pointer, scratch *codecScratch) {
	move = move[t.first:t.end]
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

// decode sets the value at p from its lanes of a move. Where a plugin's codec
// refuses them, the value is zero.
func (t *inputType) decode(p unsafe.Pointer, move []uint32, scratch *codecScratch) error {
	move = move[t.first:t.end]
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
	t.zero(p)
	if t.codec.read(r, p); r.Err() != nil {
		t.zero(p)
	}
	return r.Err()
}

func (t *inputType) bytes(p unsafe.Pointer) []byte { return unsafe.Slice((*byte)(p), t.size) }

func (t *inputType) zero(p unsafe.Pointer) { clear(t.bytes(p)) }
