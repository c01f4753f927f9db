package schema

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"unsafe"
)

// Hash digests a list of packed values. It finds accidents, not forgeries: a
// client that forges a match only goes without its corrections.
type Hash struct{ sum, key uint64 }

const k0, k1, k2 = 0x9e3779b97f4a7c15, 0xbf58476d1ce4e5b9, 0x94d049bb133111eb

// Add adds a packed value. Each 16 bytes have a key of their own and are summed,
// so that no multiplication waits for another.
func (h *Hash) Add(packed []byte) {
	sum, key := h.sum, h.key
	for ; len(packed) > 64; packed = packed[64:] {
		a, b, c := key+k0, key+k0+k0, key+k0+k0+k0
		key = c + k0
		sum += keyed(packed[:16], a) + keyed(packed[16:32], b) + keyed(packed[32:48], c) + keyed(packed[48:64], key)
	}
	for ; len(packed) > 16; packed = packed[16:] {
		key += k0
		sum += keyed(packed, key)
	}
	h.key = key + k0
	h.sum = sum + fold(word(packed)^h.key, word(packed[min(8, len(packed)):])^h.key^k1)
}

// word returns up to the first eight bytes.
func word(data []byte) (w uint64) {
	if len(data) >= 8 {
		return binary.LittleEndian.Uint64(data)
	}
	for i, b := range data {
		w |= uint64(b) << (i & 7 * 8)
	}
	return w
}

func keyed(data []byte, key uint64) uint64 {
	return fold(binary.LittleEndian.Uint64(data)^key, binary.LittleEndian.Uint64(data[8:])^key^k1)
}

// AddPacked adds a packed value of a layout. It skips the unused end of a sparse array, and moves
// the key past that end, so that the values which follow have the same keys whatever is in use.
func (h *Hash) AddPacked(l *Layout, packed []byte) {
	used := l.inUse(packed)
	h.Add(used)
	h.key += k0 * uint64((l.Size+15)/16-(len(used)+15)/16)
}

// AddValue adds the value at p, as AddPacked would its packed form, for which scratch has room.
func (h *Hash) AddValue(l *Layout, p unsafe.Pointer, scratch []byte) {
	if len(l.runs) == 1 {
		h.AddPacked(l, l.memory(unsafe.Add(p, l.runs[0].offset)))
		return
	}
	l.Pack(scratch, p)
	h.Add(scratch[:l.Size])
}

// Usual is a value that many have, with what it adds to a Hash at one place in
// the list. To compare a large value is much faster than to hash it.
type Usual struct {
	memory []byte
	adds   Hash
}

// Learn is AddValue, and keeps the value as the usual one.
func (h *Hash) Learn(l *Layout, p unsafe.Pointer, scratch []byte) Usual {
	before := h.sum
	h.AddValue(l, p, scratch)
	return Usual{bytes.Clone(unsafe.Slice((*byte)(p), min(l.span, l.Extent(p)))), Hash{h.sum - before, h.key}}
}

// AddIfUsual adds the value at p if it is the usual one, and reports whether it was.
func (h *Hash) AddIfUsual(u *Usual, p unsafe.Pointer) bool {
	if !bytes.Equal(u.memory, unsafe.Slice((*byte)(p), len(u.memory))) {
		return false
	}
	h.sum, h.key = h.sum+u.adds.sum, u.adds.key
	return true
}

// Sum returns the digest.
func (h *Hash) Sum() uint32 { return uint32(fold(h.sum^k2, k1)) }

// fold keeps both halves of a product, so that high bits, such as a float's
// sign, reach the low ones.
func fold(x, y uint64) uint64 {
	high, low := bits.Mul64(x, y)
	return high ^ low
}
