package geom

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

type dice struct{ *rand.Rand }

// point is often on a coarse grid, so that vertical, level and parallel edges are common.
func (d dice) point(reach float64) Vec {
	v := Vec{d.Float64() - 0.5, d.Float64() - 0.5, d.Float64() - 0.5}.Scale(2 * reach)
	if d.IntN(3) > 0 {
		v = Vec{math.Round(v.X), math.Round(v.Y), math.Round(v.Z)}
	}
	return v
}

func (d dice) tri(at Vec, reach float64) (t Tri) {
	for !t.Set(at.Add(d.point(reach)), at.Add(d.point(reach)), at.Add(d.point(reach))) {
	}
	return t
}

// least finds the minimum of a convex function on [0, 1].
func least(f func(float64) float64) float64 {
	low, high := 0.0, 1.0
	for range 50 {
		if a, b := low+(high-low)/3, high-(high-low)/3; f(a) < f(b) {
			high = b
		} else {
			low = a
		}
	}
	return f(low)
}

func TestGapsMatchASearch(t *testing.T) {
	d := dice{rand.New(rand.NewPCG(1, 1))}
	for range 2000 {
		tri, p, length := d.tri(Vec{}, 2), d.point(2), 2*d.Float64()
		want := least(func(u float64) float64 {
			b, c := tri.A.AddScaled(tri.B.Sub(tri.A), u), tri.A.AddScaled(tri.C.Sub(tri.A), u)
			return fromSegment(p.Sub(b), c.Sub(b)).Len()
		})
		require.InDelta(t, want, tri.GapToPoint(p).Len(), 1e-7, "%+v %v", tri, p)

		gap := tri.GapToAxis(p, length)
		want = least(func(u float64) float64 { return tri.GapToPoint(p.Raised(u * length)).Len() })
		require.InDelta(t, want, gap.Way.Len(), 1e-7, "%+v %v", tri, p)
		require.Less(t, tri.GapToPoint(p.Raised(gap.Along).Sub(gap.Way)).Len(), 1e-9)
	}
}

func TestSweepsAndDropsStopAtFirstTouch(t *testing.T) {
	d := dice{rand.New(rand.NewPCG(2, 1))}
	hits, drops := 0, 0
	for range 5000 {
		tri, way := d.tri(Vec{}, 2), d.point(4)
		tris, c := []*Tri{&tri}, Capsule{Low: d.point(2), Length: d.Float64(), Radius: 0.1 + d.Float64()}
		if c.Overlaps(tris) {
			continue
		}
		var hit Contact
		if c.Sweep(tris, way, &hit) {
			hits++
			require.InDelta(t, c.Radius, tri.GapToAxis(c.Low.AddScaled(way, hit.Share), c.Length).Way.Len(), Slack)
			require.Negative(t, hit.Normal.Dot(way))
		}
		closest := least(func(u float64) float64 { return tri.GapToAxis(c.Low.AddScaled(way, u*hit.Share), c.Length).Way.Len() })
		require.Greater(t, closest, c.Radius-Slack)

		ball, down := Capsule{Low: c.Low, Radius: c.Radius}, Vec{Y: -5}
		var rest Contact
		y, held := new(Dropper).Drop(tris, ball.Low, ball.Radius, 5, &rest)
		require.Equal(t, ball.Sweep(tris, down, &hit), held)
		if held {
			drops++
			require.InDelta(t, ball.Low.Y-5*hit.Share, y, 1e-4)
			require.Less(t, rest.Normal.Sub(hit.Normal).Len(), 1e-3)
		}
	}
	assert.Greater(t, min(hits, drops), 200)
}

func TestGatherMissesNothingAndKeepsItsOrder(t *testing.T) {
	d := dice{rand.New(rand.NewPCG(3, 1))}
	for _, count := range []int{0, 1, 2, 5, 3000} {
		tris := make([]Tri, count)
		for i := range tris {
			tris[i] = d.tri(d.point(20), []float64{1, 1, 1, 3, 500}[d.IntN(5)])
			if i%7 == 6 {
				tris[i] = tris[0]
			}
		}
		tree, search := NewTree(tris, []string{""}), &Search{}
		all := tree.Gather(nil, &Box{Vec{-1e9, -1e9, -1e9}, Vec{1e9, 1e9, 1e9}}, search)
		require.Len(t, all, count)
		for range 100 {
			p := d.point(22)
			b := Box{p, p}
			b.Stretch(d.point(2))
			apart := func(tri *Tri) bool { bounds := tri.Bounds(); return !bounds.Meets(&b) }
			got, want := tree.Gather(nil, &b, search), slices.DeleteFunc(slices.Clone(all), apart)
			require.LessOrEqual(t, len(got), len(want)+count/7+20)
			require.True(t, slices.Equal(want, slices.DeleteFunc(got, apart)))
		}
	}
}

func TestAPatchFindsWhatItsTreeDoes(t *testing.T) {
	d := dice{rand.New(rand.NewPCG(4, 1))}
	tris := make([]Tri, 1000)
	for i := range tris {
		tris[i] = d.tri(d.point(20), []float64{1, 1, 1, 3}[d.IntN(4)])
	}
	tree, search := NewTree(tris, []string{""}), &Search{}
	var patch Patch
	require.False(t, patch.Fill(tree, tree.Bounds(), search))
	for range 500 {
		p, size := d.point(25), d.point(4)
		outer := Box{p, p}
		outer.Stretch(size)
		require.True(t, patch.Fill(tree, &outer, search))
		for _, shares := range [][2]float64{{0, 1}, {0, 0}, {1, 1}, {d.Float64(), d.Float64()}} {
			b := Box{p.AddScaled(size, shares[0]), p.AddScaled(size, shares[0])}
			b.Include(p.AddScaled(size, shares[1]))
			got, want := patch.Gather(nil, tree, &b), tree.Gather(nil, &b, search)
			if b.Grow(0.05); tree.Bounds().Contains(&b) {
				require.LessOrEqual(t, len(got), len(tree.Gather(nil, &b, search)))
			}
			require.True(t, slices.Equal(want, slices.DeleteFunc(got, func(tri *Tri) bool { return !slices.Contains(want, tri) })))
		}
	}
}

func TestATouchedPlaneChangesNoResult(t *testing.T) {
	d := dice{rand.New(rand.NewPCG(5, 1))}
	passedOver := 0
	for range 20000 {
		tri, normal := d.tri(Vec{}, 2), d.point(2).Unit()
		plain := Capsule{Length: d.Float64(), Radius: 0.1 + d.Float64()}
		plain.Low = tri.A.AddScaled(normal, plain.Radius*[]float64{1, 1, 0.9, 1.1}[d.IntN(4)])
		told := plain
		told.Touch(normal.Scale([]float64{1, 1, 1, 3, math.NaN()}[d.IntN(5)]))
		way := []Vec{d.point(2), d.point(2).Cross(normal)}[d.IntN(2)]
		var want, got Contact
		plain.Sweep([]*Tri{&tri}, way, &want)
		told.Sweep([]*Tri{&tri}, way, &got)
		require.Equal(t, want, got)
		require.Equal(t, plain.Overlaps([]*Tri{&tri}), told.Overlaps([]*Tri{&tri}))
		if told.isPastTouched(&tri) {
			passedOver++
		}
	}
	assert.Greater(t, passedOver, 1000)
}
