package gltffile

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"sort"

	"github.com/go-gl/mathgl/mgl64"
	schema "github.com/qmuntal/gltf"

	"github.com/surefoot-go/surefoot/internal/files/load"
)

// componentType is glTF's code for a kind of number.
type componentType int

const (
	typeInt8    componentType = 5120
	typeUint8   componentType = 5121
	typeInt16   componentType = 5122
	typeUint16  componentType = 5123
	typeUint32  componentType = 5125
	typeFloat32 componentType = 5126
)

var (
	components = map[componentType]struct {
		size    int
		largest float64
	}{
		typeInt8: {1, math.MaxInt8}, typeUint8: {1, math.MaxUint8},
		typeInt16: {2, math.MaxInt16}, typeUint16: {2, math.MaxUint16},
		typeUint32: {4, math.MaxUint32}, typeFloat32: {4, 0},
	}
	sparseIndexTypes = map[schema.ComponentType]componentType{
		schema.ComponentUbyte: typeUint8, schema.ComponentUshort: typeUint16, schema.ComponentUint: typeUint32,
	}
)

func (c componentType) read(data []byte) float64 {
	switch c {
	case typeInt8:
		return float64(int8(data[0]))
	case typeUint8:
		return float64(data[0])
	case typeInt16:
		return float64(int16(binary.LittleEndian.Uint16(data)))
	case typeUint16:
		return float64(binary.LittleEndian.Uint16(data))
	case typeUint32:
		return float64(binary.LittleEndian.Uint32(data))
	default:
		return float64(math.Float32frombits(binary.LittleEndian.Uint32(data)))
	}
}

// accessor reads elements in place, so a declared count allocates nothing.
type accessor struct {
	count     int
	component componentType
	width     int     // components in an element
	size      int     // bytes in a component
	divisor   float64 // of a normalized integer, or else 0
	data      []byte  // nil if all elements are zero
	stride    int

	sparseIndices, sparseValues *accessor
}

func (f *file) accessor(index int, want schema.AccessorType) (*accessor, error) {
	source, err := item(f.Accessors, index, "accessor")
	if err != nil {
		return nil, err
	}
	if source.Type != want {
		return nil, fmt.Errorf("accessor %d is %v, not %v", index, source.Type, want)
	}
	if f.accessors[index] == nil {
		if f.accessors[index], err = f.openAccessor(source); err != nil {
			return nil, fmt.Errorf("accessor %d: %w", index, err)
		}
	}
	return f.accessors[index], nil
}

func (f *file) openAccessor(source *accessorJSON) (a *accessor, err error) {
	component, ok := components[source.ComponentType]
	if !ok {
		return nil, fmt.Errorf("unknown componentType %d", source.ComponentType)
	}
	if source.Count < 0 {
		return nil, fmt.Errorf("count is %d", source.Count)
	}
	a = &accessor{count: source.Count, component: source.ComponentType, width: source.Type.Components(), size: component.size}
	if source.Normalized {
		a.divisor = component.largest
	}
	if source.BufferView != nil {
		if err := f.bind(a, *source.BufferView, source.ByteOffset); err != nil {
			return nil, err
		}
	}
	if source.Sparse != nil {
		if err := f.openSparse(a, source.Sparse); err != nil {
			return nil, fmt.Errorf("sparse: %w", err)
		}
	}
	return a, nil
}

func (f *file) bind(a *accessor, view, offset int) (err error) {
	a.data, a.stride, err = f.elements(view, offset, a.count, a.width*a.size)
	return err
}

func (f *file) openSparse(a *accessor, sparse *schema.Sparse) error {
	indexType, ok := sparseIndexTypes[sparse.Indices.ComponentType]
	if !ok {
		return errors.New("indices must be unsigned integers")
	}
	if sparse.Count < 0 || sparse.Count > a.count {
		return fmt.Errorf("count is %d, in an accessor of %d", sparse.Count, a.count)
	}
	if limit := 3 * f.options.MaxTriangles; sparse.Count > limit-f.sparseEntries {
		return load.TooLarge("more than %d entries (3 times FileOptions.MaxTriangles)", limit)
	}
	f.sparseEntries += sparse.Count
	indices := &accessor{count: sparse.Count, component: indexType, width: 1, size: components[indexType].size}
	if err := f.bind(indices, sparse.Indices.BufferView, sparse.Indices.ByteOffset); err != nil {
		return err
	}
	values := *a
	values.count = sparse.Count
	if err := f.bind(&values, sparse.Values.BufferView, sparse.Values.ByteOffset); err != nil {
		return err
	}
	previous := -1.0
	for i := range sparse.Count {
		index := indices.scalar(i)
		if index <= previous || index >= float64(a.count) {
			return fmt.Errorf("index %.0f is out of order or out of range", index)
		}
		previous = index
	}
	a.sparseIndices, a.sparseValues = indices, &values
	return nil
}

// element returns the bytes from element i on, or nil if it is zero.
func (a *accessor) element(i int) []byte {
	if indices := a.sparseIndices; indices != nil {
		at := sort.Search(indices.count, func(k int) bool { return indices.scalar(k) >= float64(i) })
		if at < indices.count && indices.scalar(at) == float64(i) {
			return a.sparseValues.element(at)
		}
	}
	if a.data == nil {
		return nil
	}
	return a.data[i*a.stride:]
}

func (a *accessor) scalar(i int) float64 {
	if data := a.element(i); data != nil {
		return a.component.read(data)
	}
	return 0
}

func (a *accessor) vector(i int) (v mgl64.Vec4) {
	data := a.element(i)
	for k := 0; k < a.width && data != nil; k++ {
		if v[k] = a.component.read(data[k*a.size:]); a.divisor != 0 {
			v[k] = max(v[k]/a.divisor, -1)
		}
	}
	return v
}

// matrix reads an element of a MAT4 accessor of floats.
func (a *accessor) matrix(i int) (m mgl64.Mat4) {
	data := a.element(i)
	for k := 0; k < len(m) && data != nil; k++ {
		m[k] = a.component.read(data[k*a.size:])
	}
	return m
}
