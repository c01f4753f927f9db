package replica

import (
	"fmt"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/internal/test/effort"
	"github.com/surefoot-go/surefoot/net"
)

// A viewer's every sample must be what the server recorded, whatever is lost,
// however entities rest, wake, grow, change hands and die, and once all is quiet
// it must be sent nothing.
func TestAViewerAlwaysDecodesTheTruth(t *testing.T) {
	rooms := []Room{{Usual: 64, Now: 64, Single: 64}, {Usual: 150, Now: 200}, {Usual: 4000, Now: 4000}, {Usual: 1500, Now: 2000}}
	for seed := range effort.Pick[uint64](8, 48) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) { playAtRandom(t, seed, rooms[seed%4], []int{12, 30, 12, 400}[seed%4]) })
	}
}

func playAtRandom(t *testing.T, seed uint64, room Room, count int) {
	const busyUntil, end = 500, 800
	r := newRig(t, seed)
	random := r.random
	loss, delay := random.Float64()/2, int64(random.IntN(45))
	answers, lastEvent := map[int64]answer{}, map[*Replica]uint8{}
	for r.snapshot < end {
		busy := r.snapshot < busyUntil
		if busy {
			r.turnOver(count)
			r.record(func(m *model) { m.wander(random) })
			r.showAndHide()
		} else {
			loss, delay = 0, min(delay, 20)
			r.record(func(*model) {})
		}
		if a, ok := answers[r.snapshot]; ok {
			r.viewer.Acknowledge(a.newest, &a.ack)
		}
		if out := r.write(room); r.snapshot == end {
			require.Zero(t, out.Updates)
		}
		if outage := r.snapshot/100 == 2 && seed%3 == 0; outage {
			continue
		}
		r.deliver(loss)
		if random.Float64() >= loss {
			answers[r.snapshot+1+delay] = r.answer()
		}
		for _, rp := range r.replicas {
			rp.At(rp.TimeAt(r.now() - 2*interval))
			if last := rp.Samples[len(rp.Samples)-1].Snapshot; last == r.snapshot {
				r.requireTrue(rp, last)
			}
			for event := rp.NextEvent(r.now() + time.Second); event != nil; event = rp.NextEvent(r.now() + time.Second) {
				require.Greater(t, event.Data[0], lastEvent[rp], "events come once, in order")
				lastEvent[rp] = event.Data[0]
			}
		}
	}
	for id, m := range r.models {
		rp := r.replicas[id]
		if _, isShown := r.slotOf(m); isShown && slices.Contains(r.ids, id) {
			require.False(t, rp.Gone)
			r.requireTrue(rp, end)
		} else {
			require.True(t, rp == nil || rp.Gone)
		}
	}
}

// turnOver removes an entity now and then, and keeps up their count.
func (r *rig) turnOver(count int) {
	if i := r.random.IntN(10 * count); i < len(r.ids) {
		r.table.Remove(r.models[r.ids[i]].source)
		r.ids = slices.Delete(r.ids, i, i+1)
	}
	for len(r.ids) < count {
		r.add(Thing+r.random.IntN(2), 100*r.random.Float64())
	}
}

func (r *rig) showAndHide() {
	for range 1 + len(r.ids)/10 {
		m := r.models[r.ids[r.random.IntN(len(r.ids))]]
		if slot, isShown := r.slotOf(m); !isShown {
			r.viewer.Show(m.source, Audience(max(r.random.IntN(12)-9, 0)), 1, r.viewer.EarlierEvents(m.source))
		} else if r.random.IntN(10) == 0 {
			r.viewer.Hide(slot)
		}
	}
}

// crowd shows the viewer so many characters that keep moving, a tenth of a metre apart.
func crowd(t testing.TB, count int) *rig {
	r := newRig(t, 1)
	for i := range count {
		r.add(0, float64(i)/10).speed = 100
	}
	r.record((*model).advance)
	for _, id := range r.ids {
		r.viewer.Show(r.models[id].source, Public, 1, 0)
	}
	r.write(Room{Usual: 1000, Now: 1000})
	return r
}

func (r *rig) play(room Room, change func(*model)) Outcome {
	r.record(change)
	a := r.answer()
	r.viewer.Acknowledge(a.newest, &a.ack)
	out := r.write(room)
	r.deliver(0)
	return out
}

func TestEntitiesTakeSteadyTurnsByDistance(t *testing.T) {
	r, room := crowd(t, 600), Room{Usual: 1500, Now: 2000}
	for range 200 {
		r.play(room, (*model).advance)
	}
	for range 48 {
		out := r.play(room, (*model).advance)
		assert.Zero(t, out.Starved)
		assert.Positive(t, out.Deferred)
		assert.Less(t, out.Bytes, room.Now)
	}
	lastPeriod := int64(1)
	for _, id := range r.ids {
		rp := r.replicas[id]
		s := rp.Samples[len(rp.Samples)-3:]
		period := s[2].Snapshot - s[1].Snapshot
		require.Equal(t, period, s[1].Snapshot-s[0].Snapshot, "entity %d", id)
		require.Equal(t, time.Duration(period-1)*interval, rp.Lateness(), "it covers its own gaps")
		require.True(t, period == 1 || id > 50, "near ones are sent every time")
		require.GreaterOrEqual(t, 2*period, lastPeriod)
		lastPeriod = period
	}
	assert.Greater(t, lastPeriod, int64(3))
}

func TestTheServerKnowsWhatWasDrawnAsTheBudgetChanges(t *testing.T) {
	r, compared := crowd(t, 300), 0
	var drawn Replica
	lastTime := map[uint32]time.Duration{}
	for step := range 500 {
		bytes := []int{4000, 700, 1500, 500, 4000}[step/100]
		r.play(Room{Usual: bytes, Now: bytes * 3 / 2}, (*model).advance)
		proxyTime := r.now() - 3*interval
		for _, id := range r.ids {
			rp := r.replicas[id]
			if step < 20 {
				continue
			}
			at := rp.TimeAt(proxyTime)
			if last, ok := lastTime[id]; ok {
				require.InDelta(t, 1, float64(at-last)/float64(interval), 0.7, "its time runs on: entity %d at step %d", id, step)
			}
			lastTime[id] = at
			span, overdue := rp.At(at)
			if overdue > 0 {
				delete(lastTime, id) // the budget has just fallen, and it is drawn by guesswork
			}
			if !r.viewer.Drawn(r.models[id].source, &drawn) {
				require.Equal(t, proxyTime, at)
			} else if overdue == 0 && at > r.now()-18*interval {
				require.Equal(t, at, drawn.TimeAt(proxyTime), "entity %d at step %d", id, step)
				onServer, _ := drawn.At(at)
				require.Equal(t, span.Share, onServer.Share)
				require.Equal(t, span.To[FirstLane:], onServer.To[FirstLane:])
				compared++
			}
		}
	}
	assert.Greater(t, compared, 50_000)
	for _, rp := range r.replicas {
		require.Zero(t, rp.Lateness(), "with room again, all are on time")
	}
}

func TestEntitiesAtRestAreNotLookedAtUntilTheyWake(t *testing.T) {
	r, room := crowd(t, 200), Room{Usual: 4000, Now: 4000}
	for range 50 {
		r.play(room, func(*model) {})
	}
	assert.Equal(t, make([][wheelSize]uint64, 4), r.viewer.wheel)
	out := r.play(room, func(m *model) {
		if m.source.ID() == 77 {
			m.advance()
		}
	})
	assert.Equal(t, 1, out.Updates)
	r.requireTrue(r.replicas[77], r.snapshot)
}

func TestAThingKeepsItsRingOnlyWhileItChanges(t *testing.T) {
	r := newRig(t, 1)
	m := r.add(Thing, 0)
	m.gainPart(r.random)
	m.speed = 1
	rest := func(*model) {}
	r.record(rest)
	r.record(rest)
	assert.Len(t, m.source.stamps, 1)
	r.record((*model).advance)
	assert.Len(t, m.source.stamps, r.table.depth)
	for range r.table.depth + 2 {
		r.record(rest)
	}
	assert.Len(t, m.source.stamps, 1)
	assert.Equal(t, m.row, m.source.Newest())
}

func TestEveryCodeReadsWhatItWrote(t *testing.T) {
	values := []int64{math.MaxInt64, math.MinInt64, 1 << 32, -1 << 32}
	for v := int64(-5000); v < 5000; v++ {
		values = append(values, v)
	}
	for _, c := range []*code{laneCode, stampCode, distanceCode, angleCode} {
		var w net.BitWriter
		for _, v := range values {
			c.writeInt(&w, v)
		}
		var r net.BitReader
		r.Reset(w.Data())
		for _, v := range values {
			require.Equal(t, v, c.readInt(&r))
		}
		require.NoError(t, r.End())
	}
	for count := range MaxSlots + 1 {
		var w net.BitWriter
		var r net.BitReader
		countCode.write(&w, uint64(count))
		r.Reset(w.Data())
		require.Equal(t, count, countCode.readUpTo(&r, MaxSlots))
	}
}

func FuzzReceiver(f *testing.F) {
	source := newRig(f, 1)
	var packets [][]byte
	for i := range 60 {
		source.turnOver(6)
		source.record(func(m *model) { m.wander(source.random) })
		source.showAndHide()
		a := source.answer()
		source.viewer.Acknowledge(a.newest, &a.ack)
		source.write(Room{Usual: 40, Now: 200})
		source.deliver(0)
		packets = append(packets, source.sent[0])
		f.Add(source.sent[0], uint8(i))
	}
	f.Fuzz(func(t *testing.T, data []byte, at uint8) {
		r := newRig(t, 1)
		for i, packet := range slices.Insert(slices.Clone(packets), int(at)%len(packets), data) {
			_ = r.read(packet)
			for _, rp := range r.replicas {
				span, _ := rp.At(rp.TimeAt(time.Duration(i-1) * interval))
				require.False(t, math.IsNaN(span.Share))
				require.Len(t, span.From, len(rp.format.Zero))
				require.Len(t, span.To, len(rp.format.Zero))
			}
		}
	})
}
