package schema

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"strconv"
	"strings"
)

// Tags are the options of a `net:"..."` tag. A struct's or array's tags reach
// every field inside it.
type Tags struct {
	Proxy    bool // other players see it
	Owner    bool // only the owner sees it
	Angle    bool // degrees, sent in 16 bits
	Discrete bool // a change is sent at once, and never blended
	Position bool // says where an entity is
	Press    bool // input that one move uses up
	Used     bool // marks the elements in use of the array that ends its struct
	Subject  bool // says what an event is about
	HasMin   bool
	HasMax   bool
	Min, Max float64
	Step     float64
}

func (t Tags) with(tag string) (Tags, error) {
	flags := map[string]*bool{
		"proxy": &t.Proxy, "owner": &t.Owner, "angle": &t.Angle, "discrete": &t.Discrete, "position": &t.Position, "press": &t.Press,
		"used": &t.Used, "subject": &t.Subject,
	}
	numbers := map[string]*float64{"min": &t.Min, "max": &t.Max, "step": &t.Step}
	for option := range strings.SplitSeq(tag, ",") {
		key, text, hasValue := cutOption(option)
		switch {
		case key == "" && !hasValue:
		case flags[key] != nil && !hasValue:
			*flags[key] = true
		case numbers[key] != nil:
			value, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
			if err != nil || math.IsNaN(value) || math.IsInf(value, 0) || key == "step" && value <= 0 {
				return t, fmt.Errorf("tag option %q needs a finite number, above zero for a step", option)
			}
			*numbers[key] = value
			t.HasMin, t.HasMax = t.HasMin || key == "min", t.HasMax || key == "max"
		default:
			return t, fmt.Errorf("unknown tag option %q: known are proxy, owner, angle, discrete, position, press, used, subject, min=, max= and step=", option)
		}
	}
	return t, nil
}

// OwnFlags returns the options without a value in a member's own tag.
func OwnFlags(member reflect.StructField) (flags []string) {
	for option := range strings.SplitSeq(member.Tag.Get("net"), ",") {
		if key, _, hasValue := cutOption(option); !hasValue {
			flags = append(flags, key)
		}
	}
	return flags
}

func cutOption(option string) (key, text string, hasValue bool) {
	key, text, hasValue = strings.Cut(option, "=")
	return strings.ToLower(strings.TrimSpace(key)), text, hasValue
}

func (f *Field) checkTags() error {
	switch {
	case (f.Angle || f.Step != 0 || f.Position) && !f.IsFloat():
		return errors.New("angle, step and position are for floats")
	case f.Angle && (f.Step != 0 || f.HasMin || f.HasMax):
		return errors.New("an angle takes no min, max or step")
	case f.Press && f.Kind != reflect.Bool:
		return errors.New("press is for bools")
	case f.Kind == reflect.Bool && (f.HasMin || f.HasMax):
		return errors.New("a bool takes no min or max")
	case f.HasMax && f.Min >= f.Max:
		return fmt.Errorf("min %v is not below max %v", f.Min, f.Max)
	case f.HasMin && !f.HasMax:
		return errors.New("min needs a max")
	}
	return nil
}

// Signature says how a field is stored and sent, for peers to compare.
func (f *Field) Signature() string {
	text := f.Kind.String()
	if f.Kind == reflect.Int || f.Kind == reflect.Uint {
		text += strconv.Itoa(8 * f.Size)
	}
	for _, flag := range []struct {
		set  bool
		name string
	}{{f.Proxy, " proxy"}, {f.Owner, " owner"}, {f.Angle, " angle"}} {
		if flag.set {
			text += flag.name
		}
	}
	if f.HasMax {
		text += fmt.Sprintf(" from %v to %v", f.Min, f.Max)
	}
	if f.Step != 0 {
		text += fmt.Sprintf(" by %v", f.Step)
	}
	return text
}
