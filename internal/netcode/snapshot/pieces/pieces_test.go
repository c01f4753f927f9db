package pieces

import (
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/internal/netcode/snapshot/replica"
	"github.com/surefoot-go/surefoot/internal/netcode/wire"
	"github.com/surefoot-go/surefoot/internal/sim/world"
	"github.com/surefoot-go/surefoot/internal/state/schema"
	"github.com/surefoot-go/surefoot/net"
)

func newReceiver() *Receiver {
	family := &replica.Family{Parts: []replica.Part{{Lanes: []replica.PartLane{{Code: schema.Unsigned(16)}}}}}
	family.SetKinds(nil)
	return &Receiver{Scenery: new(world.Scenery), Family: family}
}

func chunkOf(number int64, records []Record, offer *wire.Offer) []byte {
	var w net.BitWriter
	last, slot := &Record{}, 0
	(&wire.Chunk{Number: number, Snapshot: 1}).Write(&w)
	for i := range records {
		w.Bool(true)
		r := &records[i]
		writeSlot(&w, r.Slot, slot, r.ID != 0)
		if slot = r.Slot; r.ID != 0 {
			writePiece(&w, r, last)
			last = r
		}
	}
	w.Bool(false)
	if w.Bool(offer != nil); offer != nil {
		offer.Write(&w)
	}
	return w.Data()
}

func (rc *Receiver) take(chunk []byte) (bool, error) {
	var r net.BitReader
	wire.Open(&r, chunk)
	return rc.Read(&r, 1, 0)
}

func someRecords(random *rand.Rand) (all []Record) {
	for slot := 0; slot < 500; slot += 1 + random.IntN(9) {
		r := Record{Slot: slot, Scenery: components.Scenery{Number: world.NumberOf(slot)}}
		if random.IntN(5) > 0 {
			r.ID = components.NetID(random.Uint32() | 1)
			r.Form = components.Form{Solid: true, Tag: uint16(random.IntN(3)), Size: mgl64.Vec3{1.0 / 3, 0.1 * float64(1+random.IntN(9)), 1 + random.Float64()}}
			r.Motion = components.Motion{Since: time.Duration(random.IntN(99)) * wire.Unit, Position: mgl64.Vec3{1e5 * random.NormFloat64(), -1e-300, math.Copysign(0, -1)}, Spin: float64(random.IntN(2))}
		}
		all = append(all, r)
	}
	return all
}

func TestRecordsArriveWithEveryBit(t *testing.T) {
	rc, sent := newReceiver(), someRecords(rand.New(rand.NewPCG(1, 1)))
	isNews, err := rc.take(chunkOf(1, sent, nil))
	require.NoError(t, err)
	assert.True(t, isNews)
	assert.Equal(t, sent, rc.News)
}

func TestAViewWaitsForAllItsChunksInAnyOrder(t *testing.T) {
	rc := newReceiver()
	for _, c := range []struct {
		chunk  []byte
		isNews bool
		name   uint16
	}{
		{chunkOf(3, nil, &wire.Offer{Name: 7, Needs: 3, Everywhere: true}), true, 0},
		{chunkOf(1, nil, nil), true, 0}, {chunkOf(4, nil, nil), true, 0}, {chunkOf(1, nil, nil), false, 0}, {chunkOf(2, nil, nil), true, 7},
	} {
		isNews, err := rc.take(c.chunk)
		require.NoError(t, err)
		assert.Equal(t, c.isNews, isNews)
		assert.Equal(t, c.name, rc.Views.Newest().Name)
	}
}

func FuzzChunk(f *testing.F) {
	f.Add(chunkOf(1, someRecords(rand.New(rand.NewPCG(2, 2)))[:9], &wire.Offer{Name: 1, Needs: 1}))
	f.Add([]byte{0xfb, 0xff, 0xff, 0xff, 0xff, 0xff})
	f.Fuzz(func(t *testing.T, chunk []byte) {
		rc := newReceiver()
		if _, err := rc.take(chunk); err != nil {
			assert.Empty(t, rc.News)
			assert.Zero(t, rc.Scenery.Slots())
		}
		for _, r := range rc.News {
			if r.ID != 0 {
				assert.NoError(t, rc.Scenery.Check(&r.Scenery))
			}
		}
	})
}
