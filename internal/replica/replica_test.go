package replica

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/internal/schema"
	"github.com/surefoot-go/surefoot/internal/wire"
	"github.com/surefoot-go/surefoot/net"
)

const interval = 50 * time.Millisecond

// testFormat has a wide lane, an angle, a flag and, last, an owner-only lane.
func testFormat(t testing.TB) *Format {
	event, err := schema.Of(reflect.TypeFor[struct{ Serial uint8 }]())
	require.NoError(t, err)
	f := NewFormat([]*schema.Layout{event})
	var lanes []int
	for _, bits := range []int{32, 16, 1, 16} {
		lanes = append(lanes, f.AddLane(schema.Unsigned(bits), 0))
	}
	f.AddGroup(Public, lanes[:3])
	f.AddGroup(Owner, lanes)
	f.AddGroup(CharacterOwner, lanes[3:])
	return f
}

type model struct {
	source   *Source
	audience Audience
	slot     int // -1 while hidden
	values   [4]uint32
	speed    uint32
	history  map[int64][4]uint32
	emitted  uint8
}

// A viewer's every sample must be what the server recorded, whatever is lost,
// however entities rest, wake and change hands, and once all is quiet it must be
// sent nothing.
func TestAViewerAlwaysDecodesTheTruth(t *testing.T) {
	for seed := range uint64(60) {
		random, f := rand.New(rand.NewPCG(seed, 0)), testFormat(t)
		loss, delay, budget := random.Float64()/2, int64(random.IntN(45)), []int{300, 8000}[seed%2]
		var viewer Viewer
		table := Table{Interval: interval}
		encoder := table.NewEncoder()
		receiver, replicas := Receiver{Format: f, Interval: interval}, map[uint32]*Replica{}
		models := make([]*model, 12)
		for i := range models {
			models[i] = &model{source: table.Add(uint32(i+1), f), slot: -1, history: map[int64][4]uint32{}}
		}
		acks, lastEvent := map[int64]int64{}, map[*Replica]uint8{}
		for snapshot := int64(1); snapshot <= 700; snapshot++ {
			busy, now := snapshot < 500, time.Duration(snapshot)*interval
			if !busy {
				loss, delay = 0, min(delay, 20)
			}
			for _, m := range models {
				m.step(random, &viewer, snapshot, busy)
			}
			viewer.Ack(acks[snapshot])
			var w net.BitWriter
			prepare(encoder, snapshot)
			if written := viewer.Write(&w, encoder, budget); snapshot == 700 {
				require.Zero(t, written, "seed %d", seed)
			}
			if outage := snapshot/100 == 2 && seed%3 == 0; outage || random.Float64() < loss {
				continue
			}
			var r net.BitReader
			r.Reset(w.Data())
			fresh, err := receiver.Read(&r, snapshot, now)
			require.NoError(t, err, "seed %d, snapshot %d", seed, snapshot)
			for _, rp := range fresh {
				replicas[rp.ID] = rp
			}
			if random.Float64() >= loss {
				acks[snapshot+1+delay] = snapshot
			}
			for id, rp := range replicas {
				rp.At(now - 2*interval)
				last := rp.Samples[len(rp.Samples)-1]
				models[id-1].require(t, rp, last.Snapshot)
				for event := rp.NextEvent(now + time.Second); event != nil; event = rp.NextEvent(now + time.Second) {
					require.Greater(t, event.Data[0], lastEvent[rp], "events come once, in order")
					lastEvent[rp] = event.Data[0]
				}
			}
		}
		for i, m := range models {
			if rp := replicas[uint32(i+1)]; m.slot >= 0 {
				require.False(t, rp.Gone)
				m.require(t, rp, 700)
			} else {
				require.True(t, rp == nil || rp.Gone)
			}
		}
	}
}

func (m *model) step(random *rand.Rand, viewer *Viewer, snapshot int64, busy bool) {
	switch roll := random.IntN(120); {
	case !busy || roll < 3:
		m.speed = 0
	case roll < 5:
		m.speed = random.Uint32() >> random.IntN(32)
	case roll < 7:
		m.values[2] ^= 1
	case roll < 9:
		m.values[3] = uint32(random.IntN(1 << 16))
	case roll < 14:
		m.emitted++
		m.source.Emit(&wire.Payload{Data: [wire.MaxPayload]byte{m.emitted}})
	}
	m.values[0], m.values[1] = m.values[0]+m.speed, (m.values[1]-m.speed)%(1<<16)
	m.history[snapshot] = m.values
	copy(m.source.Next(snapshot)[FirstLane:], m.values[:])
	m.source.Record(snapshot, time.Duration(snapshot)*interval+time.Duration(random.IntN(80))*time.Millisecond)
	switch {
	case !busy:
	case m.slot < 0 && random.IntN(10) == 0:
		m.audience = Audience(random.IntN(int(audiences)))
		viewer.Show(m.source, m.audience, 1, viewer.EarlierEvents(m.source))
		for slot := range viewer.Slots() {
			if index, _, ok := viewer.In(slot); ok && index == m.source.Index {
				m.slot = slot
			}
		}
	case m.slot >= 0 && random.IntN(100) == 0:
		viewer.Hide(m.slot)
		m.slot = -1
	}
}

func (m *model) require(t *testing.T, rp *Replica, snapshot int64) {
	want := m.history[snapshot]
	switch rp.Audience {
	case Public:
		want[3] = 0
	case CharacterOwner:
		want = [4]uint32{3: want[3]}
	}
	if got := rp.Newest()[FirstLane:]; !slices.Equal(want[:], got) {
		require.Equal(t, want[:], got)
	}
}

func prepare(e *Encoder, snapshot int64) {
	e.table.Begin(snapshot)
	for _, source := range e.table.sources {
		e.Prepare(source)
	}
}

func FuzzReceiver(f *testing.F) {
	format := testFormat(f)
	var viewer Viewer
	var packets [][]byte
	table := Table{Interval: interval}
	encoder := table.NewEncoder()
	m, random := &model{source: table.Add(1, format), slot: -1, history: map[int64][4]uint32{}, speed: 900}, rand.New(rand.NewPCG(1, 1))
	for snapshot := int64(1); snapshot <= 40; snapshot++ {
		m.step(random, &viewer, snapshot, true)
		var w net.BitWriter
		viewer.Ack(snapshot - 2)
		prepare(encoder, snapshot)
		viewer.Write(&w, encoder, 8000)
		packets = append(packets, w.Data())
		f.Add(w.Data(), uint8(snapshot-1))
	}
	f.Fuzz(func(t *testing.T, data []byte, at uint8) {
		receiver := Receiver{Format: format, Interval: interval}
		for i, packet := range slices.Insert(slices.Clone(packets), int(at)%len(packets), data) {
			var r net.BitReader
			r.Reset(packet)
			_, _ = receiver.Read(&r, int64(i+1), time.Duration(i+1)*interval)
			for _, rp := range receiver.slots {
				if rp != nil {
					span, _ := rp.At(time.Duration(i-1) * interval)
					require.False(t, span.Share != span.Share)
					require.Len(t, span.To, len(format.Zero))
				}
			}
		}
	})
}
