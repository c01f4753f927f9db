package net

import (
	"encoding/binary"
	"math/bits"
)

// A number of unknown size is a class of classBits, then that class's width.
const classBits = 3

var classWidth = [1 << classBits]int{2, 4, 6, 8, 10, 13, 24, 64}

// classOf maps a number's length in bits to the narrowest class that holds it.
var classOf = func() (table [65]uint8) {
	class := uint8(0)
	for length := range table {
		if length > classWidth[class] {
			class++
		}
		table[length] = class
	}
	return table
}()

// wordBits is what one 64-bit access can move at any alignment.
const wordBits = 56

// BitWriter packs values into bytes, lowest bit first. Its zero value is ready.
type BitWriter struct {
	buf []byte
	pos int
	// tail is the last byte, if it is not full. Reading it back from buf would stall.
	tail uint64
}

// Reset empties the writer and keeps its memory.
func (w *BitWriter) Reset() { w.pos, w.tail = 0, 0 }

// Len returns the number of bits written.
func (w *BitWriter) Len() int { return w.pos }

// Truncate takes back everything after the first length bits.
func (w *BitWriter) Truncate(length int) {
	if length >= 0 && length < w.pos {
		w.pos = length
		w.buf[length>>3] &= 1<<(length&7) - 1
		w.tail = uint64(w.buf[length>>3])
	}
}

// Data returns what was written, padded with zeros to whole bytes. It is valid
// until the next write.
func (w *BitWriter) Data() []byte { return w.buf[:(w.pos+7)>>3] }

// Bits writes the low n bits of v, for n from 0 to 64.
func (w *BitWriter) Bits(v uint64, n int) {
	if n > wordBits {
		w.Bits(v, 32)
		v, n = v>>32, n-32
	}
	at, shift := w.pos>>3, uint(w.pos&7)
	if at+8 > len(w.buf) {
		w.buf = append(w.buf, make([]byte, len(w.buf)+64)...)
	}
	word := w.tail | v&(1<<(uint(n)&63)-1)<<shift
	binary.LittleEndian.PutUint64(w.buf[at:], word)
	w.pos, w.tail = w.pos+n, word>>((shift+uint(n))&56)
}

// Bool writes one bit.
func (w *BitWriter) Bool(v bool) {
	var bit uint64
	if v {
		bit = 1
	}
	w.Bits(bit, 1)
}

// Uint writes a number in 5 to 67 bits, fewer the smaller it is.
func (w *BitWriter) Uint(v uint64) {
	class := classOf[bits.Len64(v)]
	if width := classWidth[class]; width < 64 {
		w.Bits(v<<classBits|uint64(class), width+classBits)
		return
	}
	w.Bits(uint64(class), classBits)
	w.Bits(v, 64)
}

// Int writes a number in fewer bits the nearer it is to zero.
func (w *BitWriter) Int(v int64) { w.Uint(uint64(v<<1) ^ uint64(v>>63)) }

// Text writes a string with its length.
func (w *BitWriter) Text(s string) {
	w.Uint(uint64(len(s)))
	for i := range len(s) {
		w.Bits(uint64(s[i]), 8)
	}
}

// Append copies the bits from start up to end of another writer.
func (w *BitWriter) Append(from *BitWriter, start, end int) {
	for end = min(end, from.pos); start < end; start += wordBits {
		w.Bits(loadWord(from.buf, start), min(wordBits, end-start))
	}
}

// loadWord returns at least wordBits bits from a position, with zeros past the end.
func loadWord(data []byte, pos int) uint64 {
	// Near the end it loads the last eight bytes, and shifts further.
	if at := min(pos>>3, len(data)-8); at >= 0 {
		return binary.LittleEndian.Uint64(data[at:]) >> uint(pos-8*at)
	}
	var word uint64
	for i, b := range data {
		word |= uint64(b) << (8 * i)
	}
	return word >> uint(pos)
}
