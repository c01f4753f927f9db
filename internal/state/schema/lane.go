package schema

import (
	"errors"
	"fmt"
	"math"
	"math/bits"
	"reflect"
	"unsafe"

	"github.com/surefoot-go/surefoot/exact"
)

const (
	angleSteps = 1 << 16
	// defaultSteps divides a ranged float that names no step.
	defaultSteps = 1000
)

type storage uint8

const (
	storeBool storage = iota
	storeInt
	storeUint
	storeStepped
	storeAngle
	storeFloat32 // a float with no step travels as a float32's bits
)

// Lane is a field quantized to 32 bits or fewer. A 64-bit integer with no
// range takes two lanes.
type Lane struct {
	Field *Field
	Code
	storage      storage
	size, offset int
	scale        float64
}

// Lanes quantizes a field.
func Lanes(f *Field) ([]Lane, error) {
	lane := Lane{Field: f, size: f.Size, offset: f.Offset}
	var err error
	switch {
	case f.Kind == reflect.Bool:
		lane.Code = Unsigned(1)
	case f.Angle:
		lane.storage, lane.Code = storeAngle, Unsigned(16)
	case f.IsFloat() && f.Step == 0 && !f.HasMax:
		lane.storage, lane.Code = storeFloat32, Code{Max: math.MaxUint32, Bits: 32, Opaque: true}
	case f.IsFloat():
		err = lane.step()
	case f.HasMax:
		err = lane.rangeOfInteger()
	case f.Size == 8:
		lane.storage = storeUint
		lane.size = 4
		lane.Code = Unsigned(32)
		high := lane
		high.offset += 4
		return []Lane{lane, high}, nil
	default:
		lane.storage, lane.Code = storeUint, Unsigned(8*f.Size)
	}
	return []Lane{lane}, err
}

func (l *Lane) step() error {
	f := l.Field
	l.storage, l.scale = storeStepped, defaultSteps/(f.Max-f.Min)
	if f.Step != 0 {
		l.scale = 1 / f.Step
	}
	if !f.HasMax {
		return l.setRange(math.MinInt32, math.MaxInt32)
	}
	// The slack keeps a limit that is a whole number of steps from rounding inwards.
	const slack = 1e-6
	return l.setRange(math.Ceil(float64(f.Min*l.scale)-slack), math.Floor(float64(f.Max*l.scale)+slack))
}

func (l *Lane) rangeOfInteger() error {
	f := l.Field
	l.storage = storeUint
	low, high := 0.0, math.Ldexp(1, 8*f.Size)-1
	if f.isSigned() {
		l.storage = storeInt
		low = -math.Ldexp(1, 8*f.Size-1)
		high = math.Ldexp(1, 8*f.Size-1) - 1
	}
	if f.Min < low || f.Max > high || f.Min != math.Floor(f.Min) || f.Max != math.Floor(f.Max) {
		return fmt.Errorf("a %s cannot run from %v to %v", f.Kind, f.Min, f.Max)
	}
	return l.setRange(f.Min, f.Max)
}

func (l *Lane) setRange(low, high float64) error {
	if low < math.MinInt32 || high > math.MaxInt32 || low >= high {
		return errors.New("its range must span at least one step and stay within 2^31 steps of zero")
	}
	l.Min, l.Max = int64(low), int64(high)
	l.Bits = bits.Len64(uint64(l.Max - l.Min))
	return nil
}

// Zero returns the lane's value for a zero field.
func (l *Lane) Zero() uint32 { return uint32(min(max(0, l.Min), l.Max) - l.Min) }

// Get quantizes the field of the struct at p. A value out of range becomes the
// nearest in range, and NaN becomes zero.
func (l *Lane) Get(p unsafe.Pointer) uint32 {
	p = unsafe.Add(p, l.offset)
	switch l.storage {
	case storeBool:
		return uint32(*(*uint8)(p))
	case storeStepped:
		return l.Quantize(l.float(p))
	case storeAngle:
		return QuantizeAngle(l.float(p))
	case storeFloat32:
		if v := l.float(p); v == v {
			return math.Float32bits(float32(min(max(v, -math.MaxFloat32), math.MaxFloat32)))
		}
		return 0
	case storeInt:
		shift := 64 - 8*l.size
		return uint32(min(max(int64(l.integer(p)<<shift)>>shift, l.Min), l.Max) - l.Min)
	default:
		return uint32(min(max(l.integer(p), uint64(l.Min)), uint64(l.Max)) - uint64(l.Min))
	}
}

// Offset returns where in its struct the lane's value is.
func (l *Lane) Offset() int { return l.offset }

// Quantize returns a stepped float's lane value.
func (l *Lane) Quantize(v float64) uint32 {
	steps := v * l.scale
	switch {
	case steps >= float64(l.Max):
		return uint32(l.Max - l.Min)
	case steps > float64(l.Min):
		return uint32(nearest(steps) - l.Min)
	case steps != steps:
		return l.Zero()
	}
	return 0
}

// QuantizeAngle returns an angle's lane value.
func QuantizeAngle(degrees float64) uint32 {
	if degrees-degrees != 0 {
		return 0
	}
	return uint32(nearest(exact.WrapAngle(degrees)*(angleSteps/360.0))) % angleSteps
}

func nearest(v float64) int64 { return int64(math.Floor(float64(v) + 0.5)) }

// Set stores a lane value in the field of the struct at p.
func (l *Lane) Set(p unsafe.Pointer, v uint32) {
	if l.storage >= storeStepped {
		l.SetFloat(p, l.Float(v))
		return
	}
	p = unsafe.Add(p, l.offset)
	switch n := int64(v) + l.Min; l.size {
	case 1:
		*(*uint8)(p) = uint8(n)
	case 2:
		*(*uint16)(p) = uint16(n)
	case 4:
		*(*uint32)(p) = uint32(n)
	default:
		*(*int64)(p) = n
	}
}

// Float returns the number that a float's lane value stands for.
func (l *Lane) Float(v uint32) float64 {
	switch l.storage {
	case storeAngle:
		if v > angleSteps/2 {
			return float64(int(v)-angleSteps) * (360.0 / angleSteps)
		}
		return float64(v) * (360.0 / angleSteps)
	case storeFloat32:
		if f := float64(math.Float32frombits(v)); f-f == 0 {
			return f
		}
		return 0
	}
	return float64(int64(v)+l.Min) / l.scale
}

// SetFloat stores a number in a float field of the struct at p.
func (l *Lane) SetFloat(p unsafe.Pointer, v float64) {
	if p = unsafe.Add(p, l.offset); l.size == 8 {
		*(*float64)(p) = v
	} else {
		*(*float32)(p) = float32(v)
	}
}

// AddFloat adds to a float field of the struct at p.
func (l *Lane) AddFloat(p unsafe.Pointer, v float64) {
	l.SetFloat(p, l.float(unsafe.Add(p, l.offset))+v)
}

// Blends reports whether the lane is a float that is drawn between its values.
func (l *Lane) Blends() bool { return l.storage >= storeStepped && !l.Field.Discrete }

// Blend stores the value a share t of the way between two lane values. One that
// does not blend has the first value until it has switched.
func (l *Lane) Blend(p unsafe.Pointer, from, to uint32, t float64, switched bool) {
	switch {
	case from != to && l.Blends():
		var mix Mix
		mix.Begin(l, from, to)
		mix.Set(p, t)
	case switched:
		l.Set(p, to)
	default:
		l.Set(p, from)
	}
}

// Mix is a float's way from one value to another.
type Mix struct {
	from, way       float64
	offset          int32
	isAngle, isWide bool
}

// Begin sets the way for a lane that Blends.
func (m *Mix) Begin(l *Lane, from, to uint32) {
	m.from = l.Float(from)
	m.way = l.Float(to) - m.from
	m.offset = int32(l.offset)
	m.isAngle = l.storage == storeAngle
	m.isWide = l.size == 8
	if m.isAngle {
		m.way = exact.WrapAngle(m.way)
	}
}

// Set stores the value a share t of the way in the field of the struct at p.
func (m *Mix) Set(p unsafe.Pointer, t float64) {
	v := m.from + float64(t*m.way)
	if m.isAngle && (v > 180 || v <= -180) {
		v = exact.WrapAngle(v)
	}
	if p = unsafe.Add(p, m.offset); m.isWide {
		*(*float64)(p) = v
	} else {
		*(*float32)(p) = float32(v)
	}
}

func (l *Lane) float(p unsafe.Pointer) float64 {
	if l.size == 8 {
		return *(*float64)(p)
	}
	return float64(*(*float32)(p))
}

func (l *Lane) integer(p unsafe.Pointer) uint64 {
	switch l.size {
	case 1:
		return uint64(*(*uint8)(p))
	case 2:
		return uint64(*(*uint16)(p))
	case 4:
		return uint64(*(*uint32)(p))
	}
	return *(*uint64)(p)
}
