package schema

import (
	"math/rand/v2"
	"reflect"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

type bag struct {
	Used  uint64 `net:"used"`
	Items [10]struct {
		Count uint32 `net:"discrete"`
		Mass  float32
		Age   uint32
	}
}

func TestASparseArrayPacksAndHashesAsAWholeOneWould(t *testing.T) {
	l, err := Of(reflect.TypeFor[bag]())
	require.NoError(t, err)
	random := rand.New(rand.NewPCG(1, 2))
	var last, restored bag
	packed, lastPacked, lastSum := make([]byte, l.Size), make([]byte, l.Size), uint32(0)
	var whole Hash
	whole.Add(packed)
	for range 200 {
		b := bag{Used: random.Uint64N(1 << random.IntN(11))}
		counts := false
		for i := range b.Items {
			if b.Used>>i&1 != 0 {
				b.Items[i].Count, b.Items[i].Age = random.Uint32N(2), random.Uint32()
			}
			counts = counts || b.Items[i].Count != last.Items[i].Count
		}
		l.Pack(packed, unsafe.Pointer(&b))
		require.Equal(t, l.memory(unsafe.Pointer(&b)), packed)
		restored.Items[9].Count = 7 // as a proxy would have it
		l.Unpack(unsafe.Pointer(&restored), packed)
		require.Equal(t, b, restored)
		require.Equal(t, counts, l.DiscreteDiffers(lastPacked, packed))

		var ofValue, ofPacked Hash
		ofValue.AddValue(l, unsafe.Pointer(&b), nil)
		ofPacked.AddPacked(l, packed)
		require.Equal(t, ofValue, ofPacked)
		require.Equal(t, whole.key, ofValue.key, "the next value's key")
		require.Equal(t, b == last && lastSum != 0, ofValue.Sum() == lastSum)
		last, lastSum = b, ofValue.Sum()
		copy(lastPacked, packed)
	}
}

func TestAMisplacedUsedTagIsNamed(t *testing.T) {
	type padded struct {
		Used  uint64 `net:"used"`
		Items [3]uint8
	}
	_, err := Of(reflect.TypeFor[padded]())
	assert.ErrorContains(t, err, "padded.Used: used is for a uint64")
}

func TestEachBitOfALongSparseArrayStandsForARun(t *testing.T) {
	type long struct {
		Used  uint64 `net:"used"`
		Items [130]uint64
	}
	l, err := Of(reflect.TypeFor[long]())
	require.NoError(t, err)
	var copied long
	for _, count := range []int{130, 1, 3, 4, 0, 129} {
		value := long{Used: 1<<((count+2)/3) - 1}
		for i := range count {
			value.Items[i] = uint64(i + 1)
		}
		assert.Equal(t, 8+8*min((count+2)/3*3, 130), l.Extent(unsafe.Pointer(&value)))
		l.Copy(unsafe.Pointer(&copied), unsafe.Pointer(&value))
		assert.Equal(t, value, copied)
	}
}
