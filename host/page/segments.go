package page

import (
	"cmp"
	"encoding/binary"
	"slices"
)

// These are from the WebAssembly specification's binary format.
const (
	wasmHeader       = "\x00asm\x01\x00\x00\x00"
	dataSection      = 11
	dataCountSection = 12
	// A segment is segmentStart, its offset, segmentOffsetEnd, its size and its bytes.
	segmentStart     = "\x00\x41"
	segmentOffsetEnd = "\x0b"
)

// longestGap is the most zeros that are written out to join two segments.
const longestGap = 4096

type segment struct {
	offset uint64
	data   []byte
}

// joinSegments returns a module that fills memory exactly as wasm does, from fewer
// data segments. Go's linker starts a new segment after every few zeros, and the
// offsets of its 70,000 segments compress far worse than the zeros would.
// edit may change the bytes of each joined segment.
//
// A module that is not laid out as Go's linker lays it out is returned as it is.
func joinSegments(wasm []byte, edit func(memory []byte)) []byte {
	r := wasmReader{rest: wasm}
	r.expect(wasmHeader)
	for !r.failed {
		before := wasm[:len(wasm)-len(r.rest)]
		id := r.number()
		contents := r.bytes(r.number())
		if id == dataCountSection { // code refers to segments by their index
			break
		}
		if id != dataSection {
			continue
		}
		segments, wellFormed := readSegments(contents)
		joined, disjoint := join(segments)
		if !wellFormed || !disjoint {
			break
		}
		for _, s := range joined {
			edit(s.data)
		}
		section := encodeSegments(joined)
		return slices.Concat(before, []byte{dataSection}, binary.AppendUvarint(nil, uint64(len(section))), section, r.rest)
	}
	return wasm
}

func readSegments(section []byte) (segments []segment, ok bool) {
	r := wasmReader{rest: section}
	for count := r.number(); count > 0 && !r.failed; count-- {
		r.expect(segmentStart)
		offset := r.number() // signed, but an address is never negative
		r.expect(segmentOffsetEnd)
		segments = append(segments, segment{offset, r.bytes(r.number())})
	}
	return segments, !r.failed && len(r.rest) == 0
}

// join returns false if two segments overlap, since their order would then matter.
func join(segments []segment) (joined []segment, ok bool) {
	slices.SortFunc(segments, func(a, b segment) int { return cmp.Compare(a.offset, b.offset) })
	var end uint64
	for _, s := range segments {
		if s.offset < end {
			return nil, false
		}
		if len(joined) == 0 || s.offset-end > longestGap {
			joined, end = append(joined, segment{offset: s.offset}), s.offset
		}
		last := &joined[len(joined)-1]
		last.data = append(append(last.data, make([]byte, s.offset-end)...), s.data...)
		end = s.offset + uint64(len(s.data))
	}
	return joined, true
}

func encodeSegments(segments []segment) []byte {
	section := binary.AppendUvarint(nil, uint64(len(segments)))
	for _, s := range segments {
		section = binary.AppendUvarint(append(section, segmentStart...), s.offset)
		if last := len(section) - 1; section[last]&0x40 != 0 { // would be read as a sign
			section[last] |= 0x80
			section = append(section, 0)
		}
		section = binary.AppendUvarint(append(section, segmentOffsetEnd...), uint64(len(s.data)))
		section = append(section, s.data...)
	}
	return section
}

// wasmReader reads a module's numbers and bytes. Its first failure sticks.
type wasmReader struct {
	rest   []byte
	failed bool
}

func (r *wasmReader) number() uint64 {
	n, size := binary.Uvarint(r.rest)
	r.failed = r.failed || size <= 0
	r.rest = r.rest[max(size, 0):]
	return n
}

func (r *wasmReader) bytes(n uint64) (read []byte) {
	if r.failed = r.failed || n > uint64(len(r.rest)); !r.failed {
		read, r.rest = r.rest[:n], r.rest[n:]
	}
	return read
}

func (r *wasmReader) expect(text string) {
	if string(r.bytes(uint64(len(text)))) != text {
		r.failed = true
	}
}
