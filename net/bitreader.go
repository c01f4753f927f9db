package net

import "errors"

var (
	errTruncated = errors.New("the data ends too soon")
	errTrailing  = errors.New("the data goes on past its end")
	errTooLarge  = errors.New("a number is over its limit")
)

// BitReader reads what a BitWriter wrote. The first error sticks and every
// later read gives zero, so a decoder checks Err once, at its end.
type BitReader struct {
	data []byte
	pos  int
	err  error
}

// Reset starts reading data.
func (r *BitReader) Reset(data []byte) { *r = BitReader{data: data} }

// Err returns the first error.
func (r *BitReader) Err() error { return r.err }

// Fail marks the data as bad, unless it is already.
func (r *BitReader) Fail(err error) {
	if r.err == nil && err != nil {
		r.err, r.pos = err, len(r.data)*8
	}
}

// Len returns the number of bits left.
func (r *BitReader) Len() int { return len(r.data)*8 - r.pos }

// End returns the first error, or else an error if anything but padding is left unread.
func (r *BitReader) End() error {
	if left := r.Len(); left >= 8 || r.Bits(left) != 0 {
		r.Fail(errTrailing)
	}
	return r.err
}

// Bits reads n bits, for n from 0 to 64.
func (r *BitReader) Bits(n int) uint64 {
	if n > r.Len() {
		r.Fail(errTruncated)
		return 0
	}
	if n > wordBits {
		low := r.Bits(32)
		return low | r.Bits(n-32)<<32
	}
	v := loadWord(r.data, r.pos) & (1<<(uint(n)&63) - 1)
	r.pos += n
	return v
}

// Bool reads one bit.
func (r *BitReader) Bool() bool {
	pos := uint(r.pos)
	if pos>>3 < uint(len(r.data)) {
		r.pos++
		return r.data[pos>>3]>>(pos&7)&1 != 0
	}
	r.Fail(errTruncated)
	return false
}

// Uint reads a number that BitWriter.Uint wrote.
func (r *BitReader) Uint() uint64 { return r.Bits(classWidth[r.Bits(classBits)]) }

// Count reads a number that BitWriter.Uint wrote, and fails if it is over limit.
func (r *BitReader) Count(limit int) int {
	v := r.Uint()
	if limit < 0 || v > uint64(limit) {
		r.Fail(errTooLarge)
		return 0
	}
	return int(v)
}

// Int reads a number that BitWriter.Int wrote.
func (r *BitReader) Int() int64 {
	v := r.Uint()
	return int64(v>>1) ^ -int64(v&1)
}

// Text reads a string, and fails if it is over limit bytes.
func (r *BitReader) Text(limit int) string {
	length := r.Count(limit)
	if length > r.Len()/8 {
		r.Fail(errTruncated)
		return ""
	}
	text := make([]byte, length)
	for i := range text {
		text[i] = byte(r.Bits(8))
	}
	return string(text)
}
