package schema

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/surefoot-go/surefoot/net"
)

var (
	errNotText  = errors.New("a string is not UTF-8")
	errOverflow = errors.New("a number does not fit its field")
)

// MessageSignature describes a message type for peers to compare, or names the
// field that cannot be sent. Unlike state, a message may hold strings and slices.
func MessageSignature(t reflect.Type) (string, error) { return signature(t, t.String(), nil) }

func signature(t reflect.Type, path string, within []reflect.Type) (string, error) {
	if slices.Contains(within, t) {
		return "", fmt.Errorf("%s holds its own type", path)
	}
	switch kind := t.Kind(); {
	case isEntity(t):
		return "", errEntity(path)
	case kind == reflect.Struct:
		var members []string
		for member := range t.Fields() {
			if !member.IsExported() {
				return "", fmt.Errorf("%s.%s is not exported, so it would not be sent", path, member.Name)
			}
			text, err := signature(member.Type, path+"."+member.Name, append(within, t))
			if err != nil {
				return "", err
			}
			members = append(members, member.Name+" "+text)
		}
		return "{" + strings.Join(members, "; ") + "}", nil
	case kind == reflect.Array:
		text, err := signature(t.Elem(), path+"[]", append(within, t))
		return fmt.Sprintf("[%d]%s", t.Len(), text), err
	case kind == reflect.Slice:
		text, err := signature(t.Elem(), path+"[]", append(within, t))
		return "[]" + text, err
	case kind == reflect.String || isNumberOrBool(kind):
		return kind.String(), nil
	}
	return "", fmt.Errorf("%s is a %s: a message holds numbers, bools, strings, and slices, arrays and structs of them", path, t.Kind())
}

// WriteMessage writes a value of a type that MessageSignature accepts. It
// refuses what ReadMessage would.
func WriteMessage(w *net.BitWriter, v reflect.Value) error {
	switch {
	case v.Kind() == reflect.Bool:
		w.Bool(v.Bool())
	case v.Kind() == reflect.Uint8:
		w.Bits(v.Uint(), 8)
	case v.CanInt():
		w.Int(v.Int())
	case v.CanUint():
		w.Uint(v.Uint())
	case v.CanFloat() && v.Float()-v.Float() != 0:
		return errNotFinite
	case v.Kind() == reflect.Float32:
		w.Bits(uint64(math.Float32bits(float32(v.Float()))), 32)
	case v.Kind() == reflect.Float64:
		w.Bits(math.Float64bits(v.Float()), 64)
	case v.Kind() == reflect.String:
		if !utf8.ValidString(v.String()) {
			return errNotText
		}
		w.Text(v.String())
	default:
		if v.Kind() == reflect.Slice {
			w.Uint(uint64(v.Len()))
		}
		for i := range partCount(v) {
			if err := WriteMessage(w, part(v, i)); err != nil {
				return err
			}
		}
	}
	return nil
}

// ReadMessage fills v with what WriteMessage wrote.
func ReadMessage(r *net.BitReader, v reflect.Value) {
	switch {
	case v.Kind() == reflect.Bool:
		v.SetBool(r.Bool())
	case v.Kind() == reflect.Uint8:
		v.SetUint(r.Bits(8))
	case v.CanInt():
		n := r.Int()
		failIf(r, v.OverflowInt(n), errOverflow)
		v.SetInt(n)
	case v.CanUint():
		n := r.Uint()
		failIf(r, v.OverflowUint(n), errOverflow)
		v.SetUint(n)
	case v.CanFloat():
		if v.Kind() == reflect.Float32 {
			v.SetFloat(float64(math.Float32frombits(uint32(r.Bits(32)))))
		} else {
			v.SetFloat(math.Float64frombits(r.Bits(64)))
		}
		failIf(r, v.Float()-v.Float() != 0, errNotFinite)
	case v.Kind() == reflect.String:
		v.SetString(r.Text(net.MaxMessage))
		failIf(r, !utf8.ValidString(v.String()), errNotText)
	case v.Kind() == reflect.Slice:
		// The slice grows as elements are read, so a false length allocates nothing.
		for n := r.Count(r.Len()); v.Len() < n && r.Err() == nil; {
			v.Grow(1)
			v.SetLen(v.Len() + 1)
			ReadMessage(r, v.Index(v.Len()-1))
		}
	default:
		for i := range partCount(v) {
			ReadMessage(r, part(v, i))
		}
	}
}

func failIf(r *net.BitReader, bad bool, err error) {
	if bad {
		r.Fail(err)
	}
}

func partCount(v reflect.Value) int {
	if v.Kind() == reflect.Struct {
		return v.NumField()
	}
	return v.Len()
}

func part(v reflect.Value, i int) reflect.Value {
	if v.Kind() == reflect.Struct {
		return v.Field(i)
	}
	return v.Index(i)
}
