package modifier

import (
	"fmt"
	"hash/fnv"
	"reflect"
	"sync"
	"unsafe"
)

const maxPayload = 16

// Payload is a value of the game's own that an instance carries. The zero value is none.
type Payload struct {
	cargo cargo
	// refused is set for a type that cannot be carried.
	refused *payloadLayout
}

// cargo is a payload as predicted state holds it.
type cargo struct {
	// Type is a hash of the type's name.
	Type uint32
	Data [maxPayload]byte
}

// Pack makes a payload of numbers and bools, or arrays and structs of those, of up to 16 bytes. For any
// other type, ApplyWith or AddWith returns an error.
func Pack[T comparable](value T) Payload {
	layout := layoutOf(reflect.TypeFor[T]())
	if layout.err != nil {
		return Payload{refused: layout}
	}
	packed := cargo{Type: layout.id}
	memory := unsafe.Slice((*byte)(unsafe.Pointer(&value)), unsafe.Sizeof(value))
	for i, offset := range layout.offsets {
		packed.Data[i] = memory[offset]
	}
	return Payload{cargo: packed}
}

// Unpack returns the value in a payload, and whether it is a T.
func Unpack[T comparable](p Payload) (value T, ok bool) {
	layout := layoutOf(reflect.TypeFor[T]())
	if layout.err != nil || layout.id != p.cargo.Type {
		return value, false
	}
	memory := unsafe.Slice((*byte)(unsafe.Pointer(&value)), unsafe.Sizeof(value))
	for i, offset := range layout.offsets {
		memory[offset] = p.cargo.Data[i]
	}
	return value, true
}

// payloadLayout lists the bytes of a type that are not padding, which may differ
// between equal values.
type payloadLayout struct {
	id      uint32
	offsets []uintptr
	err     error
}

// payloadLayouts has a *payloadLayout for each reflect.Type.
var payloadLayouts sync.Map

func layoutOf(t reflect.Type) *payloadLayout {
	if known, ok := payloadLayouts.Load(t); ok {
		return known.(*payloadLayout)
	}
	digest := fnv.New32a()
	digest.Write([]byte(t.String()))
	layout := &payloadLayout{id: max(digest.Sum32(), 1)}
	if err := layout.add(t, 0); err != nil {
		layout.err = fmt.Errorf("the payload %s %w", t, err)
	}
	payloadLayouts.Store(t, layout)
	return layout
}

func (l *payloadLayout) add(t reflect.Type, offset uintptr) (err error) {
	switch kind := t.Kind(); {
	case kind == reflect.Struct:
		for i := 0; i < t.NumField() && err == nil; i++ {
			if field := t.Field(i); field.Name != "_" {
				err = l.add(field.Type, offset+field.Offset)
			}
		}
	case kind == reflect.Array:
		for i := 0; i < t.Len() && err == nil; i++ {
			err = l.add(t.Elem(), offset+uintptr(i)*t.Elem().Size())
		}
	case kind < reflect.Bool || kind > reflect.Float64 || kind == reflect.Uintptr:
		return fmt.Errorf("has a %s, want only numbers and bools", kind)
	case len(l.offsets)+int(t.Size()) > maxPayload:
		return fmt.Errorf("is over the limit of %d bytes", maxPayload)
	default:
		for i := range t.Size() {
			l.offsets = append(l.offsets, offset+i)
		}
	}
	return err
}
