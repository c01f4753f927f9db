package queue

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

func TestQueueMatchesASortedSlice(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var q Queue
	var model []Entry
	var lent, wantLent []byte
	for seq := range uint64(20_000) {
		at := time.Duration(random.IntN(50))
		switch action := random.IntN(100); {
		case action < 55 || len(model) == 0:
			data := slices.Repeat([]byte{byte(seq)}, random.IntN(3000))
			q.Push(at, seq, data)
			model = append(model, Entry{at, seq, data})
			slices.SortStableFunc(model, func(a, b Entry) int { return int(a.Time - b.Time) })
		case action < 90:
			lent, wantLent, model = q.Pop(), model[0].Data, model[1:]
		case action < 98:
			q.Drop()
			model = model[1:]
		default:
			q.DropBetween(at, at+10)
			model = slices.DeleteFunc(model, func(e Entry) bool { return e.Time > at && e.Time < at+10 })
		}
		bytes := 0
		for _, e := range model {
			bytes += Cost(len(e.Data))
		}
		require.Equal(t, []int{len(model), bytes}, []int{q.Len(), q.Bytes()})
		require.Equal(t, wantLent, lent)
	}
}

func TestAQueueThatHasGrownKeepsNoPacketInItsFirstRing(t *testing.T) {
	var q Queue
	for seq := range uint64(2 * len(q.room.ring)) {
		q.Push(0, seq, make([]byte, 2*smallBuffer))
	}
	require.Zero(t, q.room.ring)
}
