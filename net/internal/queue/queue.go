// Package queue holds packets in order of time, and reuses their memory.
package queue

import (
	"math/bits"
	"time"
)

const (
	// overhead is charged for each packet, so that empty ones fill a queue too.
	overhead = 64
	// A burst must not pin its memory for ever: only so many buffers above
	// smallBuffer are kept for reuse.
	smallBuffer = 2048
	keptLarge   = 4
)

// Entry is a queued packet.
type Entry struct {
	Time time.Duration
	// Seq orders entries of the same Time across queues.
	Seq  uint64
	Data []byte
}

// Queue is a ring of packets sorted by Time. Its zero value is empty. It must not be copied once used.
type Queue struct {
	ring       []Entry
	head, size int
	bytes      int
	free       [][]byte
	lent       []byte
	// room is the first memory of ring and free. A server visits every queue in every tick, and apart they would be on other pages.
	room struct {
		ring [8]Entry
		free [4][]byte
	}
}

// Cost is what a packet of so many bytes adds to Bytes.
func Cost(size int) int { return size + overhead }

// Len is the number of packets.
func (q *Queue) Len() int { return q.size }

// Bytes is the summed Cost of the packets.
func (q *Queue) Bytes() int { return q.bytes }

// At returns the i-th oldest entry. A caller that changes Time keeps the order.
func (q *Queue) At(i int) *Entry { return &q.ring[(q.head+i)&(len(q.ring)-1)] }

// Push copies data in, behind every entry that is not later.
func (q *Queue) Push(at time.Duration, seq uint64, data []byte) {
	if q.ring == nil {
		q.ring, q.free = q.room.ring[:], q.room.free[:0]
	} else if q.size == len(q.ring) {
		ring := make([]Entry, 2*q.size)
		for i := range q.size {
			ring[i] = *q.At(i)
		}
		clear(q.ring) // room outlives its use, and must not pin the packets
		q.ring, q.head = ring, 0
	}
	i := q.size
	for ; i > 0 && q.At(i-1).Time > at; i-- {
		*q.At(i) = *q.At(i - 1)
	}
	*q.At(i) = Entry{Time: at, Seq: seq, Data: append(q.buffer(len(data)), data...)}
	q.size++
	q.bytes += Cost(len(data))
}

// Pop removes the oldest packet, whose data is valid until the next Pop.
func (q *Queue) Pop() []byte {
	q.recycle(q.lent)
	q.lent = q.take()
	return q.lent
}

// Drop discards the oldest packet.
func (q *Queue) Drop() { q.recycle(q.take()) }

// DropBetween discards the packets whose Time is after from and before to.
func (q *Queue) DropBetween(from, to time.Duration) {
	kept := 0
	for i := range q.size {
		e := *q.At(i)
		*q.At(i) = Entry{}
		if e.Time > from && e.Time < to {
			q.bytes -= Cost(len(e.Data))
			q.recycle(e.Data)
			continue
		}
		*q.At(kept) = e
		kept++
	}
	q.size = kept
}

// Earlier reports whether q has a packet that comes before all of other's.
func (q *Queue) Earlier(other *Queue) bool {
	if q.size == 0 || other.size == 0 {
		return q.size > 0
	}
	a, b := q.At(0), other.At(0)
	return a.Time < b.Time || a.Time == b.Time && a.Seq < b.Seq
}

func (q *Queue) take() []byte {
	e := q.At(0)
	data := e.Data
	*e = Entry{}
	q.head = (q.head + 1) & (len(q.ring) - 1)
	q.size--
	q.bytes -= Cost(len(data))
	return data
}

func (q *Queue) buffer(size int) []byte {
	if last := len(q.free) - 1; last >= 0 {
		buf := q.free[last]
		q.free[last] = nil
		q.free = q.free[:last]
		if cap(buf) >= size {
			return buf[:0]
		}
	}
	return make([]byte, 0, 1<<bits.Len(uint(max(size, overhead)-1)))
}

func (q *Queue) recycle(buf []byte) {
	if buf != nil && (cap(buf) <= smallBuffer || len(q.free) < keptLarge) {
		q.free = append(q.free, buf)
	}
}
