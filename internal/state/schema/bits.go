package schema

import "encoding/binary"

// Bits returns the field's bits within a packed value.
func (f *Field) Bits(packed []byte) uint64 { return f.raw(packed) }

// SetBits is the reverse of Bits.
func (f *Field) SetBits(packed []byte, bits uint64) {
	copy(f.In(packed), binary.LittleEndian.AppendUint64(nil, bits))
}
