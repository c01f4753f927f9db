package pieces

import (
	"slices"

	"github.com/surefoot-go/surefoot/internal/netcode/snapshot/replica"
	"github.com/surefoot-go/surefoot/internal/netcode/wire"
)

// chunks are those that a client has been sent, and whose fate is not known.
type chunks struct {
	// last is the number of the newest. The rest count back from it.
	last int64
	sent []sentChunk
	// slots are those of all their records, in order.
	slots []uint16
}

type sentChunk struct {
	// The chunk was sent with snapshot, and has the pieces of asOf.
	snapshot, asOf int64
	records, bytes uint16
	arrived        bool
}

// maxUnsettled bounds the memory of a client that acknowledges nothing.
const maxUnsettled = 32 * maxChunks

func (c *chunks) begin(snapshot, asOf int64) (number int64) {
	c.sent = append(c.sent, sentChunk{snapshot: snapshot, asOf: asOf})
	c.last++
	return c.last
}

func (c *chunks) note(slot uint16) {
	c.slots = append(c.slots, slot)
	c.sent[len(c.sent)-1].records++
}

// end gives its size to a chunk so many from the end. The last is 1.
func (c *chunks) end(back, bytes int) { c.sent[len(c.sent)-back].bytes = uint16(bytes) }

func (c *chunks) lastIsEmpty() bool { return c.sent[len(c.sent)-1].records == 0 }

func (c *chunks) takeBack() {
	c.sent = c.sent[:len(c.sent)-1]
	c.last--
}

// Acknowledge notes which chunks the client has read.
func (s *Sender) Acknowledge(ack wire.ChunkAck) (news replica.Delivery) {
	c := &s.chunks
	first := c.last - int64(len(c.sent)) + 1
	newest := wire.Unwrap(ack.Newest, wire.ChunkBits, c.last)
	if newest < first || newest > c.last {
		return news
	}
	s.prefetchDebts()
	s.offers.acknowledge(newest, ack)
	// The client ignores a chunk once it has one of a later snapshot.
	open, settled, slots := c.sent[newest-first].snapshot, 0, c.slots
	for i := range c.sent[:newest-first+1] {
		chunk := &c.sent[i]
		own := slots[:chunk.records]
		slots = slots[chunk.records:]
		if !chunk.arrived && ack.Has(newest-first-int64(i)) {
			chunk.arrived = true
			news.Arrived++
			news.Bytes += int(chunk.bytes)
			for _, slot := range own {
				s.noteArrived(slot, chunk)
			}
		}
		if settled == i && (chunk.arrived || chunk.snapshot < open) {
			settled++
		}
	}
	news.Lost = s.forget(settled, open-wire.AckedSnapshots)
	return news
}

// forget drops the oldest chunks, and counts those after a snapshot that never arrived.
// Older losses are of an outage, which says nothing of what the link carries.
func (s *Sender) forget(count int, after int64) (lost int) {
	if count == 0 {
		return 0
	}
	c, used := &s.chunks, 0
	for _, chunk := range c.sent[:count] {
		if !chunk.arrived {
			if chunk.snapshot > after {
				lost++
			}
			for _, slot := range c.slots[used:][:chunk.records] {
				s.noteLost(slot, chunk.snapshot)
			}
		}
		used += int(chunk.records)
	}
	c.sent = slices.Delete(c.sent, 0, count)
	c.slots = slices.Delete(c.slots, 0, used)
	return lost
}
