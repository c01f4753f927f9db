package gltffile

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"sort"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	schema "github.com/qmuntal/gltf"

	"github.com/surefoot-go/surefoot/exact"
)

// The interpolations.
const (
	linear = "LINEAR"
	step   = "STEP"
	cubic  = "CUBICSPLINE"
)

const longestClip = time.Hour

// track is one property of a node over time.
type track struct {
	property      property
	interpolation string
	times         []time.Duration
	// output has each key's value. In a cubic track, that lies between its two tangents.
	output *accessor
}

// keyTimes returns at least one time. They are rounded to microseconds, which
// drops what a float32 adds to a round number.
func (f *file) keyTimes(index int) ([]time.Duration, error) {
	input, err := f.accessor(index, schema.AccessorScalar)
	switch {
	case err != nil:
		return nil, err
	case input.component != typeFloat32:
		return nil, fmt.Errorf("accessor %d does not hold floats", index)
	case input.count == 0:
		return nil, fmt.Errorf("accessor %d has no keys", index)
	}
	if err := f.countKeys(input.count); err != nil {
		return nil, err
	}
	times := make([]time.Duration, input.count)
	earliest := 0.0
	for i := range times {
		seconds := input.scalar(i)
		if !(seconds >= earliest && seconds <= longestClip.Seconds()) {
			return nil, fmt.Errorf("key %d is at %g s, want %g to %g", i, seconds, earliest, longestClip.Seconds())
		}
		times[i] = time.Duration(math.Round(exact.Mul(seconds, 1e6))) * time.Microsecond
		earliest = seconds
	}
	return times, nil
}

func (f *file) openTrack(sampler *samplerJSON, times []time.Duration, p property) (t *track, err error) {
	t = &track{property: p, interpolation: cmp.Or(sampler.Interpolation, linear), times: times}
	want := len(times)
	switch t.interpolation {
	case linear, step:
	case cubic:
		want *= 3
	default:
		return nil, fmt.Errorf("interpolation %.40q: %w", t.interpolation, errors.ErrUnsupported)
	}
	shape := schema.AccessorVec3
	if p == rotation {
		shape = schema.AccessorVec4
	}
	if t.output, err = f.accessor(sampler.Output, shape); err != nil {
		return nil, err
	}
	if t.output.count != want {
		return nil, fmt.Errorf("accessor %d has %d values, want %d for %d %s keys", sampler.Output, t.output.count, want, len(times), t.interpolation)
	}
	for i := range want {
		if v := t.output.vector(i); v.Sub(v) != (mgl64.Vec4{}) {
			return nil, fmt.Errorf("value %d is %v, which is not finite", i, v)
		}
	}
	for key := range times {
		if p == rotation && length(t.value(key)) == 0 {
			return nil, fmt.Errorf("key %d is not a unit quaternion", key)
		}
	}
	return t, nil
}

func (t *track) value(key int) mgl64.Vec4 {
	if t.interpolation == cubic {
		return t.output.vector(3*key + 1)
	}
	return t.output.vector(key)
}

// at holds the first value before the first key, and the last after the last.
func (t *track) at(now time.Duration) mgl64.Vec4 {
	to := sort.Search(len(t.times), func(i int) bool { return t.times[i] > now })
	from := to - 1
	if to == 0 || to == len(t.times) || t.interpolation == step {
		return t.value(max(from, 0))
	}
	span := t.times[to] - t.times[from]
	share := float64(now-t.times[from]) / float64(span)
	switch {
	case t.interpolation == cubic:
		return t.spline(from, share, float64(span)/float64(time.Second))
	case t.property == rotation:
		return slerp(t.value(from), t.value(to), share)
	}
	return weigh(t.value(from), 1-share, t.value(to), share)
}

// spline is the Hermite curve from a key to the next. Tangents are per second.
func (t *track) spline(from int, share, seconds float64) mgl64.Vec4 {
	rest := 1 - share
	arrived := exact.Mul(share*share, 1+rest+rest)
	values := weigh(t.value(from), 1-arrived, t.value(from+1), arrived)
	out, in := t.output.vector(3*from+2), t.output.vector(3*from+3)
	return weigh(values, 1, weigh(out, rest, in, -share), share*rest*seconds)
}

// varies reports whether the track changes by more than an exporter's rounding.
func (t *track) varies() bool {
	const rounding = 1e-4
	first := t.value(0)
	differs := func(v mgl64.Vec4) bool {
		if t.property == rotation {
			from, to := align(first, v)
			return length(to.Sub(from)) > rounding
		}
		return length(v.Sub(first)) > rounding
	}
	for key := 1; key < len(t.times); key++ {
		// A spline can leave a value and come back to it.
		if differs(t.value(key)) || differs(t.at(t.times[key]-(t.times[key]-t.times[key-1])/3)) {
			return true
		}
	}
	return false
}

// slerp turns at a steady rate, the short way round.
func slerp(a, b mgl64.Vec4, share float64) mgl64.Vec4 {
	a, b = align(a, b)
	half := exact.Atan2(length(a.Sub(b)), length(a.Add(b)))
	angle := half + half
	if angle == 0 {
		return a
	}
	ofA, _ := exact.SinCos(exact.Mul(1-share, angle))
	ofB, _ := exact.SinCos(exact.Mul(share, angle))
	return unit(weigh(a, ofA, b, ofB))
}

// align returns two rotations at unit length, and with the signs that bring them nearest.
func align(a, b mgl64.Vec4) (mgl64.Vec4, mgl64.Vec4) {
	if dot(a, b) < 0 {
		b = mgl64.Vec4{}.Sub(b)
	}
	return unit(a), unit(b)
}

func weigh(a mgl64.Vec4, ofA float64, b mgl64.Vec4, ofB float64) mgl64.Vec4 {
	for i := range a {
		a[i] = exact.Mul(a[i], ofA) + exact.Mul(b[i], ofB)
	}
	return a
}

func dot(a, b mgl64.Vec4) float64 { return exact.Dot(a.Vec3(), b.Vec3()) + exact.Mul(a[3], b[3]) }

func length(v mgl64.Vec4) float64 { return math.Sqrt(dot(v, v)) }

func unit(v mgl64.Vec4) mgl64.Vec4 { return weigh(v, 1/length(v), v, 0) }
