package replica

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/net"
)

func TestPreparedEntriesChangeNoByte(t *testing.T) {
	play := func(seed uint64, prepared bool) (packets []string, shortCuts int) {
		random, table := rand.New(rand.NewPCG(seed, 1)), Table{Interval: interval}
		f := testFormat(t)
		encoders := []*Encoder{table.NewEncoder(), table.NewEncoder()}
		var viewer Viewer
		var models []*model
		for id := range uint32(12) {
			models = append(models, &model{source: table.Add(id+1, f), slot: -1, history: map[int64][4]uint32{}})
		}
		age := int64(2)
		for snapshot := int64(1); snapshot <= 600; snapshot++ {
			for _, m := range models {
				m.step(random, &viewer, snapshot, true)
			}
			if random.IntN(30) == 0 {
				age = 1 + random.Int64N(20)
			}
			if random.IntN(20) > 0 {
				viewer.Ack(snapshot - age)
			}
			if table.Begin(snapshot); !prepared {
				table.demands = nil
			}
			for _, m := range models {
				if encoders[random.IntN(2)].Prepare(m.source); table.summaries[m.source.Index].prepared != 0 {
					shortCuts++
				}
			}
			var w net.BitWriter
			viewer.Write(&w, encoders[random.IntN(2)], []int{200, 8000}[seed%2])
			packets = append(packets, string(w.Data()))
		}
		return packets, shortCuts
	}
	for seed := range uint64(10) {
		plain, none := play(seed, false)
		fast, some := play(seed, true)
		require.Zero(t, none)
		require.Positive(t, some)
		require.Equal(t, plain, fast, "seed %d", seed)
	}
}
