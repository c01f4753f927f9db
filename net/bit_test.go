package net_test

import (
	"encoding/hex"
	"errors"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	_ "github.com/surefoot-go/surefoot/internal/test/seeded"

	"github.com/surefoot-go/surefoot/net"
)

func reading(data []byte) *net.BitReader {
	var r net.BitReader
	r.Reset(data)
	return &r
}

func TestTheEncodingIsPinned(t *testing.T) {
	for want, write := range map[string]func(w *net.BitWriter){
		"":                   func(w *net.BitWriter) { w.Bits(1, 0) },
		"0b":                 func(w *net.BitWriter) { w.Bool(true); w.Bits(0xfd, 3) },
		"0807060504030201":   func(w *net.BitWriter) { w.Bits(0x0102030405060708, 64) },
		"18":                 func(w *net.BitWriter) { w.Uint(3) },
		"21":                 func(w *net.BitWriter) { w.Uint(4) },
		"ffffffffffffffff07": func(w *net.BitWriter) { w.Uint(math.MaxUint64) },
		"08":                 func(w *net.BitWriter) { w.Int(-1) },
		"10":                 func(w *net.BitWriter) { w.Int(1) },
		"2808":               func(w *net.BitWriter) { w.Text("A") },
	} {
		var w net.BitWriter
		write(&w)
		assert.Equal(t, want, hex.EncodeToString(w.Data()))
	}
}

func TestANumberTakesTheNarrowestClass(t *testing.T) {
	var smallest uint64
	for _, width := range []int{2, 4, 6, 8, 10, 13, 24, 64} {
		largest := uint64(math.MaxUint64) >> (64 - width)
		for _, v := range []uint64{smallest, largest} {
			var w net.BitWriter
			w.Uint(v)
			assert.Equal(t, 3+width, w.Len(), v)
			assert.Equal(t, v, reading(w.Data()).Uint())
		}
		smallest = largest + 1
	}
}

func TestValuesComeBackAtAnyAlignment(t *testing.T) {
	var w net.BitWriter
	rapid.Check(t, func(t *rapid.T) {
		w.Reset()
		var checks []func(r *net.BitReader)
		t.Repeat(map[string]func(*rapid.T){"value": func(t *rapid.T) {
			raw, width := rapid.Uint64().Draw(t, "raw"), rapid.IntRange(0, 64).Draw(t, "width")
			signed, text := rapid.Int64().Draw(t, "signed"), string(rapid.SliceOf(rapid.Byte()).Draw(t, "text"))
			w.Bits(raw, width)
			w.Uint(raw)
			w.Int(signed)
			w.Text(text)
			checks = append(checks, func(r *net.BitReader) {
				require.Equal(t, raw&(1<<width-1), r.Bits(width))
				require.Equal(t, raw, r.Uint())
				require.Equal(t, signed, r.Int())
				require.Equal(t, text, r.Text(len(text)))
			})
		}})
		r := reading(w.Data())
		for _, check := range checks {
			check(r)
		}
		require.NoError(t, r.End())
	})
}

// bitList is the plainest possible writer.
type bitList []bool

func (l *bitList) add(v uint64, n int) {
	for i := range n {
		*l = append(*l, v>>i&1 == 1)
	}
}

func (l bitList) bytes() string {
	data := make([]byte, (len(l)+7)/8)
	for i, set := range l {
		if set {
			data[i/8] |= 1 << (i % 8)
		}
	}
	return string(data)
}

func TestTheWriterAgreesWithAListOfBits(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var w, other net.BitWriter
		var model, otherModel bitList
		t.Repeat(map[string]func(*rapid.T){
			"bits": func(t *rapid.T) {
				v, n := ^rapid.Uint64().Draw(t, "v"), rapid.IntRange(0, 64).Draw(t, "n")
				w.Bits(v, n)
				model.add(v, n)
				other.Bits(v, 61)
				otherModel.add(v, 61)
			},
			"truncate": func(t *rapid.T) {
				length := rapid.IntRange(-1, len(model)+9).Draw(t, "length")
				if w.Truncate(length); length >= 0 && length < len(model) {
					model = model[:length]
				}
			},
			"append": func(t *rapid.T) {
				start := rapid.IntRange(0, len(otherModel)).Draw(t, "start")
				end := rapid.IntRange(start, len(otherModel)+99).Draw(t, "end")
				w.Append(&other, start, end)
				model = append(model, otherModel[start:min(end, len(otherModel))]...)
			},
			"reset": func(*rapid.T) { w.Reset(); model = nil },
			"": func(t *rapid.T) {
				require.Equal(t, len(model), w.Len())
				require.Equal(t, model.bytes(), string(w.Data()))
			},
		})
	})
}

func TestBadDataIsNamedAndTheFirstErrorSticks(t *testing.T) {
	for name, c := range map[string]struct {
		data []byte
		read func(r *net.BitReader)
		want string
	}{
		"short":             {[]byte{0xff}, func(r *net.BitReader) { r.Bits(9) }, "ends too soon"},
		"a spare byte":      {[]byte{1, 0}, func(r *net.BitReader) { r.Bits(8) }, "past its end"},
		"dirty padding":     {[]byte{0x81}, func(r *net.BitReader) { r.Bool() }, "past its end"},
		"a large count":     {[]byte{0x18, 0xff}, func(r *net.BitReader) { r.Count(2) }, "over its limit"},
		"a negative limit":  {[]byte{0}, func(r *net.BitReader) { r.Count(-1) }, "over its limit"},
		"a long text":       {[]byte{0x28, 0x08}, func(r *net.BitReader) { r.Text(0) }, "over its limit"},
		"a text not there":  {[]byte{0xfe, 0xff, 0xff, 0x07}, func(r *net.BitReader) { r.Text(math.MaxInt) }, "ends too soon"},
		"the decoder's own": {[]byte{0xff}, func(r *net.BitReader) { r.Fail(nil); r.Fail(errors.New("mine")) }, "mine"},
	} {
		r := reading(c.data)
		c.read(r)
		require.ErrorContains(t, r.End(), c.want, name)
		r.Fail(errors.New("later"))
		assert.Zero(t, r.Uint(), name)
		assert.ErrorContains(t, r.Err(), c.want, name)
	}
}

func TestAWarmCodecAllocatesNothing(t *testing.T) {
	var w net.BitWriter
	var r net.BitReader
	assert.Zero(t, testing.AllocsPerRun(10, func() {
		w.Reset()
		for i := range int64(100) {
			w.Int(-i << (i % 50))
		}
		for r.Reset(w.Data()); r.Err() == nil; {
			r.Int()
		}
	}))
}

// FuzzBitReader reads any data in any way, and checks it against a list of bits.
func FuzzBitReader(f *testing.F) {
	f.Add([]byte{}, []byte{0, 64, 65})
	f.Add([]byte{0x28, 0x08, 0xff}, []byte{200, 3, 66})
	f.Add([]byte("\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff"), []byte{7, 57, 65, 255})
	f.Fuzz(func(t *testing.T, data, calls []byte) {
		r := reading(data)
		for _, call := range calls {
			at, failed := 8*len(data)-r.Len(), r.Err() != nil
			var w net.BitWriter
			switch n := int(call); {
			case n <= 64:
				got, want := r.Bits(n), uint64(0)
				require.Equal(t, failed || at+n > 8*len(data), r.Err() != nil)
				for i := 0; i < n && r.Err() == nil; i++ {
					want |= uint64(data[(at+i)/8]>>((at+i)%8)&1) << i
				}
				require.Equal(t, want, got)
			case n < 100:
				v := r.Int()
				w.Int(v)
				require.Equal(t, v, reading(w.Data()).Int())
			case n < 150:
				require.LessOrEqual(t, r.Count(n-100), n-100)
			default:
				text := r.Text(n - 150)
				require.LessOrEqual(t, len(text), min(n-150, len(data)))
				w.Text(text)
				require.Equal(t, text, reading(w.Data()).Text(len(text)))
			}
			require.GreaterOrEqual(t, r.Len(), 0)
			if r.Err() == nil {
				require.LessOrEqual(t, w.Len(), 8*len(data)-r.Len()-at, "the writer's form is the shortest")
			}
		}
		require.True(t, r.End() != nil || r.Len() == 0)
	})
}
