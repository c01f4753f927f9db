package kinds

import (
	"cmp"
	"fmt"
	"reflect"
	"unsafe"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/internal/state/schema"
)

// maxDepth ends the walk of a plugin that holds itself.
const maxDepth = 8

// valueOf returns the value of a plugin that was listed by value or by pointer.
func valueOf(plugin ecs.Plugin) reflect.Value { return reflect.Indirect(reflect.ValueOf(plugin)) }

// isScalar reports whether a kind is a number or a bool.
func isScalar(kind reflect.Kind) bool {
	return kind >= reflect.Bool && kind <= reflect.Float64 && kind != reflect.Uintptr
}

// isPlain reports whether a pointer leads to parameters alone, and not to something
// shared such as a level or a server.
func isPlain(pointer reflect.Type) bool {
	if isScalar(pointer.Elem().Kind()) {
		return true
	}
	_, err := schema.Of(pointer.Elem())
	return err == nil
}

// addressable returns a shallow copy that can be written.
func addressable(v reflect.Value) reflect.Value {
	c := reflect.New(v.Type()).Elem()
	c.Set(v)
	return c
}

// isOpen reports whether a pointer leads to a struct with only exported fields, which is safe to copy.
func isOpen(pointer reflect.Type) bool {
	if pointer.Elem().Kind() != reflect.Struct {
		return false
	}
	for field := range pointer.Elem().Fields() {
		if !field.IsExported() {
			return false
		}
	}
	return true
}

// clone returns an addressable copy that shares no parameter with v.
func clone(v reflect.Value) reflect.Value { return copyOf(v, false, 0) }

// isolate is clone for a game's edit, which may write to more than parameters. It also
// copies unexported fields, and what interfaces and open pointers hold.
func isolate(v reflect.Value) reflect.Value { return copyOf(v, true, 0) }

func copyOf(v reflect.Value, whole bool, depth int) reflect.Value {
	c := addressable(v)
	switch kind := v.Kind(); {
	case depth > maxDepth:
	case kind == reflect.Pointer && !v.IsNil() && (isPlain(v.Type()) || whole && isOpen(v.Type())):
		c.Set(copyOf(v.Elem(), whole, depth).Addr())
	case kind == reflect.Interface && !v.IsNil() && whole:
		c.Set(copyOf(v.Elem(), whole, depth+1))
	case kind == reflect.Struct:
		for field, value := range c.Fields() {
			if (whole || field.IsExported()) && !isScalar(value.Kind()) {
				exposed(value).Set(copyOf(exposed(value), whole, depth+1))
			}
		}
	case kind == reflect.Map && !v.IsNil():
		c.Set(reflect.MakeMap(v.Type()))
		for item := v.MapRange(); item.Next(); {
			c.SetMapIndex(item.Key(), copyOf(item.Value(), whole, depth+1))
		}
	case kind == reflect.Slice && !v.IsNil():
		c.Set(reflect.MakeSlice(v.Type(), v.Len(), v.Len()))
		reflect.Copy(c, v)
		fallthrough
	case kind == reflect.Array:
		for i := 0; i < v.Len() && !isScalar(v.Type().Elem().Kind()); i++ {
			c.Index(i).Set(copyOf(v.Index(i), whole, depth+1))
		}
	}
	return c
}

// same is reflect.DeepEqual, except that a function, or NaN, equals itself.
func same(a, b reflect.Value, depth int) bool {
	if !a.IsValid() || !b.IsValid() || a.Type() != b.Type() {
		return a.IsValid() == b.IsValid() && !a.IsValid()
	}
	switch a.Kind() {
	case reflect.Func:
		// Closures of one literal share their code, so only the closure's own address tells them apart.
		address := func(f reflect.Value) unsafe.Pointer { return *(*unsafe.Pointer)(addressable(f).Addr().UnsafePointer()) }
		return address(a) == address(b)
	case reflect.Pointer:
		return reflect.DeepEqual(a.Interface(), b.Interface()) || depth < maxDepth && same(a.Elem(), b.Elem(), depth+1)
	case reflect.Interface:
		return same(a.Elem(), b.Elem(), depth)
	case reflect.Struct:
		a, b = addressable(a), addressable(b)
		for i := range a.NumField() {
			if !same(exposed(a.Field(i)), exposed(b.Field(i)), depth) {
				return false
			}
		}
	case reflect.Slice, reflect.Array:
		for i := range a.Len() {
			if i >= b.Len() || !same(a.Index(i), b.Index(i), depth) {
				return false
			}
		}
		return a.Len() == b.Len()
	case reflect.Map:
		for item := a.MapRange(); item.Next(); {
			if !same(item.Value(), b.MapIndex(item.Key()), depth) {
				return false
			}
		}
		return a.Len() == b.Len()
	case reflect.Float32, reflect.Float64:
		return cmp.Compare(a.Float(), b.Float()) == 0
	default:
		return a.Equal(b)
	}
	return true
}

// exposed returns an addressable field as though it were exported.
func exposed(field reflect.Value) reflect.Value {
	return reflect.NewAt(field.Type(), field.Addr().UnsafePointer()).Elem()
}

// differences names the parts in which two values of a plugin differ, and which are not parameters.
type differences struct {
	// exported are strings, functions, the lengths of lists and so on.
	exported, unexported []string
}

func untunable(a, b reflect.Value, name string) (d differences) {
	d.find(a, b, name, 0)
	return d
}

func (d *differences) find(a, b reflect.Value, name string, depth int) {
	switch kind := a.Kind(); {
	case depth > maxDepth:
	case isScalar(kind):
		if !a.Equal(b) && (isHuge(a) || isHuge(b)) {
			d.exported = append(d.exported, name+", an integer beyond 2^53,")
		}
	case kind == reflect.Pointer && !a.IsNil() && !b.IsNil() && isPlain(a.Type()):
		d.find(a.Elem(), b.Elem(), name, depth)
	case kind == reflect.Pointer && isScalar(a.Type().Elem().Kind()):
	case kind == reflect.Struct:
		a, b = addressable(a), addressable(b)
		for field, value := range a.Fields() {
			if other := b.Field(field.Index[0]); field.IsExported() {
				d.find(value, other, name+"."+field.Name, depth+1)
			} else if !same(exposed(value), exposed(other), 0) {
				d.unexported = append(d.unexported, name+"."+field.Name)
			}
		}
	case (kind == reflect.Slice || kind == reflect.Array) && a.Len() != b.Len():
		d.exported = append(d.exported, fmt.Sprintf("%s[%d]", name, min(a.Len(), b.Len())))
	case kind == reflect.Slice || kind == reflect.Array:
		for i := range a.Len() {
			d.find(a.Index(i), b.Index(i), fmt.Sprintf("%s[%d]", name, i), depth+1)
		}
	case kind == reflect.Map && a.Type().Key().Kind() == reflect.String && a.Len() == b.Len():
		for _, key := range sortedKeys(a) {
			if !b.MapIndex(key).IsValid() {
				d.exported = append(d.exported, name)
				return
			}
			d.find(a.MapIndex(key), b.MapIndex(key), fmt.Sprintf("%s[%q]", name, key), depth+1)
		}
	case !same(a, b, 0):
		d.exported = append(d.exported, name)
	}
}

// isHuge reports whether a value is an integer that a tuning's float64 may round.
func isHuge(v reflect.Value) bool {
	const most = 1 << 53
	return v.CanInt() && (v.Int() > most || v.Int() < -most) || v.CanUint() && v.Uint() > most
}
