package forced

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/exact"
)

// levelEnough is how far above or below the character a target may be, in metres,
// and still count as on its floor.
const levelEnough = 0.05

// rises tells a path's own heights from the noise of rounding or of an animation:
// a hundredth of its length, but at least a millimetre and at most levelEnough.
func rises(height, length float64) bool { return height > min(max(length/100, 0.001), levelEnough) }

// place is what a path needs to know of the character.
type place struct {
	position mgl64.Vec3
	yaw      float64
	scale    float64
}

func (l *leg) share(ticks uint32) float64 { return float64(ticks) / float64(max(l.Ticks, 1)) }

// lift is an arc's height over its straight line.
func (l *leg) lift(ticks uint32) float64 {
	u := l.share(ticks)
	return float64(4 * float64(l.Amount) * u * (1 - u))
}

// aim turns a target into the line that reaches it from here in the time left.
func (l *leg) aim(from mgl64.Vec3, elapsed uint32) {
	if l.Shape != aimed {
		return
	}
	gap := l.vector().Sub(from)
	gap[1] += l.lift(elapsed)
	gap = exact.Scale(gap, 1/(1-l.share(elapsed)))
	l.Shape = toTarget
	l.Vector = narrow(gap)
	l.Rises = rises(math.Abs(float64(l.Amount)), exact.Len(gap)) || math.Abs(gap[1]) > levelEnough
}

// travel returns how far a leg carries the character between two of its times.
// Each shape is in closed form, so the pieces add up however time is cut. clip is nil unless the leg follows one.
func (l *leg) travel(clip *bakedClip, from, to uint32, at place, vertical bool) (d mgl64.Vec3) {
	switch {
	case l.Shape == line || l.Shape == toTarget:
		d = exact.Scale(l.vector(), l.share(to-from))
		d[1] += l.lift(to) - l.lift(from)
	case l.Shape == radial:
		return l.spread(float64(to-from)*tickSeconds, at, vertical)
	case clip != nil:
		keys := clip.keys
		d = exact.RotateY(keys.at(to).Sub(keys.at(from)), float64(l.Amount))
	}
	if !vertical {
		d[1] = 0
	}
	return exact.Scale(d, at.scale)
}

func (l *leg) spread(seconds float64, at place, vertical bool) mgl64.Vec3 {
	away := at.position.Sub(l.vector())
	if !vertical {
		away[1] = 0
	}
	distance, radius := exact.Len(away), float64(l.Radius)
	gain := float64(float64(l.Amount) * at.scale * seconds)
	if radius > 0 {
		// Beyond this, a pull has reached the centre from anywhere that it can start.
		const steepest = 50
		gain = max(radius-distance, 0) * (1 - exact.Exp(min(-gain/radius, steepest)))
	}
	gain = max(gain, -distance)
	if distance == 0 {
		return exact.Scale(exact.Forward(at.yaw), -gain)
	}
	return exact.Scale(away, gain/distance)
}
