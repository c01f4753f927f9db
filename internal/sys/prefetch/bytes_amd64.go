//go:build !purego

package prefetch

import "unsafe"

// Bytes fetches size bytes from p.
//
//go:noescape
func Bytes(p unsafe.Pointer, size uintptr)
