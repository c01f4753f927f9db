package gltffile

import (
	"errors"
	"math"

	"github.com/go-gl/mathgl/mgl64"
	schema "github.com/qmuntal/gltf"

	"github.com/surefoot-go/surefoot/exact"
)

// transform is an affine map. mgl64's matrices would not do: their products
// differ between targets.
type transform struct {
	axes   [3]mgl64.Vec3
	origin mgl64.Vec3
}

var identity = transform{axes: [3]mgl64.Vec3{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}}

func (t *transform) direction(v mgl64.Vec3) mgl64.Vec3 {
	return exact.AddScaled(exact.AddScaled(exact.Scale(t.axes[0], v[0]), t.axes[1], v[1]), t.axes[2], v[2])
}

func (t *transform) point(p mgl64.Vec3) mgl64.Vec3 {
	return t.direction(p).Add(t.origin)
}

// times returns the map that applies inner and then t.
func (t *transform) times(inner transform) transform {
	for i, axis := range inner.axes {
		inner.axes[i] = t.direction(axis)
	}
	inner.origin = t.point(inner.origin)
	return inner
}

// addScaled adds a share of another map, to blend several.
func (t *transform) addScaled(other *transform, share float64) {
	for i := range t.axes {
		t.axes[i] = exact.AddScaled(t.axes[i], other.axes[i], share)
	}
	t.origin = exact.AddScaled(t.origin, other.origin, share)
}

func (t *transform) mirrors() bool {
	return exact.Dot(exact.Cross(t.axes[0], t.axes[1]), t.axes[2]) < 0
}

func localTransform(node *schema.Node) (transform, error) {
	m := mgl64.Mat4(node.MatrixOrDefault())
	if m == schema.DefaultMatrix {
		// Not ScaleOrDefault: a scale of zero is how artists hide a node.
		return compose(node.Translation, node.Rotation, node.Scale)
	}
	return fromMatrix(m)
}

func fromMatrix(m mgl64.Mat4) (transform, error) {
	const rounding = 1e-4
	if max(math.Abs(m[3]), math.Abs(m[7]), math.Abs(m[11]), math.Abs(m[15]-1)) > rounding {
		return transform{}, errors.New("the last row of its matrix is not 0 0 0 1: glTF matrices are column-major")
	}
	return transform{[3]mgl64.Vec3{m.Col(0).Vec3(), m.Col(1).Vec3(), m.Col(2).Vec3()}, m.Col(3).Vec3()}, nil
}

// compose scales, rotates and then translates. The quaternion need not have unit
// length, and a quantized one does not.
func compose(translation mgl64.Vec3, rotation mgl64.Vec4, scale mgl64.Vec3) (transform, error) {
	u, w := rotation.Vec3(), rotation[3]
	norm := exact.Dot(u, u) + exact.Mul(w, w)
	if !(norm > 0) || math.IsInf(norm, 0) {
		return transform{}, errors.New("its rotation is not a unit quaternion")
	}
	t := transform{origin: translation}
	for i, axis := range identity.axes {
		swing := exact.Cross(u, axis)
		change := exact.AddScaled(exact.Cross(u, swing), swing, w)
		for k := range axis {
			axis[k] += (change[k] + change[k]) / norm // dividing last keeps right angles exact
		}
		t.axes[i] = exact.Scale(axis, scale[i])
	}
	return t, nil
}
