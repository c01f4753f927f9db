//go:build !amd64 || purego

package prefetch

import "unsafe"

// Bytes does nothing here, which gives the same results.
func Bytes(unsafe.Pointer, uintptr) {}
