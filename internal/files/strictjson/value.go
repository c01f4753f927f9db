package strictjson

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/go-gl/mathgl/mgl64"
)

// Value is a well-formed part of a document. Its methods read it as one type,
// or fail the document.
type Value struct {
	doc    *document
	raw    json.RawMessage
	offset int
	// name is what a message calls it, such as `step 2: "move"`.
	name string
}

func (v Value) end() int { return v.offset + len(v.raw) }

// Name returns what messages call the value.
func (v Value) Name() string { return v.name }

// Called returns the value under another name.
func (v Value) Called(name string) Value {
	v.name = name
	return v
}

// Excerpt returns the start of the value's text, fit for a message.
func (v Value) Excerpt() string { return excerpt(v.raw) }

// Err returns the first fault in the value's document, with its line and column.
func (v Value) Err() error { return v.doc.err }

// Fail notes a fault in the value, after its name.
func (v Value) Fail(format string, args ...any) {
	v.doc.fail(v.offset, v.name+" "+fmt.Sprintf(format, args...))
}

// Want fails the value, and says what it should be.
func (v Value) Want(format string, args ...any) {
	v.Fail("is %s, want %s", excerpt(v.raw), fmt.Sprintf(format, args...))
}

func plain(x float64) string { return strconv.FormatFloat(x, 'f', -1, 64) }

// NumberIn reads a number from low to high, or reports that it is none.
func (v Value) NumberIn(low, high float64) (float64, bool) {
	x, err := strconv.ParseFloat(string(v.raw), 64)
	if err != nil || x < low || x > high {
		return low, false
	}
	return x, true
}

// Number reads a number from low to high.
func (v Value) Number(low, high float64) float64 {
	x, ok := v.NumberIn(low, high)
	if !ok {
		v.Want("a number from %s to %s", plain(low), plain(high))
	}
	return x
}

// Span reads a time from low to high, counted in unit.
func (v Value) Span(low, high float64, unit time.Duration) time.Duration {
	return time.Duration(math.Round(v.Number(low, high) * float64(unit)))
}

// Whole takes 2.0 for 2, as some programs write it.
func (v Value) Whole(high uint64) uint64 {
	if n, err := strconv.ParseUint(string(v.raw), 10, 64); err == nil && n <= high {
		return n
	}
	x, ok := v.NumberIn(0, float64(min(high, 1<<53)))
	if !ok || x != math.Trunc(x) {
		v.Want("a whole number from 0 to %d", high)
	}
	return uint64(x)
}

// Bool reads true or false.
func (v Value) Bool() bool {
	text := string(v.raw)
	if text != "true" && text != "false" {
		v.Want("true or false")
	}
	return text == "true"
}

// Text reads a string, or reports that it is none.
func (v Value) Text() (text string, ok bool) {
	ok = v.raw[0] == '"' && json.Unmarshal(v.raw, &text) == nil
	return text, ok
}

// OneOf returns the name that v is, in any letter case.
func (v Value) OneOf(names ...string) string {
	text, _ := v.Text()
	if text = fold(text); slices.Contains(names, text) {
		return text
	}
	v.Want("one of %s", strings.Join(names, ", "))
	return names[0]
}

// Numbers fills into from a list of exactly that length.
func (v Value) Numbers(into []float64, shape string, low, high float64) {
	count, ok := 0, v.raw[0] == '['
	if ok {
		v.Each("", func(item Value) {
			if ok = ok && count < len(into); ok {
				into[count], ok = item.NumberIn(low, high)
			}
			count++
		})
	}
	if !ok || count != len(into) {
		v.Want("%s, each a number from %s to %s", shape, plain(low), plain(high))
	}
}

// Vector reads [x, y, z], each within a limit of zero.
func (v Value) Vector(limit float64) (vector mgl64.Vec3) {
	v.Numbers(vector[:], "[x, y, z]", -limit, limit)
	return vector
}

// Each visits the items of a list, which are named by noun and a number from 1.
func (v Value) Each(noun string, visit func(item Value)) {
	if v.raw[0] != '[' {
		v.Want("a list")
		return
	}
	decoder := v.open()
	for number := 1; decoder.More() && v.doc.err == nil; number++ {
		item, _ := nextValue(decoder, v)
		item.name = noun + " " + strconv.Itoa(number)
		visit(item)
	}
}

// open returns a decoder that is just inside a list or object.
func (v Value) open() *json.Decoder {
	decoder := json.NewDecoder(bytes.NewReader(v.raw))
	_, _ = decoder.Token()
	return decoder
}

// Members visits an object's values in the file's order.
func (v Value) Members(visit func(key string, member Value)) {
	if v.raw[0] != '{' {
		v.Want("an object")
		return
	}
	for decoder := v.open(); decoder.More() && v.doc.err == nil; {
		token, _ := decoder.Token()
		key, _ := token.(string)
		member, _ := nextValue(decoder, v)
		member.name = fmt.Sprintf("%.40q", key)
		visit(fold(key), member)
	}
}

// Keys says how to read each key of an object into a T.
type Keys[T any] map[string]func(into *T, v Value)

// Read returns the values that the object has. Messages about them start with prefix.
func (k Keys[T]) Read(object Value, prefix string, into *T) map[string]Value {
	given := map[string]Value{}
	object.Members(func(key string, member Value) {
		member.name = prefix + member.name
		if _, twice := given[key]; twice {
			member.Fail("is given twice")
		} else if read := k[key]; read != nil {
			read(into, member)
		} else {
			member.Fail("is an unknown key%s", suggestion(key, k))
		}
		given[key] = member
	})
	return given
}

func fold(name string) string { return strings.ToLower(strings.TrimSpace(name)) }

// Printable replaces what a terminal would act on.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsGraphic(r) {
			return r
		}
		return utf8.RuneError
	}, text)
}
