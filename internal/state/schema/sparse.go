package schema

import (
	"encoding/binary"
	"fmt"
	"math/bits"
	"reflect"
	"slices"
	"unsafe"
)

// sparse describes a struct that ends in a mostly empty array. A uint64 tagged "used" has a bit
// for each element in use, and the other elements are zero. Whatever runs in every move stops
// after the last element in use, so a large array costs no more than a small one. In an array
// of over 64, each bit stands for a run of as few elements as will do.
type sparse struct {
	// mask and start are the offsets of the uint64 and of the array. stride is zero for any other struct.
	mask, start, stride int
}

func (l *Layout) findSparse() error {
	at := slices.IndexFunc(l.Fields, func(f Field) bool { return f.Used })
	if at < 0 {
		return nil
	}
	mask, array := &l.Fields[at], l.Type.Field(l.Type.NumField()-1)
	fits := mask.Kind == reflect.Uint64 && array.Type.Kind() == reflect.Array && mask.Offset < int(array.Offset)
	if !fits || l.Size != int(l.Type.Size()) {
		return fmt.Errorf("%s.%s: used is for a uint64 in a struct that has no padding and ends in an array", l.Name, mask.Path)
	}
	l.sparse = sparse{mask.Offset, int(array.Offset), int(array.Type.Elem().Size()) * ((array.Type.Len() + 63) / 64)}
	return nil
}

func (l *Layout) extentFor(mask uint64) int {
	return min(l.sparse.start+l.sparse.stride*bits.Len64(mask), l.Size)
}

// Extent returns the offset from which the value at p is known to be zero.
func (l *Layout) Extent(p unsafe.Pointer) int {
	if l.sparse.stride == 0 {
		return MaxSize
	}
	return l.extentFor(*(*uint64)(unsafe.Add(p, l.sparse.mask)))
}

// inUse returns a packed value without the unused end of a sparse array.
func (l *Layout) inUse(packed []byte) []byte {
	if l.sparse.stride == 0 {
		return packed[:l.Size]
	}
	return packed[:l.extentFor(binary.LittleEndian.Uint64(packed[l.sparse.mask:]))]
}

// HotSize returns how many bytes of a value a move is likely to read.
func (l *Layout) HotSize() int {
	if l.sparse.stride == 0 {
		return l.Size
	}
	return l.extentFor(1)
}

// memory returns a value that has no padding, which is its own packed form.
func (l *Layout) memory(p unsafe.Pointer) []byte { return unsafe.Slice((*byte)(p), l.Size) }
