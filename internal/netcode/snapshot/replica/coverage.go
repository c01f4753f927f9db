package replica

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/net"
)

// Coverage is a sphere in which every character is marked, unless the game hides
// it. The zero value covers nothing.
type Coverage struct {
	// centre and radius are in coverageSteps.
	centre [3]int32
	radius int32
}

// coverageSteps is how many steps make a metre.
const coverageSteps = 4

// NewCoverage returns a quantized sphere.
func NewCoverage(centre mgl64.Vec3, radius float64) (c Coverage) {
	const largest = 1 << 30
	for axis, v := range centre {
		c.centre[axis] = int32(math.Round(min(max(float64(v*coverageSteps), -largest), largest)))
	}
	c.radius = int32(min(float64(radius*coverageSteps), largest))
	return c
}

// Centre returns the sphere's centre.
func (c *Coverage) Centre() mgl64.Vec3 {
	return exact.Scale(mgl64.Vec3{float64(c.centre[0]), float64(c.centre[1]), float64(c.centre[2])}, 1.0/coverageSteps)
}

// Radius returns the sphere's radius in metres.
func (c *Coverage) Radius() float64 { return float64(c.radius) / coverageSteps }

// Exclude shrinks the sphere to leave out a character at a distance from its centre.
func (c *Coverage) Exclude(distance float64) {
	if distance <= c.Radius() {
		c.radius = max(int32(math.Ceil(float64(distance*coverageSteps)))-1, 0)
	}
}

// Contains reports whether another sphere lies within this one.
func (c *Coverage) Contains(centre mgl64.Vec3, radius float64) bool {
	return c.radius > 0 && exact.Distance(centre, c.Centre())+radius <= c.Radius()
}

func (c *Coverage) write(w *net.BitWriter) {
	if w.Bool(c.radius > 0); c.radius > 0 {
		w.Uint(uint64(c.radius))
		for _, v := range c.centre {
			w.Int(int64(v))
		}
	}
}

// read leaves the sphere unchanged if the run has none.
func (c *Coverage) read(r *net.BitReader) {
	if r.Bool() {
		c.radius = int32(r.Count(math.MaxInt32))
		for axis := range c.centre {
			c.centre[axis] = int32(r.Int())
		}
	}
}
