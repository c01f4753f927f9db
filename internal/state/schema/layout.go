// Package schema reflects on a flat struct once, so that its values can then
// be copied, hashed, compared, quantized and sent without reflection.
package schema

import (
	"fmt"
	"reflect"
	"time"
	"unsafe"
)

// MaxSize bounds a struct, and with it the size of a correction.
const MaxSize = 16 << 10

// Field is one number or bool, however deep in structs and arrays.
type Field struct {
	Tags
	Path string
	Type reflect.Type
	Kind reflect.Kind
	// Offset is the place in the struct, and Packed that in its packed form.
	Offset, Packed, Size int
}

// IsFloat reports whether the field is a float32 or float64.
func (f *Field) IsFloat() bool { return f.Kind == reflect.Float32 || f.Kind == reflect.Float64 }

func (f *Field) isSigned() bool { return f.Kind >= reflect.Int && f.Kind <= reflect.Int64 }

// Layout lists a struct's fields. The packed form is those fields end to end,
// with no padding, so that equal values have equal bytes.
type Layout struct {
	Name   string
	Type   reflect.Type
	Fields []Field
	Size   int // of the packed form
	// span is the offset at which the last field ends.
	span int
	runs []run
	// These are the offsets of its floats.
	float64s, float32s []int32
	// discrete are the bools and the fields tagged discrete, and subject those tagged subject.
	// identity are the fields with either tag.
	discrete, subject, identity []run
	sparse                      sparse
}

// run is a stretch of fields with no padding between them.
type run struct{ offset, packed, size int }

// Of describes a type, or names the field that keeps it from being flat.
func Of(t reflect.Type) (*Layout, error) {
	layout := &Layout{Name: t.String(), Type: t}
	if t.Kind() != reflect.Struct {
		return layout, fmt.Errorf("%s is not a struct", t)
	}
	if t.Size() > MaxSize {
		return layout, fmt.Errorf("%s takes %d bytes, over the limit of %d", t, t.Size(), MaxSize)
	}
	if err := layout.walk(t, "", 0, Tags{}); err != nil {
		return layout, err
	}
	return layout, layout.findSparse()
}

// First returns a layout of the first n fields alone.
func (l *Layout) First(n int) *Layout {
	short := &Layout{Name: l.Name, Type: l.Type}
	for _, field := range l.Fields[:n] {
		short.add(field)
	}
	return short
}

// Join describes packed values laid end to end. Its fields' paths begin with
// their types' names, and it cannot Pack or Unpack.
func Join(layouts []*Layout) *Layout {
	joined := &Layout{}
	for _, layout := range layouts {
		for _, field := range layout.Fields {
			field.Path, field.Packed = layout.Name+"."+field.Path, joined.Size+field.Packed
			joined.Fields = append(joined.Fields, field)
		}
		joined.Size += layout.Size
	}
	return joined
}

func (l *Layout) walk(t reflect.Type, path string, offset int, tags Tags) error {
	switch kind := t.Kind(); {
	case isEntity(t):
		return errEntity(l.Name + "." + path)
	case t == reflect.TypeFor[time.Time]():
		return fmt.Errorf("%s.%s is a time.Time, which differs between machines: use a time.Duration", l.Name, path)
	case kind == reflect.Struct:
		for member := range t.Fields() {
			if err := l.walkMember(member, path, offset, tags); err != nil {
				return err
			}
		}
	case kind == reflect.Array:
		for i := 0; i < t.Len() && t.Size() > 0; i++ {
			if err := l.walk(t.Elem(), fmt.Sprintf("%s[%d]", path, i), offset+i*int(t.Elem().Size()), tags); err != nil {
				return err
			}
		}
	case isNumberOrBool(kind):
		field := Field{Tags: tags, Path: path, Type: t, Kind: kind, Offset: offset, Size: int(t.Size())}
		if err := field.checkTags(); err != nil {
			return fmt.Errorf("%s.%s: %w", l.Name, path, err)
		}
		l.add(field)
	default:
		return fmt.Errorf("%s.%s is a %s: only numbers, bools, and arrays and structs of them can be saved and sent", l.Name, path, kind)
	}
	return nil
}

func (l *Layout) walkMember(member reflect.StructField, path string, offset int, inherited Tags) error {
	if member.Name == "_" {
		return nil
	}
	if path != "" {
		path += "."
	}
	path += member.Name
	tags, err := inherited.with(member.Tag.Get("net"))
	if err != nil {
		return fmt.Errorf("%s.%s: %w", l.Name, path, err)
	}
	return l.walk(member.Type, path, offset+int(member.Offset), tags)
}

func isNumberOrBool(kind reflect.Kind) bool {
	return kind >= reflect.Bool && kind <= reflect.Float64 && kind != reflect.Uintptr
}

func isEntity(t reflect.Type) bool {
	return t.Name() == "Entity" && t.PkgPath() == "github.com/mlange-42/arche/ecs"
}

func errEntity(path string) error {
	return fmt.Errorf("%s is an Entity, which differs between worlds: use components.NetID", path)
}

func (l *Layout) add(field Field) {
	field.Packed = l.Size
	l.Fields = append(l.Fields, field)
	l.Size, l.span = l.Size+field.Size, field.Offset+field.Size
	l.noteFloat(&field)
	l.runs = extend(l.runs, &field)
	if field.Discrete || field.Kind == reflect.Bool {
		l.discrete = extend(l.discrete, &field)
	}
	if field.Subject || field.Discrete {
		l.identity = extend(l.identity, &field)
	}
	if field.Subject {
		l.subject = extend(l.subject, &field)
	}
}

// extend adds a field to the last run if it follows that run directly, and otherwise starts a new run.
func extend(runs []run, field *Field) []run {
	if last := len(runs) - 1; last >= 0 && runs[last].offset+runs[last].size == field.Offset {
		runs[last].size += field.Size
		return runs
	}
	return append(runs, run{field.Offset, field.Packed, field.Size})
}

// Pack copies the value at p into packed.
func (l *Layout) Pack(packed []byte, p unsafe.Pointer) {
	if l.sparse.stride != 0 {
		clear(packed[copy(packed, l.inUse(l.memory(p))):l.Size])
		return
	}
	for _, r := range l.runs {
		copy(packed[r.packed:], unsafe.Slice((*byte)(unsafe.Add(p, r.offset)), r.size))
	}
}

// Unpack copies packed into the value at p.
func (l *Layout) Unpack(p unsafe.Pointer, packed []byte) {
	if l.sparse.stride != 0 {
		// All of it is written, since a value that has been a proxy has fields beyond its extent.
		value := l.memory(p)
		clear(value[copy(value, l.inUse(packed)):])
		return
	}
	for _, r := range l.runs {
		copy(unsafe.Slice((*byte)(unsafe.Add(p, r.offset)), r.size), packed[r.packed:])
	}
}

// Copy copies one value of the layout's type over another. Neither may be a proxy's.
func (l *Layout) Copy(to, from unsafe.Pointer) {
	size := min(max(l.Extent(to), l.Extent(from)), l.span)
	copy(unsafe.Slice((*byte)(to), size), unsafe.Slice((*byte)(from), size))
}

// New returns a zero value of the layout's type.
func (l *Layout) New() unsafe.Pointer { return reflect.New(l.Type).UnsafePointer() }
