package schema

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"reflect"
	"unsafe"

	"github.com/surefoot-go/surefoot/net"
)

var errNotFinite = errors.New("a float is not finite")

// In returns the field's bytes within a packed value.
func (f *Field) In(packed []byte) []byte { return packed[f.Packed : f.Packed+f.Size] }

// Differs reports whether two packed values differ in this field.
func (f *Field) Differs(a, b []byte) bool { return !bytes.Equal(f.In(a), f.In(b)) }

// DiscreteDiffers reports whether two packed values differ in a bool or a field tagged discrete.
func (l *Layout) DiscreteDiffers(a, b []byte) bool {
	return runsDiffer(l.discrete, a, b, max(len(l.inUse(a)), len(l.inUse(b))))
}

// SameSubject reports whether two packed values are equal in all fields tagged subject.
func (l *Layout) SameSubject(a, b []byte) bool { return !runsDiffer(l.subject, a, b, l.Size) }

// SameIdentity reports whether two packed values are equal in all fields tagged subject or discrete.
func (l *Layout) SameIdentity(a, b []byte) bool { return !runsDiffer(l.identity, a, b, l.Size) }

func runsDiffer(runs []run, a, b []byte, end int) bool {
	for _, r := range runs {
		if r.packed >= end {
			break
		}
		if !bytes.Equal(a[r.packed:][:r.size], b[r.packed:][:r.size]) {
			return true
		}
	}
	return false
}

func (f *Field) raw(packed []byte) uint64 {
	var word [8]byte
	copy(word[:], f.In(packed))
	return binary.LittleEndian.Uint64(word[:])
}

func (f *Field) finite(raw uint64) bool {
	value := 0.0
	switch f.Kind {
	case reflect.Float32:
		value = float64(math.Float32frombits(uint32(raw)))
	case reflect.Float64:
		value = math.Float64frombits(raw)
	}
	return value-value == 0
}

// Format prints the field's value in full.
func (f *Field) Format(packed []byte) string {
	raw := f.raw(packed)
	return fmt.Sprint(reflect.NewAt(f.Type, unsafe.Pointer(&raw)).Elem())
}

// NotFinite returns the first float of a packed value that is NaN or infinite, or nil.
func (l *Layout) NotFinite(packed []byte) *Field {
	for i := range l.Fields {
		if f := &l.Fields[i]; f.IsFloat() && !f.finite(f.raw(packed)) {
			return f
		}
	}
	return nil
}

// Write sends, to the bit, the fields in which a packed value differs from base.
func (l *Layout) Write(w *net.BitWriter, packed, base []byte) {
	next := 0
	for i := range l.Fields {
		f := &l.Fields[i]
		if !f.Differs(packed, base) {
			continue
		}
		w.Bool(true)
		w.Uint(uint64(i - next))
		next = i + 1
		switch {
		case f.Kind == reflect.Bool:
		case f.IsFloat() || f.Size == 1:
			w.Bits(f.raw(packed), 8*f.Size)
		case f.Size == 4:
			// A hash would take 67 bits as a uint.
			raw := f.raw(packed)
			if w.Bool(raw >= 1<<24); raw >= 1<<24 {
				w.Bits(raw, 32)
			} else {
				w.Uint(raw)
			}
		default:
			w.Uint(f.raw(packed))
		}
	}
	w.Bool(false)
}

// Read fills packed with what Write sent against the same base.
func (l *Layout) Read(r *net.BitReader, packed, base []byte) {
	copy(packed[:l.Size], base)
	for next := 0; r.Bool(); next++ {
		next += r.Count(len(l.Fields) - 1 - next)
		if r.Err() != nil {
			return
		}
		f := &l.Fields[next]
		var raw uint64
		switch {
		case f.Kind == reflect.Bool:
			raw = f.raw(base) ^ 1
		case f.IsFloat() || f.Size == 1 || f.Size == 4 && r.Bool():
			raw = r.Bits(8 * f.Size)
		default:
			raw = r.Uint()
		}
		if !f.finite(raw) {
			r.Fail(errNotFinite)
			return
		}
		var word [8]byte
		binary.LittleEndian.PutUint64(word[:], raw)
		copy(f.In(packed), word[:])
	}
}
