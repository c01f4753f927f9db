package sim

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

// value is a well-formed part of a document. Its methods read it as one type,
// or fail the document.
type value struct {
	doc    *document
	raw    json.RawMessage
	offset int
	// name is what a message calls it, such as `step 2: "move"`.
	name string
}

func (v value) end() int { return v.offset + len(v.raw) }

func (v value) fail(format string, args ...any) {
	v.doc.fail(v.offset, v.name+" "+fmt.Sprintf(format, args...))
}

func (v value) want(format string, args ...any) {
	v.fail("is %s, want %s", excerpt(v.raw), fmt.Sprintf(format, args...))
}

func plain(x float64) string { return strconv.FormatFloat(x, 'f', -1, 64) }

func (v value) numberIn(low, high float64) (float64, bool) {
	x, err := strconv.ParseFloat(string(v.raw), 64)
	if err != nil || x < low || x > high {
		return low, false
	}
	return x, true
}

func (v value) number(low, high float64) float64 {
	x, ok := v.numberIn(low, high)
	if !ok {
		v.want("a number from %s to %s", plain(low), plain(high))
	}
	return x
}

// span reads a time from low to high, counted in unit.
func (v value) span(low, high float64, unit time.Duration) time.Duration {
	return time.Duration(math.Round(v.number(low, high) * float64(unit)))
}

// whole takes 2.0 for 2, as some programs write it.
func (v value) whole(high uint64) uint64 {
	if n, err := strconv.ParseUint(string(v.raw), 10, 64); err == nil && n <= high {
		return n
	}
	x, ok := v.numberIn(0, float64(min(high, 1<<53)))
	if !ok || x != math.Trunc(x) {
		v.want("a whole number from 0 to %d", high)
	}
	return uint64(x)
}

func (v value) boolean() bool {
	text := string(v.raw)
	if text != "true" && text != "false" {
		v.want("true or false")
	}
	return text == "true"
}

func (v value) text() (text string, ok bool) {
	ok = v.raw[0] == '"' && json.Unmarshal(v.raw, &text) == nil
	return text, ok
}

// oneOf returns the name that v is, in any letter case.
func (v value) oneOf(names ...string) string {
	text, _ := v.text()
	if text = fold(text); slices.Contains(names, text) {
		return text
	}
	v.want("one of %s", strings.Join(names, ", "))
	return names[0]
}

// numbers fills into from a list of exactly that length.
func (v value) numbers(into []float64, shape string, low, high float64) {
	count, ok := 0, v.raw[0] == '['
	if ok {
		v.each("", func(item value) {
			if ok = ok && count < len(into); ok {
				into[count], ok = item.numberIn(low, high)
			}
			count++
		})
	}
	if !ok || count != len(into) {
		v.want("%s, each a number from %s to %s", shape, plain(low), plain(high))
	}
}

func (v value) vector(limit float64) (vector mgl64.Vec3) {
	v.numbers(vector[:], "[x, y, z]", -limit, limit)
	return vector
}

// each visits the items of a list, which are named by noun and a number from 1.
func (v value) each(noun string, visit func(item value)) {
	if v.raw[0] != '[' {
		v.want("a list")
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
func (v value) open() *json.Decoder {
	decoder := json.NewDecoder(bytes.NewReader(v.raw))
	_, _ = decoder.Token()
	return decoder
}

// members visits an object's values in the file's order.
func (v value) members(visit func(key string, member value)) {
	if v.raw[0] != '{' {
		v.want("an object")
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

// keys says how to read each key of an object into a T.
type keys[T any] map[string]func(into *T, v value)

// read returns the values that the object has. Messages about them start with prefix.
func (k keys[T]) read(object value, prefix string, into *T) map[string]value {
	given := map[string]value{}
	object.members(func(key string, member value) {
		member.name = prefix + member.name
		if _, twice := given[key]; twice {
			member.fail("is given twice")
		} else if read := k[key]; read != nil {
			read(into, member)
		} else {
			member.fail("is an unknown key%s", suggestion(key, k))
		}
		given[key] = member
	})
	return given
}

func fold(name string) string { return strings.ToLower(strings.TrimSpace(name)) }

func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsGraphic(r) {
			return r
		}
		return utf8.RuneError
	}, text)
}
