// Package prefetch asks the processor to load memory that is about to be used.
// Between a server's ticks most of its state leaves the cache, and a plain read
// would wait for it. It is a hint: it changes no result, and any address will do.
//
// Test a pointer for nil before taking a field's address: the compiler's own test
// reads the memory, and so waits for it.
package prefetch

import "unsafe"

// Value fetches what p points to, if anything.
func Value[T any](p *T) {
	if p != nil {
		Bytes(unsafe.Pointer(p), unsafe.Sizeof(*p))
	}
}

// Slice fetches a slice's elements.
func Slice[T any](s []T) {
	if len(s) > 0 {
		Bytes(unsafe.Pointer(&s[0]), uintptr(len(s))*unsafe.Sizeof(s[0]))
	}
}

// Table reads a long slice through, and so waits for it. A processor drops most of a
// long run of hints, and reading in order is far quicker than reading the same elements at random.
func Table[T any](s []T) {
	if len(s) > 0 {
		readLines(unsafe.Slice((*byte)(unsafe.Pointer(&s[0])), uintptr(len(s))*unsafe.Sizeof(s[0])))
	}
}

// readLines returns a result so that the compiler keeps its reads.
//
//go:noinline
func readLines(memory []byte) (sum byte) {
	const line = 64
	for i := 0; i < len(memory); i += line {
		sum += memory[i]
	}
	return sum
}
