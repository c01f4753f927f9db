package pieces

import (
	"math"
	"slices"
	"time"

	"github.com/surefoot-go/surefoot/internal/netcode/wire"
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
	coder       coder
	record      Record

	ranked, repeats queue
	batch           []*debt
	slots           []int
	kept            slotSet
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
	if len(s.backlog) == 0 && len(s.owed.all)*recordBits <= w.left {
		// The usual case: a few changes, each sent until it is acknowledged.
		w.batch = append(w.batch[:0], s.owed.all...)
		s.writeBatch(w)
	} else {
		s.writeNearest(w)
	}
	return s.finish(w, now)
}

// writeNearest fills a snapshot that cannot hold all.
func (s *Sender) writeNearest(w *Writer) {
	s.rerankIfDue()
	w.ranked, w.repeats, w.batch = w.ranked[:0], w.repeats[:0], w.batch[:0]
	room := s.offers.views.Newest().Room(s.focus.Centre)
	for _, d := range s.owed.all {
		w.ranked.push(queued{s.rankOf(d), uint16(d.slot)})
	}
	// What is on its way is sent again at once only if the client's view waits for it, and only a little.
	for repeats := w.left / 4 / recordBits; len(w.ranked) > 0 || s.firstQueued() < math.Inf(1); {
		var d *debt
		if len(w.ranked) == 0 || s.firstQueued() < float64(w.ranked[0].rank) {
			d = s.takeQueued()
		} else {
			next := w.ranked.pop()
			if d = s.owed.find(int(next.slot)); d.inFlight && (repeats == 0 || float64(next.rank) >= room) {
				w.repeats = append(w.repeats, next)
				continue
			} else if d.inFlight {
				repeats--
			}
		}
		if !s.addToBatch(w, d) {
			return
		}
	}
	for _, next := range w.repeats {
		if !s.addToBatch(w, s.owed.find(int(next.slot))) {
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
		distance = f.Stride + min(s.clearance(s.target(d.slot), f.Centre), f.Reach)
	}
	if distance > f.Stride && !d.inFlight {
		distance = f.Stride + (distance-f.Stride)/(1+float64(float64(s.source.snapshot-d.waitsSince-1)/halvesIn))
	}
	return float32(distance)
}

func (s *Sender) takeQueued() *debt {
	slot := int(s.backlog.pop().slot)
	s.queued.remove(slot)
	return s.owe(slot, nil)
}

// addToBatch reports false once the snapshot is full.
func (s *Sender) addToBatch(w *Writer, d *debt) bool {
	w.batch = append(w.batch, d)
	if len(w.batch) < batch && len(w.batch)*recordBits < w.left {
		return true
	}
	return s.writeBatch(w) && w.left > 0
}

// writeBatch reports false if it runs out of chunks.
func (s *Sender) writeBatch(w *Writer) bool {
	slices.SortFunc(w.batch, func(a, b *debt) int { return a.slot - b.slot })
	all := w.batch
	w.batch = w.batch[:0]
	for _, d := range all {
		s.source.fill(&w.record, d.slot, s.target(d.slot), s.client)
		if !w.put() {
			if w.count == maxChunks {
				return false
			}
			s.beginChunk(w)
			w.put()
		}
		s.noteSent(d, w.count-1)
		s.chunks.note(d.slot)
		if w.left < -chunkBits/4 {
			return false
		}
	}
	return true
}

// put adds the record to the last chunk, and reports false if it does not fit.
func (w *Writer) put() bool {
	chunk := &w.chunks[w.count-1]
	start := chunk.Len()
	chunk.Bool(true)
	w.coder.write(chunk, &w.record)
	if chunk.Len() > chunkBits {
		chunk.Truncate(start)
		return false
	}
	w.left -= chunk.Len() - start
	return true
}

func (s *Sender) beginChunk(w *Writer) {
	chunk := &w.chunks[w.count]
	(&wire.Chunk{Number: s.chunks.begin(s.source.snapshot), Snapshot: s.source.snapshot, Age: s.source.snapshot - s.round.asOf, Era: s.era}).Write(chunk)
	w.count++
	w.left -= chunk.Len()
	w.coder = coder{}
}

// finish ends each chunk, and gives one of them the offer.
func (s *Sender) finish(w *Writer, now time.Duration) [][]byte {
	// The more chunks an offer needs, the likelier that one is lost.
	const mostNeeded = 4
	offer := s.offer(min(w.count, mostNeeded), now)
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
