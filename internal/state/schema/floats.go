package schema

import (
	"reflect"
	"unsafe"
)

// AllFinite reports whether no float of the value at p is NaN or infinite. It
// runs after every move, so it reads no Field.
func (l *Layout) AllFinite(p unsafe.Pointer) bool {
	// Adding one to an exponent of all ones carries into the sign's place.
	var carries uint64
	for _, offset := range l.float64s {
		carries |= *(*uint64)(unsafe.Add(p, offset))&(0x7ff<<52) + 1<<52
	}
	if len(l.float32s) == 0 {
		return carries>>63 == 0
	}
	extent := int32(l.Extent(p))
	for _, offset := range l.float32s {
		if offset >= extent {
			break
		}
		carries |= uint64(*(*uint32)(unsafe.Add(p, offset))&(0xff<<23)+1<<23) << 32
	}
	return carries>>63 == 0
}

// HasFloats reports whether AllFinite can return false.
func (l *Layout) HasFloats() bool { return len(l.float64s)+len(l.float32s) > 0 }

func (l *Layout) noteFloat(field *Field) {
	switch field.Kind {
	case reflect.Float64:
		l.float64s = append(l.float64s, int32(field.Offset))
	case reflect.Float32:
		l.float32s = append(l.float32s, int32(field.Offset))
	}
}
