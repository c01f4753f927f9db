// Package polygon cuts polygons into triangles, with the same result on every
// target.
package polygon

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/exact"
)

// maxSteps bounds the ear tests of one Cutter to about a second. Each polygon
// adds stepsPerCorner, so that no number of small polygons uses it up.
const (
	maxSteps       = 1 << 27
	stepsPerCorner = 32
)

// gridBits leaves room in a float64 for the products in Side.
const gridBits = 25

// Cutter triangulates polygons and reuses its memory. The zero value is ready.
type Cutter struct {
	ring      []corner
	remaining int
	dents     []int // corners that do not turn left: only they can spoil an ear
	triangles [][3]int
	steps     int
}

type corner struct {
	at         mgl64.Vec2
	prev, next int
	removed    bool
}

// Cut returns triangles that cover the polygon and wind as it does, as indices into points, valid until
// the next call. The polygon may be concave, slightly bent, or have holes joined to its edge. A polygon
// that crosses itself gets some cover. Cut returns false once the Cutter has done too much work.
func (c *Cutter) Cut(points []mgl64.Vec3) ([][3]int, bool) {
	c.steps = max(0, c.steps-stepsPerCorner*len(points))
	c.triangles = c.triangles[:0]
	normal := Normal(points)
	c.flatten(points, normal)
	c.dents = c.dents[:0]
	for i := range c.ring {
		if c.turnAt(i) <= 0 {
			c.dents = append(c.dents, i)
		}
	}
	if len(c.dents) == 0 || normal == (mgl64.Vec3{}) {
		c.triangles = AppendFan(c.triangles, len(points))
		return c.triangles, true
	}
	ok := c.clipEars()
	return c.triangles, ok
}

// AppendFan appends the triangles of a polygon whose first corner sees all others.
func AppendFan(triangles [][3]int, corners int) [][3]int {
	for i := 2; i < corners; i++ {
		triangles = append(triangles, [3]int{0, i - 1, i})
	}
	return triangles
}

// Normal returns a vector twice as long as the polygon's area, on the side from
// which it winds counter-clockwise.
func Normal(points []mgl64.Vec3) mgl64.Vec3 {
	var sum mgl64.Vec3
	for i := 2; i < len(points); i++ {
		sum = sum.Add(exact.Cross(points[i-1].Sub(points[0]), points[i].Sub(points[0])))
	}
	return sum
}

// Side is positive if c lies to the left of the line from a to b.
func Side(a, b, c mgl64.Vec2) float64 {
	return float64((b[0]-a[0])*(c[1]-a[1])) - float64((b[1]-a[1])*(c[0]-a[0]))
}

// flatten drops the normal's main axis, leaving a counter-clockwise ring. It
// snaps the ring to whole numbers small enough for Side to be exact: otherwise
// corners in a line could each seem to lie outside the other's triangle.
func (c *Cutter) flatten(points []mgl64.Vec3, normal mgl64.Vec3) {
	axis := 0
	for i := range normal {
		if math.Abs(normal[i]) > math.Abs(normal[axis]) {
			axis = i
		}
	}
	u, v := (axis+1)%3, (axis+2)%3
	if normal[axis] < 0 {
		u, v = v, u
	}
	extent := 1e-100
	for _, p := range points {
		extent = max(extent, math.Abs(p[u]-points[0][u]), math.Abs(p[v]-points[0][v]))
	}
	_, exponent := math.Frexp(extent)
	scale := math.Ldexp(1, gridBits-exponent)
	n := len(points)
	c.ring, c.remaining = c.ring[:0], n
	for i, p := range points {
		at := mgl64.Vec2{math.Round(float64((p[u] - points[0][u]) * scale)), math.Round(float64((p[v] - points[0][v]) * scale))}
		c.ring = append(c.ring, corner{at: at, prev: (i + n - 1) % n, next: (i + 1) % n})
	}
}

func (c *Cutter) turnAt(i int) float64 {
	here := &c.ring[i]
	return Side(c.ring[here.prev].at, here.at, c.ring[here.next].at)
}

func (c *Cutter) clipEars() bool {
	at := 0
	for i := range c.ring {
		if !c.ring[i].removed {
			at = c.dropSpikes(i)
		}
	}
	for misses := 0; c.remaining > 2; {
		if c.steps++; c.steps > maxSteps {
			return false
		}
		// A whole lap without an ear means that the outline crosses itself.
		if misses < c.remaining && !c.isEar(at) {
			at = c.ring[at].next
			misses++
			continue
		}
		prev, next := c.ring[at].prev, c.ring[at].next
		c.triangles = append(c.triangles, [3]int{prev, at, next})
		c.remove(at)
		at, misses = c.dropSpikes(prev), 0
		if !c.ring[next].removed {
			at = c.dropSpikes(next)
		}
		at = c.ring[at].next // skipping a corner avoids a fan of slivers
	}
	return true
}

func (c *Cutter) remove(i int) {
	here := &c.ring[i]
	c.ring[here.prev].next, c.ring[here.next].prev = here.next, here.prev
	here.removed = true
	c.remaining--
}

// dropSpikes removes corners around i that repeat a neighbour or double back,
// which would hide the way the outline turns. It returns a corner that remains.
func (c *Cutter) dropSpikes(i int) int {
	for c.remaining > 2 && c.isSpike(i) {
		prev, next := c.ring[i].prev, c.ring[i].next
		c.remove(i)
		if i = next; c.isSpike(prev) {
			i = prev
		}
	}
	return i
}

func (c *Cutter) isSpike(i int) bool {
	here := &c.ring[i]
	in, out := here.at.Sub(c.ring[here.prev].at), c.ring[here.next].at.Sub(here.at)
	return c.turnAt(i) == 0 && float64(in[0]*out[0])+float64(in[1]*out[1]) <= 0
}

func (c *Cutter) isEar(i int) bool {
	if c.turnAt(i) <= 0 {
		return false
	}
	left, tip, right := c.ring[c.ring[i].prev].at, c.ring[i].at, c.ring[c.ring[i].next].at
	c.steps += len(c.dents)
	return !slices.ContainsFunc(c.dents, func(dent int) bool {
		p := c.ring[dent].at
		return !c.ring[dent].removed &&
			Side(right, left, p) >= 0 && Side(left, tip, p) >= 0 && Side(tip, right, p) >= 0 &&
			p != left && p != tip && p != right
	})
}
