package bridge

import (
	"cmp"
	"encoding/binary"
	"errors"
	"reflect"
	"strings"
	"time"
	"unsafe"

	"github.com/go-gl/mathgl/mgl64"
)

// shape is the memory layout of a Go type, as far as a page sees it.
type shape struct {
	goType reflect.Type
	// kind is the name of a reflect.Kind, or "duration".
	kind string
	// elem is the element type of an array, a slice or a pointer, and fields are a struct's fields.
	elem   *shape
	fields []field
}

// field is an exported field of a struct, or of a struct that it embeds.
type field struct {
	name   string
	offset uintptr
	shape  *shape
	// isPress is the tag `net:"press"`. isOptional makes a nil slice undefined.
	isPress, isOptional bool
}

// deepestShape stops a type that holds itself.
const deepestShape = 32

// shapeOf describes a type, or names the part of it that cannot cross.
func shapeOf(t reflect.Type, path string, depth int) (s *shape, err error) {
	s = &shape{goType: t, kind: t.Kind().String()}
	switch kind := t.Kind(); {
	case depth > deepestShape:
		err = errors.New(path + " holds its own type")
	case t == reflect.TypeFor[time.Duration]():
		s.kind = "duration"
	case t == reflect.TypeFor[mgl64.Vec2](), t == reflect.TypeFor[mgl64.Vec3]():
		s.kind = "struct"
		for axis := range t.Len() {
			s.fields = append(s.fields, field{name: "xyz"[axis : axis+1], offset: uintptr(8 * axis), shape: &shape{goType: t.Elem(), kind: "float64"}})
		}
	case kind == reflect.Struct:
		err = s.addFields(t, 0, false, path, depth)
	case kind == reflect.Array, kind == reflect.Slice, kind == reflect.Pointer:
		s.elem, err = shapeOf(t.Elem(), path, depth+1)
	case kind > reflect.Float64 && kind != reflect.String, kind == reflect.Uintptr:
		err = errors.New(path + " is a " + s.kind + ": a page gets numbers, bools, strings, and arrays, slices, pointers and structs of them")
	}
	return s, err
}

// addFields takes the fields of a struct at an offset. arePresses says that the struct is embedded with that tag.
func (s *shape) addFields(t reflect.Type, offset uintptr, arePresses bool, path string, depth int) error {
	for i := range t.NumField() {
		member := t.Field(i)
		name, options, _ := strings.Cut(member.Tag.Get("json"), ",")
		isPress := arePresses || strings.Contains(strings.ToLower(member.Tag.Get("net")), "press")
		if member.Anonymous && member.Type.Kind() == reflect.Struct && name == "" {
			if err := s.addFields(member.Type, offset+member.Offset, isPress, path, depth); err != nil {
				return err
			}
			continue
		}
		if !member.IsExported() || name == "-" {
			continue
		}
		inner, err := shapeOf(member.Type, path+"."+member.Name, depth+1)
		if err != nil {
			return err
		}
		added := field{
			name: cmp.Or(name, lowerCamel(member.Name)), offset: offset + member.Offset, shape: inner,
			isPress: isPress, isOptional: inner.kind == "slice" && strings.Contains(options, "omit"),
		}
		for _, other := range s.fields {
			if other.name == added.name {
				return errors.New(path + " has two fields that a page would call " + added.name + ": give one a json tag")
			}
		}
		s.fields = append(s.fields, added)
	}
	return nil
}

// lowerCamel turns ViewYaw into viewYaw, ID into id and HPLeft into hpLeft.
func lowerCamel(name string) string {
	letters := []byte(name)
	for i := 0; i < len(letters) && letters[i] >= 'A' && letters[i] <= 'Z'; i++ {
		if beginsWord := i > 0 && i+1 < len(letters) && letters[i+1] >= 'a' && letters[i+1] <= 'z'; beginsWord {
			break
		}
		letters[i] += 'a' - 'A'
	}
	return string(letters)
}

// isFlat reports whether a value holds only numbers and bools, so that a page can use it in place.
func (s *shape) isFlat() bool {
	for _, f := range s.fields {
		if !f.shape.isFlat() {
			return false
		}
	}
	return s.kind != "string" && (s.elem == nil || s.kind == "array" && s.elem.isFlat())
}

// request is a value that a page has sent: its numbers and bools in order, as they lie in
// memory. A string, a slice and a pointer begin with their length, in 32 bits.
type request struct {
	rest    []byte
	isShort bool
}

func (r *request) take(size int) []byte {
	if r.isShort = r.isShort || size > len(r.rest); r.isShort {
		return nil
	}
	taken := r.rest[:size]
	r.rest = r.rest[size:]
	return taken
}

// length reads the length of a list whose elements take a byte or more each.
func (r *request) length() int {
	data := r.take(4)
	if r.isShort = r.isShort || int(binary.LittleEndian.Uint32(data)) > len(r.rest); r.isShort {
		return 0
	}
	return int(binary.LittleEndian.Uint32(data))
}

// read fills in the zero value at p.
func (r *request) read(s *shape, p unsafe.Pointer) {
	switch s.kind {
	case "struct":
		for _, f := range s.fields {
			r.read(f.shape, unsafe.Add(p, f.offset))
		}
	case "string":
		*(*string)(p) = string(r.take(r.length()))
	case "array":
		r.readList(s.elem, p, s.goType.Len())
	case "slice":
		if length := r.length(); length > 0 {
			list := reflect.MakeSlice(s.goType, length, length)
			reflect.NewAt(s.goType, p).Elem().Set(list)
			r.readList(s.elem, list.UnsafePointer(), length)
		}
	case "ptr":
		if r.length() > 0 {
			*(*unsafe.Pointer)(p) = reflect.New(s.elem.goType).UnsafePointer()
			r.read(s.elem, *(*unsafe.Pointer)(p))
		}
	default:
		size := int(s.goType.Size())
		copy(unsafe.Slice((*byte)(p), size), r.take(size))
	}
}

func (r *request) readList(elem *shape, first unsafe.Pointer, length int) {
	for i := range length {
		r.read(elem, unsafe.Add(first, uintptr(i)*elem.goType.Size()))
	}
}
