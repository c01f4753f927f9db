package pieces

import (
	"math"
	"slices"
	"time"

	"github.com/surefoot-go/surefoot/internal/netcode/wire"
	"github.com/surefoot-go/surefoot/internal/sim/geom"
	"github.com/surefoot-go/surefoot/net"
)

const (
	// chunkBits is what a chunk's head and records may take. The rest is for an offer.
	chunkBits = 8*net.MaxDatagram - wire.MaxOfferBits
	// maxChunks is the most in one snapshot. An acknowledgement covers twice as many.
	maxChunks = wire.AckedChunks / 2
	// batch is how many records are put in order of slot at a time, which shortens them.
	batch = 64
	// recordBits is a guess at a long record.
	recordBits = 8 * 32
)

// Writer is the memory that one goroutine needs for senders.
type Writer struct {
	chunks [maxChunks]net.BitWriter
	// count is how many of those are in use, and left is the bits that the snapshot may yet take.
	count, left int
	encoder     encoder

	ranked, repeats queue
	// batch has the slots whose records are about to be written.
	batch []uint16
	kept  slotSet
	// memory holds the finished chunks, each with room for a whole datagram.
	memory [maxChunks][]byte
}

// Write returns the datagrams of about so many bytes that the client is sent with the last
// snapshot. They last until the writer is used again. now is the server's time.
func (s *Sender) Write(w *Writer, bytes int, now time.Duration) [][]byte {
	s.forget(max(0, len(s.chunks.sent)-maxUnsettled), 0)
	s.tidy()
	if len(s.owed.all) == 0 && len(s.backlog) == 0 && !s.offerIsDue() {
		return nil
	}
	w.count, w.left = 0, 8*bytes
	s.beginChunk(w)
	putOff := s.putOff()
	// The usual case is a few changes, each sent until it is acknowledged.
	w.batch = w.batch[:0]
	for i := 0; i < len(s.owed.all) && len(s.backlog) == 0; i++ {
		if d := &s.owed.all[i]; !d.putOff {
			w.batch = append(w.batch, d.slot)
		}
	}
	if len(s.backlog) == 0 && len(w.batch)*recordBits <= w.left {
		s.writeBatch(w)
	} else {
		s.writeNearest(w)
	}
	return s.finish(w, putOff, now)
}

// putOff marks the records that this snapshot need not have, and returns the least of their limits.
// Such a record is about a place beyond the horizon, and is on its way or is a recent change.
func (s *Sender) putOff() (least float64) {
	// unseenPeriod is how many snapshots a change that is out of sight may wait.
	const unseenPeriod = 4
	least = math.Inf(1)
	bounded, horizon := s.region.whole != geom.Everywhere(), s.focus.horizon()
	for i := range s.owed.all {
		d, limit := &s.owed.all[i], math.Inf(1)
		if bounded && !d.ridden && (d.inFlight || d.unseen && s.source.snapshot-d.waitsSince < unseenPeriod) {
			limit = s.limitOf(d)
		}
		d.ridden = false
		if d.putOff = limit >= horizon && !math.IsInf(limit, 1); d.putOff {
			least = min(least, limit)
		}
	}
	return least
}

// writeNearest fills a snapshot that cannot hold all.
func (s *Sender) writeNearest(w *Writer) {
	s.rerankIfDue()
	w.ranked, w.repeats, w.batch = w.ranked[:0], w.repeats[:0], w.batch[:0]
	room := s.offers.views.Newest().Room(s.focus.Centre)
	for i := range s.owed.all {
		if d := &s.owed.all[i]; !d.putOff {
			w.ranked.push(queued{s.rankOf(d), d.slot})
		}
	}
	// What is on its way is sent again at once only if the client's view waits for it, and only a little.
	for repeats := w.left / 4 / recordBits; len(w.ranked) > 0 || s.firstQueued() < math.Inf(1); {
		var slot uint16
		if len(w.ranked) == 0 || s.firstQueued() < float64(w.ranked[0].rank) {
			slot = s.takeQueued()
		} else {
			next := w.ranked.pop()
			slot = next.slot
			if d := s.owed.find(int(next.slot)); d.inFlight && (repeats == 0 || float64(next.rank) >= room) {
				w.repeats = append(w.repeats, next)
				continue
			} else if d.inFlight {
				repeats--
			}
		}
		if !s.addToBatch(w, slot) {
			return
		}
	}
	for _, next := range w.repeats {
		if !s.addToBatch(w, next.slot) {
			return
		}
	}
	s.writeBatch(w)
}

// rankOf orders debts: by distance, and beyond the character's stride by how long they have waited, too.
func (s *Sender) rankOf(d *debt) float32 {
	const halvesIn = 8 // snapshots
	f, distance := &s.focus, s.limitOf(d)
	if math.IsInf(distance, 1) {
		distance = f.Stride + min(s.clearance(s.target(int(d.slot)), f.Centre), f.Reach)
	}
	if distance > f.Stride && !d.inFlight {
		distance = f.Stride + (distance-f.Stride)/(1+float64(float64(s.source.snapshot-d.waitsSince-1)/halvesIn))
	}
	return float32(distance)
}

func (s *Sender) takeQueued() uint16 {
	slot := s.backlog.pop().slot
	s.queued.remove(int(slot))
	s.owe(int(slot), nil)
	return slot
}

// addToBatch reports false once the snapshot is full.
func (s *Sender) addToBatch(w *Writer, slot uint16) bool {
	w.batch = append(w.batch, slot)
	if len(w.batch) < batch && len(w.batch)*recordBits < w.left {
		return true
	}
	return s.writeBatch(w) && w.left > 0
}

// writeBatch reports false if it runs out of chunks.
func (s *Sender) writeBatch(w *Writer) bool {
	slices.Sort(w.batch)
	all := w.batch
	w.batch = w.batch[:0]
	for _, slot := range all {
		d := s.owed.find(int(slot))
		if !s.put(w, d) {
			if w.count == maxChunks {
				return false
			}
			s.beginChunk(w)
			s.put(w, d)
		}
		s.noteSent(d, w.count-1)
		s.chunks.note(d.slot)
		if w.left < -chunkBits/4 {
			return false
		}
	}
	return true
}

// put adds a debt's record to the last chunk, and reports false if it does not fit.
func (s *Sender) put(w *Writer, d *debt) bool {
	chunk := &w.chunks[w.count-1]
	start := chunk.Len()
	chunk.Bool(true)
	slot := int(d.slot)
	w.encoder.write(chunk, s.source, sentPiece{slot, s.target(slot)}, s.client, d.had != nil)
	if chunk.Len() > chunkBits {
		chunk.Truncate(start)
		return false
	}
	w.left -= chunk.Len() - start
	return true
}

func (s *Sender) beginChunk(w *Writer) {
	chunk := &w.chunks[w.count]
	(&wire.Chunk{Number: s.chunks.begin(s.source.snapshot, s.round.asOf), Snapshot: s.source.snapshot, Age: s.source.snapshot - s.round.asOf, Era: s.era}).Write(chunk)
	w.count++
	w.left -= chunk.Len()
	w.encoder.beginChunk(s.source)
}

// finish ends each chunk, and gives one of them the offer. putOff is the least limit of the records that were put off.
func (s *Sender) finish(w *Writer, putOff float64, now time.Duration) [][]byte {
	// The more chunks an offer needs, the likelier that one is lost.
	const mostNeeded = 4
	offer := s.offer(min(w.count, mostNeeded), putOff, now)
	if offer.Needs == 0 && s.chunks.lastIsEmpty() {
		s.chunks.takeBack()
		return nil
	}
	for i := range w.count {
		chunk := &w.chunks[i]
		chunk.Bool(false)
		if chunk.Bool(i == offer.Needs-1); i == offer.Needs-1 {
			offer.Write(chunk)
		}
		s.chunks.end(w.count-i, len(chunk.Data()))
		w.memory[i] = append(slices.Grow(w.memory[i][:0], net.MaxDatagram), chunk.Data()...)
	}
	return w.memory[:w.count]
}
