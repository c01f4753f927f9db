package forced

import (
	"fmt"
	"math"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/systems"
)

const (
	// tick divides every move's length, so timers lose nothing to rounding.
	tick        = 50 * time.Microsecond
	tickSeconds = 50e-6
	maxDuration = time.Hour
	maxDistance = 1e6
)

// Leg is one stretch of a forced move. It lasts more than 0 and at most an hour.
// Its parameters are kept as float32s.
type Leg struct {
	shape    shape
	vector   mgl64.Vec3
	amount   float64
	radius   float64
	curve    string
	duration time.Duration
}

type shape uint8

const (
	_        shape = iota
	line           // vector is the offset, and amount the height of an arc over it
	aimed          // a line whose vector is still the target
	radial         // vector is the centre, and amount the speed
	onCurve        // amount is the yaw
	toTarget       // an aimed leg that has become a line
	// These are aimed and radial with a vector in the space of a deck.
	aimedAboard
	radialAboard
)

// Constant moves at a velocity.
func Constant(velocity mgl64.Vec3, duration time.Duration) Leg {
	return Arc(exact.Scale(velocity, float64(duration)/float64(time.Second)), 0, duration)
}

// MoveTo moves to a position in a straight line, aimed as the leg begins. A position on
// or up to 4 m over a moving deck goes along with the deck, as does the centre of Radial.
func MoveTo(target mgl64.Vec3, duration time.Duration) Leg { return ArcTo(target, 0, duration) }

// Arc jumps by an offset, on a parabola that is so high over the middle of the straight line.
func Arc(offset mgl64.Vec3, height float64, duration time.Duration) Leg {
	return Leg{shape: line, vector: offset, amount: height, duration: duration}
}

// ArcTo is Arc to a position, aimed as the leg begins.
func ArcTo(target mgl64.Vec3, height float64, duration time.Duration) Leg {
	return Leg{shape: aimed, vector: target, amount: height, duration: duration}
}

// Radial pushes away from a centre or, at a negative speed, pulls as far as the
// centre. The speed fades evenly to nothing at the radius; with a radius of 0 it
// is the same everywhere. It is horizontal unless the move's Gravity is Off.
func Radial(centre mgl64.Vec3, speed, radius float64, duration time.Duration) Leg {
	return Leg{shape: radial, vector: centre, amount: speed, radius: radius, duration: duration}
}

// Along follows a Clip for its whole length, turned to a yaw.
func Along(curve string, yaw float64) Leg {
	return Leg{shape: onCurve, curve: curve, amount: exact.WrapAngle(yaw)}
}

// leg is a Leg as state and effects hold it.
type leg struct {
	Vector         [3]float32
	Amount, Radius float32
	Ticks          uint32
	// Of is the number of the clip that the leg follows. For a leg with a position, it is the deck under that, or zero.
	Of    uint16 `save:"-"`
	Shape shape
	// Rises says that the path has heights of its own.
	Rises bool
}

func (l *leg) vector() mgl64.Vec3 {
	return mgl64.Vec3{float64(l.Vector[0]), float64(l.Vector[1]), float64(l.Vector[2])}
}

func narrow(v mgl64.Vec3) [3]float32 { return [3]float32{float32(v[0]), float32(v[1]), float32(v[2])} }

func ticksOf(d time.Duration) uint32 { return uint32((d + tick - 1) / tick) }

func inReach(values ...float64) bool {
	for _, v := range values {
		if !(v >= -maxDistance && v <= maxDistance) {
			return false
		}
	}
	return true
}

// pack takes a function that reads the character's own version of a clip.
func (l *Leg) pack(clips clips, own func(systems.ConfigHandle[Clip]) *Clip) (leg, error) {
	packed := leg{Vector: narrow(l.vector), Amount: float32(l.amount), Radius: float32(l.radius), Shape: l.shape}
	duration := l.duration
	switch l.shape {
	case line:
		packed.Rises = rises(max(math.Abs(l.amount), math.Abs(l.vector[1])), exact.Len(l.vector))
	case onCurve:
		index, found := clips.find(l.curve)
		if !found {
			return leg{}, fmt.Errorf("forced.Plugin has no curve named %q", l.curve)
		}
		curve := &own(clips[index].config).baked
		packed.Of = uint16(index)
		packed.Rises = curve.rises
		duration = curve.keys.length()
	}
	switch {
	case duration <= 0 || duration > maxDuration:
		return leg{}, fmt.Errorf("it lasts %v, want above 0 and at most %v", duration, maxDuration)
	case !inReach(l.vector[0], l.vector[1], l.vector[2]):
		return leg{}, fmt.Errorf("its offset or position is %v, want numbers within %g", l.vector, maxDistance)
	case !inReach(l.amount):
		return leg{}, fmt.Errorf("its height, speed or yaw is %g, want a number within %g", l.amount, maxDistance)
	case !inReach(l.radius) || l.radius < 0:
		return leg{}, fmt.Errorf("its radius is %g, want 0 to %g", l.radius, maxDistance)
	}
	packed.Ticks = ticksOf(duration)
	return packed, nil
}
