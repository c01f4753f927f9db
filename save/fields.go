package save

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/internal/state/schema"
)

// fields are one value's numbers and bools, by path.
type fields map[string]json.RawMessage

// treatment is how a field is saved.
type treatment uint8

const (
	asItIs treatment = iota
	skipped
	// ifChanged is for a field that should follow a later build's default.
	ifChanged
	worldTime
	entityID
)

// shape is a type as it is saved.
type shape struct {
	name   string
	layout *schema.Layout
	// treatments and elements have one for each of the layout's fields.
	treatments []treatment
	elements   []element
	extents    extents
}

func newShape(layout *schema.Layout) (*shape, error) {
	s := &shape{name: layout.Name, layout: layout, extents: extents{}}
	for i := range layout.Fields {
		how, err := treatmentOf(layout.Type, &layout.Fields[i])
		if err != nil {
			return nil, fmt.Errorf("%s.%s: %w", layout.Name, layout.Fields[i].Path, err)
		}
		s.treatments = append(s.treatments, how)
		s.elements = append(s.elements, elementAt(layout.Fields[i].Path))
		s.extents.add(s.elements[i])
	}
	return s, nil
}

func treatmentOf(owner reflect.Type, field *schema.Field) (treatment, error) {
	switch tag := tagOf(owner, field.Path); {
	case tag == "-" || belongsToMatch(owner, field.Path):
		return skipped, nil
	case tag == "time" && field.Type == reflect.TypeFor[time.Duration]():
		return worldTime, nil
	case tag != "":
		return 0, fmt.Errorf(`its save tag is %q, want "-", or "time" on a time.Duration`, tag)
	case field.Type == reflect.TypeFor[components.NetID]():
		return entityID, nil
	case field.Type == reflect.TypeFor[components.ClientID]():
		return skipped, nil
	case owner == reflect.TypeFor[components.Settings]():
		return ifChanged, nil
	}
	return asItIs, nil
}

// tagOf returns the outermost save tag on the way to a field.
func tagOf(t reflect.Type, path string) string {
	for step := range strings.SplitSeq(path, ".") {
		name, _, _ := strings.Cut(step, "[")
		member, found := t.FieldByName(name)
		if tag := member.Tag.Get("save"); !found || tag != "" {
			return tag
		}
		for t = member.Type; t.Kind() == reflect.Array; {
			t = t.Elem()
		}
	}
	return ""
}

// isEmpty reports whether none of the type is saved.
func (s *shape) isEmpty() bool {
	return len(s.treatments) > 0 && !slices.ContainsFunc(s.treatments, func(how treatment) bool { return how != skipped })
}

func (s *shape) pack(value reflect.Value) []byte {
	packed := make([]byte, s.layout.Size)
	s.layout.Pack(packed, value.UnsafePointer())
	return packed
}

// write lists the fields of a value. It and its default are given as pointers.
func (s *shape) write(c *Copy, value, defaults reflect.Value) (fields, error) {
	packed, usual := s.pack(value), s.pack(defaults)
	if field := s.layout.NotFinite(packed); field != nil {
		return nil, fmt.Errorf("%s.%s is %s", s.name, field.Path, field.Format(packed))
	}
	written := fields{}
	for i, how := range s.treatments {
		field := &s.layout.Fields[i]
		bits := field.Bits(packed)
		isLast := slices.Equal(s.elements[i].indices, s.extents[s.elements[i].pattern])
		switch {
		case how == skipped, how == ifChanged && !field.Differs(packed, usual):
			continue
		case how != ifChanged && bits == 0 && !isLast: // the array's last element implies it
			continue
		case how == worldTime && bits == 0:
			written[field.Path] = json.RawMessage(never)
			continue
		case how == worldTime:
			bits -= uint64(c.Time)
		case how == entityID && bits == uint64(c.ID):
			bits = itself
		case how == entityID:
			bits = 0
		}
		written[field.Path] = formatBits(field, bits)
	}
	return written, nil
}

const (
	// never stands for a world time of zero. As a number, that would mean the moment of saving.
	never = "false"
	// itself stands for the character's own id.
	itself = 1
)

// read sets a value from saved fields, and notes the fields that it cannot take.
func (s *shape) read(c *Copy, value reflect.Value, saved fields) {
	packed, unread := s.pack(value), maps.Clone(saved)
	had := extents{}
	for path := range saved {
		had.add(elementAt(path))
	}
	for i, how := range s.treatments {
		field := &s.layout.Fields[i]
		text, found := saved[field.Path]
		delete(unread, field.Path)
		if how == skipped {
			continue
		}
		if !found {
			if how != ifChanged && had.covers(s.elements[i]) {
				field.SetBits(packed, 0)
			}
			continue
		}
		bits, fits := parseBits(field, string(text))
		switch {
		case how == worldTime && string(text) == never:
			bits = 0
		case !fits:
			c.Lacks(fmt.Sprintf("room for %.40s in %s.%s (%s)", text, s.name, field.Path, field.Kind))
			continue
		case how == worldTime:
			bits += uint64(c.Time)
		case how == entityID && bits == itself:
			bits = uint64(c.ID)
		case how == entityID:
			bits = 0
		}
		field.SetBits(packed, bits)
	}
	s.layout.Unpack(value.UnsafePointer(), packed)
	for _, path := range slices.Sorted(maps.Keys(unread)) {
		if !isEmptyElement(path, string(unread[path])) {
			c.Lacks("field " + s.name + "." + path)
		}
	}
}

// isEmptyElement reports whether a saved field only marks the end of an array, which may then shrink with no loss.
func isEmptyElement(path, text string) bool {
	return strings.Contains(path, "[") && (text == "0" || text == "false")
}

func isSigned(field *schema.Field) bool {
	return field.Kind >= reflect.Int && field.Kind <= reflect.Int64
}

// formatBits writes a float with the fewest digits that give the same bits back.
func formatBits(field *schema.Field, bits uint64) json.RawMessage {
	switch spare := 64 - 8*field.Size; {
	case field.Kind == reflect.Bool:
		return strconv.AppendBool(nil, bits != 0)
	case field.Kind == reflect.Float32:
		return strconv.AppendFloat(nil, float64(math.Float32frombits(uint32(bits))), 'g', -1, 32)
	case field.Kind == reflect.Float64:
		return strconv.AppendFloat(nil, math.Float64frombits(bits), 'g', -1, 64)
	case isSigned(field):
		return strconv.AppendInt(nil, int64(bits)<<spare>>spare, 10)
	}
	return strconv.AppendUint(nil, bits, 10)
}

// parseBits reads a JSON value, which may have been written for another type of number.
func parseBits(field *schema.Field, text string) (bits uint64, fits bool) {
	switch {
	case field.Kind == reflect.Bool && text == "true":
		return 1, true
	case field.Kind == reflect.Bool:
		return 0, text == "false"
	case field.Kind == reflect.Float32:
		value, err := strconv.ParseFloat(text, 32)
		return uint64(math.Float32bits(float32(value))), err == nil
	case field.Kind == reflect.Float64:
		value, err := strconv.ParseFloat(text, 64)
		return math.Float64bits(value), err == nil
	case isSigned(field):
		value, err := strconv.ParseInt(text, 10, 8*field.Size)
		return uint64(value), err == nil
	}
	value, err := strconv.ParseUint(text, 10, 8*field.Size)
	return value, err == nil
}
