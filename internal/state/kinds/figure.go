package kinds

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/surefoot-go/surefoot/internal/netcode/facts"
	"github.com/surefoot-go/surefoot/internal/state/schema"
)

// maxDepth ends the walk of a plugin that holds itself.
const maxDepth = 8

// figure is one number or bool among a plugin's exported fields.
type figure struct {
	plugin string
	// name is as in Go, from the plugin's value: ".Levels[1].Speed".
	name string
	// path has the index of each field or element on the way. Pointers take none.
	path []int
	// value is as the kind lists it. isSet is false for a nil pointer.
	value float64
	isSet bool
}

func isFigure(kind reflect.Kind) bool {
	return kind >= reflect.Bool && kind <= reflect.Float64 && kind != reflect.Uintptr
}

// isPlain reports whether a pointer leads to figures alone, and not to something
// shared such as a level or a server.
func isPlain(pointer reflect.Type) bool {
	_, err := schema.Of(pointer.Elem())
	return err == nil || isFigure(pointer.Elem().Kind())
}

// isShared reports whether both ends have a field alike, as the handshake requires.
func isShared(field reflect.StructField) bool {
	return field.IsExported() && field.Tag.Get("net") != "-"
}

func appendFigures(list []figure, at figure, v reflect.Value) []figure {
	within := func(index int, name string) figure {
		return figure{plugin: at.plugin, name: at.name + name, path: append(slices.Clip(at.path), index)}
	}
	switch kind := v.Kind(); {
	case len(at.path) > maxDepth:
	case isFigure(kind):
		at.value = number(v)
		at.isSet = true
		return append(list, at)
	case kind == reflect.Pointer && v.IsNil() && isFigure(v.Type().Elem().Kind()):
		return append(list, at)
	case kind == reflect.Pointer && !v.IsNil() && isPlain(v.Type()):
		return appendFigures(list, at, v.Elem())
	case kind == reflect.Struct:
		for field, value := range v.Fields() {
			if isShared(field) {
				list = appendFigures(list, within(field.Index[0], "."+field.Name), value)
			}
		}
	case kind == reflect.Slice || kind == reflect.Array:
		for i := range v.Len() {
			list = appendFigures(list, within(i, fmt.Sprintf("[%d]", i)), v.Index(i))
		}
	}
	return list
}

// in returns the figure, or the pointer to it, within a plugin's value. It is
// invalid where an edit has taken away what held it.
func (f *figure) in(v reflect.Value) reflect.Value {
	for _, index := range f.path {
		switch v = reflect.Indirect(v); {
		case v.Kind() == reflect.Struct:
			v = v.Field(index)
		case v.IsValid() && index < v.Len():
			v = v.Index(index)
		default:
			return reflect.Value{}
		}
	}
	return v
}

func (f *figure) get(plugin reflect.Value) (value float64, isSet bool) {
	v := reflect.Indirect(f.in(plugin))
	if !v.IsValid() {
		return 0, false
	}
	return number(v), true
}

func (f *figure) set(plugin reflect.Value, value float64) {
	v := f.in(plugin)
	if v.Kind() == reflect.Pointer {
		v.Set(reflect.New(v.Type().Elem()))
		v = v.Elem()
	}
	switch {
	case v.CanFloat():
		v.SetFloat(value)
	case v.CanInt():
		v.SetInt(int64(value))
	case v.CanUint():
		v.SetUint(uint64(value))
	default:
		v.SetBool(value != 0)
	}
}

func number(v reflect.Value) float64 {
	switch {
	case v.CanFloat():
		return v.Float()
	case v.CanInt():
		return float64(v.Int())
	case v.CanUint():
		return float64(v.Uint())
	case v.Bool():
		return 1
	}
	return 0
}

// clone returns an addressable copy that shares no figure with v.
func clone(v reflect.Value, depth int) reflect.Value {
	c := reflect.New(v.Type()).Elem()
	c.Set(v)
	switch kind := v.Kind(); {
	case depth > maxDepth:
	case kind == reflect.Pointer && !v.IsNil() && isPlain(v.Type()):
		c.Set(clone(v.Elem(), depth).Addr())
	case kind == reflect.Struct:
		for field, value := range c.Fields() {
			if field.IsExported() {
				value.Set(clone(value, depth+1))
			}
		}
	case kind == reflect.Map && !v.IsNil():
		c.Set(reflect.MakeMap(v.Type()))
		for key, value := range v.Seq2() {
			c.SetMapIndex(key, clone(value, depth+1))
		}
	case kind == reflect.Slice && !v.IsNil():
		c.Set(reflect.MakeSlice(v.Type(), v.Len(), v.Len()))
		fallthrough
	case kind == reflect.Array:
		for i := range v.Len() {
			c.Index(i).Set(clone(v.Index(i), depth+1))
		}
	}
	return c
}

// firstDifference names a field in which two values of a plugin differ, or returns "".
func firstDifference(a, b reflect.Value) string {
	var first, second facts.List
	first.AddConfig("", a)
	second.AddConfig("", b)
	for _, fact := range slices.Concat(second, first) {
		if !slices.Contains(first, fact) || !slices.Contains(second, fact) {
			return fact.Name
		}
	}
	return ""
}
