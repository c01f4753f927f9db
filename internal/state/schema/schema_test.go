package schema

import (
	"math"
	"reflect"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	_ "github.com/surefoot-go/surefoot/internal/test/seeded"

	"github.com/surefoot-go/surefoot/net"
)

type padded struct {
	Flag  bool
	Wide  float64
	Small int8
	Pairs [2]struct {
		A uint16
		B int64
	}
	Single float32
}

func layoutOf[T any](t require.TestingT) *Layout {
	layout, err := Of(reflect.TypeFor[T]())
	require.NoError(t, err)
	return layout
}

func packed[T any](layout *Layout, value T) []byte {
	data := make([]byte, layout.Size)
	layout.Pack(data, unsafe.Pointer(&value))
	return data
}

func TestStateTravelsToTheBit(t *testing.T) {
	layout := layoutOf[padded](t)
	assert.Equal(t, 1+8+1+2*10+4, layout.Size, "no padding")
	rapid.Check(t, func(t *rapid.T) {
		value, base := rapid.Make[padded]().Draw(t, "value"), packed(layout, rapid.Make[padded]().Draw(t, "base"))
		var w net.BitWriter
		var r net.BitReader
		layout.Write(&w, packed(layout, value), base)
		r.Reset(w.Data())
		data := make([]byte, layout.Size)
		layout.Read(&r, data, base)
		require.NoError(t, r.End())
		var got padded
		layout.Unpack(unsafe.Pointer(&got), data)
		require.Equal(t, value, got)
	})
}

func TestNaNIsRefused(t *testing.T) {
	layout := layoutOf[padded](t)
	data, zero := packed(layout, padded{Single: float32(math.NaN())}), make([]byte, layout.Size)
	assert.Equal(t, "Single", layout.NotFinite(data).Path)
	var w net.BitWriter
	var r net.BitReader
	layout.Write(&w, data, zero)
	r.Reset(w.Data())
	layout.Read(&r, data, zero)
	require.ErrorIs(t, r.Err(), errNotFinite)
}

func hashOf(packed []byte) uint32 {
	var h Hash
	h.Add(packed)
	return h.Sum()
}

func TestAValueHashesAsItsPackedFormDoes(t *testing.T) {
	type tight struct{ A, B, C float64 }
	var ofValues, ofPacked Hash
	gappy, solid := padded{Flag: true, Single: 3}, tight{1, 2, 3}
	ofValues.AddValue(layoutOf[padded](t), unsafe.Pointer(&gappy), make([]byte, 64))
	ofValues.AddValue(layoutOf[tight](t), unsafe.Pointer(&solid), nil)
	ofPacked.Add(packed(layoutOf[padded](t), gappy))
	ofPacked.Add(packed(layoutOf[tight](t), solid))
	assert.Equal(t, ofPacked.Sum(), ofValues.Sum())
	assert.NotEqual(t, hashOf(packed(layoutOf[tight](t), solid)), hashOf(packed(layoutOf[tight](t), tight{2, 1, 3})))
}

func TestAUsualValueHashesAsAnyOther(t *testing.T) {
	layout, scratch := layoutOf[padded](t), make([]byte, 64)
	value := padded{Flag: true, Single: 3}
	var learner, slow, fast Hash
	learner.Add([]byte("one state"))
	usual := learner.Learn(layout, unsafe.Pointer(&value), scratch)

	slow.Add([]byte("its other"))
	slow.AddValue(layout, unsafe.Pointer(&value), scratch)
	fast.Add([]byte("its other"))
	require.True(t, fast.AddIfUsual(&usual, unsafe.Pointer(&value)))
	assert.Equal(t, slow, fast)

	value.Single = 4
	assert.False(t, fast.AddIfUsual(&usual, unsafe.Pointer(&value)))
	assert.Equal(t, slow, fast)
}

func TestAnyBitOrPairOfSignsChangesTheHash(t *testing.T) {
	for _, size := range []int{1, 15, 16, 17, 63, 64, 333} {
		data := make([]byte, size)
		seen := map[uint32]bool{hashOf(data): true}
		flip := func(bit int) { data[bit/8] ^= 1 << (bit % 8) }
		note := func() {
			require.False(t, seen[hashOf(data)], "%x", data)
			seen[hashOf(data)] = true
		}
		for bit := range 8 * size {
			flip(bit)
			note()
			for other := bit + 64; bit%64 == 63 && other < 8*size; other += 64 {
				flip(other)
				note()
				flip(other)
			}
			flip(bit)
		}
	}
}

type tagged struct {
	Stick  float64 `net:" MIN=-1, max=1, step=0.001"`
	Share  float32 `net:"min=2,max=3"`
	Turn   float64 `net:"angle"`
	Metres float64 `net:"step=0.5"`
	Free   float64
	Level  uint8 `net:"max=2"`
	Signed int32 `net:"min=-5,max=5"`
	Whole  int16
	Long   int64
}

func TestLanesQuantize(t *testing.T) {
	layout := layoutOf[tagged](t)
	through := func(in tagged) (out tagged) {
		for i := range layout.Fields {
			lanes, err := Lanes(&layout.Fields[i])
			require.NoError(t, err)
			for _, lane := range lanes {
				var w net.BitWriter
				var r net.BitReader
				zero, v := lane.Get(layout.New()), lane.Get(unsafe.Pointer(&in))
				if v != zero {
					lane.WriteChange(&w, zero, v)
					require.LessOrEqual(t, w.Len(), lane.WorstBits())
					r.Reset(w.Data())
					require.Equal(t, v, lane.ReadChange(&r, zero))
				}
				lane.Set(unsafe.Pointer(&out), v)
			}
		}
		return out
	}
	exact := tagged{-0.707, 2.5, 180, -1e6, 0.25, 2, -5, -32768, math.MinInt64 + 1}
	assert.Equal(t, exact, through(exact))
	assert.Equal(t, tagged{1, 3, -90, 0.5, math.MaxFloat32, 2, 5, 0, 0}, through(tagged{9, 9, 630, 0.6, 1e300, 200, 99, 0, 0}))
	nan := math.NaN()
	assert.Equal(t, tagged{Share: 2, Signed: -5}, through(tagged{Stick: nan, Share: float32(nan), Turn: math.Inf(1), Metres: nan, Free: nan, Signed: -99}))
}

func TestAValueOutOfRangeIsRefused(t *testing.T) {
	for _, code := range []Code{{Max: 2, Bits: 2}, {Min: -1000, Max: 1000, Bits: 11}} {
		var w net.BitWriter
		var r net.BitReader
		code.WriteChange(&w, 0, uint32(code.Max-code.Min+1))
		r.Reset(w.Data())
		code.ReadChange(&r, 0)
		require.ErrorIs(t, r.Err(), errOutOfRange)
	}
}

type letter struct {
	Text  string
	Rows  [][]int16
	Fixed [2]struct {
		On    bool
		Share float32
		Size  uint
	}
	Raw []byte
}

func FuzzMessage(f *testing.F) {
	sample := letter{Text: "héllo", Rows: [][]int16{{-3, 4}, nil}, Raw: []byte{1, 2}}
	var w net.BitWriter
	require.NoError(f, WriteMessage(&w, reflect.ValueOf(sample)))
	f.Add(w.Data())
	read := func(data []byte) (got letter, err error) {
		var r net.BitReader
		r.Reset(data)
		ReadMessage(&r, reflect.ValueOf(&got).Elem())
		return got, r.End()
	}
	got, err := read(w.Data())
	require.NoError(f, err)
	require.Equal(f, sample, got)

	f.Fuzz(func(t *testing.T, data []byte) {
		first, err := read(data)
		if err != nil {
			return
		}
		var w net.BitWriter
		require.NoError(t, WriteMessage(&w, reflect.ValueOf(first)))
		again, err := read(w.Data())
		require.NoError(t, err)
		require.Equal(t, first, again)
	})
}
