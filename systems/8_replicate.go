package systems

import (
	"errors"
	"time"

	"github.com/surefoot-go/surefoot/internal/netcode/snapshot/interest"
	"github.com/surefoot-go/surefoot/internal/netcode/snapshot/replica"
	"github.com/surefoot-go/surefoot/internal/netcode/wire"
)

// replicate takes a snapshot when one is due, and sends it to the clients whose shift this tick is.
func (s *Server) replicate(time.Duration) error {
	cadence := &s.roster.Cadence
	if cadence.Due(s.tick.Now) {
		s.sendSnapshots(true) // ticks may have slowed
		s.takeSnapshot()
	}
	s.sendSnapshots(false)
	cadence.Tick()
	return nil
}

func (s *Server) takeSnapshot() {
	s.removeDespawned()
	s.discover()
	for _, n := range s.entities {
		if err := s.roster.Fit(s.core.store, &n.Record); err != nil {
			s.faults = errors.Join(s.faults, err)
		}
	}
	s.core.store.Lock()
	defer s.core.store.Unlock()
	s.roster.Begin(interest.Moment{Server: s.tick.Now, Real: s.realTime}, len(s.connections))
	s.record()
	if pieces := s.roster.Pieces; pieces != nil {
		s.faults = errors.Join(s.faults, pieces.Take(s.roster.Cadence.Number, s.Time()))
	}
	s.roster.End(&s.Interest)
	if s.roster.ShiftsDue() {
		for _, c := range s.connections {
			s.roster.Rank(&c.viewer, c.Stats.RTT)
		}
		s.roster.DealShifts()
	}
}

// record fills the snapshot's rows. It runs steps too, for characters whose owners have stalled.
func (s *Server) record() {
	s.stepping = true
	defer func() { s.stepping = false }()
	s.share(len(s.entities), s.recordJob)
}

func (s *Server) recordBatch(worker, batch int) {
	w, entities := s.crew[worker], itemsOf(s.entities, s.batches[batch])
	for i, n := range entities {
		if i+2 < len(entities) && n.character != nil {
			entities[i+2].Source.Prefetch()
			entities[i+1].Source.PrefetchRows()
		}
		row, stamp := w.recorder.Begin(&n.Record), s.tick.Now
		if n.character != nil {
			stamp = n.character.Record(&w.authority, row)
			if s.extents.keptFrom != 0 {
				n.character.NoteExtent(&w.authority, stamp, s.extents.depth)
			}
			if w.recorder.WantsPace(&n.Record) {
				w.recorder.SetPace(&n.Record, n.character.Pace(&w.authority))
			}
		}
		w.recorder.End(&n.Record, stamp)
	}
}

// sendSnapshots sends the last snapshot to this tick's shift, or to all who still lack it.
func (s *Server) sendSnapshots(all bool) {
	if !s.roster.Cadence.Sending() {
		return
	}
	for _, c := range s.connections {
		if c.viewer.Due(all) {
			s.viewers = append(s.viewers, c)
		}
	}
	s.core.store.Lock()
	defer s.core.store.Unlock()
	if s.Interest.Priority != nil {
		// The game's own function is called from one goroutine only.
		for _, c := range s.viewers {
			c.review(s.crew[0])
		}
	}
	if len(s.viewers) > leastBatch {
		s.roster.Prefetch()
	}
	s.share(len(s.viewers), s.encodeJob)
	clear(s.viewers)
	s.viewers = s.viewers[:0]
}

// review chooses the entities that the client is sent.
func (c *connection) review(w *worker) {
	var own *replica.Source
	if c.seat.Character != nil {
		own = c.seat.Character.Source()
	}
	w.review.Run(&c.viewer, own, c.Stats.RTT, c.seat.Effects())
}

func (s *Server) encodeBatch(worker, batch int) {
	w, connections := s.crew[worker], itemsOf(s.viewers, s.batches[batch])
	for i, c := range connections {
		for before, next := range connections[i+1 : min(i+4, len(connections))] {
			next.viewer.Prefetch(w.recorder.Encoder, before)
		}
		if s.Interest.Priority == nil {
			c.review(w)
		}
		if i+1 < len(connections) {
			connections[i+1].viewer.PrefetchScenery()
		}
		var head wire.Snapshot
		c.seat.Describe(&head)
		c.viewer.Send(w.recorder.Encoder, &w.review.Pieces, &head, &c.Link, s.tick.Now)
	}
}
