package motor

import (
	"math"
	"reflect"
	"testing"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/internal/sim/geom"
)

var absurd = []float64{math.NaN(), math.Inf(1), math.Inf(-1), 1e300, 1e30, -1e30, 9e7, 9e4, -1, 1e-300}

// meteredSolid notes the most triangles that one query has been given.
type meteredSolid struct {
	*collision.Mesh
	most int
}

func (s *meteredSolid) AppendTriangles(dst collision.Geometry, lo, hi mgl64.Vec3) collision.Geometry {
	dst = s.Mesh.AppendTriangles(dst, lo, hi)
	s.most = max(s.most, len(dst))
	return dst
}

func fastest(a *actor, size components.Capsule) {
	a.settings.Gait = components.Gait{Speed: 1e4, Acceleration: 1e6, Braking: 1e6}
	a.settings.Capsule, a.state.Capsule = size, size
	require.NoError(a.t, a.settings.Validate())
}

func TestTheFastestCharacterLooksOnlyAlongItsWay(t *testing.T) {
	solid := &meteredSolid{Mesh: meshOf(t, hills(128))}
	lo, hi := solid.Bounds()
	for _, mode := range []components.Mode{components.Walking, components.Falling, components.Flying} {
		middle := lo.Add(hi).Mul(0.5)
		a := plain.enter(t, v3{middle[0], 6, middle[2]}, &collision.Level{Solid: solid})
		fastest(a, components.Capsule{Radius: 0.01, Height: 0.02})
		a.settings.Fly = a.settings.Gait
		if a.state.Mode = mode; mode == components.Walking {
			a.state.Mode = components.Falling
			require.True(t, a.run(2).state.Grounded())
		}
		a.head(45, 1).move(0.125)
		assert.Greater(t, a.at().Sub(middle).Len(), 50.0, "mode %d", mode)
		assert.Less(t, solid.most, 200, "mode %d", mode)
	}
}

func TestNoSpeedLeavesThePen(t *testing.T) {
	for seed := range uint64(12) {
		d := newDice(seed)
		a := plain.spawn(t, v3{0, 5, 0}, d.junkyard(20))
		fastest(a, []components.Capsule{{Radius: 0.01, Height: 0.02}, {Radius: 0.01, Height: 2}, a.state.Capsule}[seed%3])
		for range 12 {
			a.ability = nil
			switch way := d.point(5e4, 5e4); d.IntN(4) {
			case 0:
				a.Launch(way)
			case 1:
				a.ability = func(p *components.Proposal) { p.Push = way }
			}
			a.head(d.between(0, 360), 1).tick()
			p := a.at()
			require.True(t, max(math.Abs(p[0]), math.Abs(p[2])) < 6 && p[1] > -1e-4 && p[1] < 9, "seed %d: at %v", seed, p)
		}
	}
}

func TestAFarWallStopsALongSweep(t *testing.T) {
	for _, x := range []float64{3, 4.34, 50, 1000, 9e4} {
		a := plain.spawn(t, v3{0, 5, 0}, wall(x, -9, x, 9), wall(x+1, -9, x+1, 9))
		assert.InDelta(t, x-radius, a.Shift(v3{1e5, 0, 0})[0], 1e-4)
	}
}

func TestACapsuleOutOfRangeIsPutRight(t *testing.T) {
	for _, x := range absurd {
		for _, size := range []components.Capsule{{Radius: x, Height: height}, {Radius: radius, Height: x}, {Radius: x, Height: 2 * x}} {
			a := plain.spawn(t, v3{}, ground())
			usual := a.state
			a.state.Capsule = size
			a.tick()
			assert.Equal(t, usual, a.state, "in the state: %v", size)

			a.ability = func(p *components.Proposal) { p.Capsule = size }
			a.tick()
			assert.Equal(t, usual, a.state, "proposed: %v", size)

			a.state.Capsule, a.settings.Capsule = size, size
			a.tick()
			assert.Equal(t, usual, a.state, "in the settings too: %v", size)
		}
	}
}

// floatsIn returns every float64 in a value.
func floatsIn(v reflect.Value) (all []reflect.Value) {
	switch v.Kind() {
	case reflect.Float64:
		return []reflect.Value{v}
	case reflect.Array:
		for i := range v.Len() {
			all = append(all, floatsIn(v.Index(i))...)
		}
	case reflect.Struct:
		for about, field := range v.Fields() {
			if about.IsExported() {
				all = append(all, floatsIn(field)...)
			}
		}
	}
	return all
}

func TestNoNumberHangsAMoveOrLetsItThroughAWall(t *testing.T) {
	level := newDice(3).funfair(t)
	numbers := func(a *actor) (all []reflect.Value) {
		for _, part := range []any{&a.state, &a.settings, &a.input, &a.proposal} {
			all = append(all, floatsIn(reflect.ValueOf(part).Elem())...)
		}
		return all
	}
	const positionFields = 3
	for field := range numbers(&actor{}) {
		for _, x := range absurd {
			for _, mode := range []components.Mode{components.Walking, components.Falling, components.Flying} {
				a := plain.enter(t, v3{-4, 0.3, -4}, level).head(30, 1)
				a.state.Mode = mode
				number := numbers(a)[field]
				number.SetFloat(x)
				a.ability = func(p *components.Proposal) {
					p.Override.Seconds = 0.01
					number.SetFloat(x)
				}
				a.move(0.05)
				a.jump().move(0.05)
				if p := geom.From(a.at()); field >= positionFields {
					require.True(t, p.Flat().Within(6) && p.Y > -1e-4 && p.Y < 9, "field %d at %g in mode %d: %v", field, x, mode, p)
				}
			}
		}
	}
}
