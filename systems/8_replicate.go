package systems

import (
	"time"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/internal/peer"
	"github.com/surefoot-go/surefoot/internal/picture"
	"github.com/surefoot-go/surefoot/internal/replica"
	"github.com/surefoot-go/surefoot/internal/wire"
	"github.com/surefoot-go/surefoot/internal/world"
)

// replicate takes a snapshot when one is due, and sends each client its part.
func (s *Server) replicate(time.Duration) error {
	if !s.cadence.Take(s.moment()) {
		return nil
	}
	s.removeDespawned()
	s.discover()
	s.core.store.Lock()
	defer s.core.store.Unlock()
	s.roster.Table.Begin(s.cadence.Number)
	s.share(len(s.entities), s.recordJob)
	s.roster.Sort()
	s.listBlockers()
	if len(s.connections) > 0 {
		s.roster.Index()
	}
	if s.Interest.Priority != nil {
		// The game's own function is called from one goroutine only.
		s.review(s.crew[0], s.connections)
	}
	s.share(len(s.connections), s.encodeJob)
	s.roster.FreeDeparted()
	return nil
}

func (s *Server) recordBatch(worker, batch int) {
	w, entities := s.crew[worker], batchOf(s.entities, batch)
	for i, n := range entities {
		if i+2 < len(entities) && n.character != nil && n.character.Owner != nil {
			entities[i+2].source.Prefetch()
			entities[i+1].source.PrefetchRows()
		}
		s.record(w, n)
		w.encoder.Prepare(n.source)
	}
}

// record quantizes an entity into this snapshot's row, and updates its listing.
func (s *Server) record(w *worker, n *netEntity) {
	store, rows := s.core.store, &n.kind.Rows
	listing := &s.roster.Listings[n.source.Index]
	row := n.source.Next(s.cadence.Number)
	copy(row, rows.Zero)
	listing.Position, listing.Placed = store.RecordReplicated(n.entity, n.kind, row)
	stamp := s.tick.Now
	if n.character != nil {
		stamp = n.character.Record(&w.authority, row)
		listing.Position = store.Movement(n.entity).Position
		listing.Placed = true
		listing.IsCharacter = true
		listing.Blocks = row[rows.Blocks.At] != 0
	}
	n.source.Record(s.cadence.Number, stamp)
	listing.Placed = listing.Placed && exact.Len(listing.Position) <= 2*world.Radius // a search would never find NaN
	listing.SetOwner(store.OwnerOf(n.entity))
}

func (s *Server) listBlockers() {
	w := &s.core.world
	w.Blockers.Clear()
	for i := range s.roster.Listings {
		if listing := &s.roster.Listings[i]; listing.Blocks {
			picture.AddBlocker(w, &s.core.catalog.Kinds[listing.Source.Kind()].Rows, components.NetID(listing.Source.ID()), listing.Source.Newest(), s.Time())
		}
	}
	w.Blockers.Index()
}

// review chooses the entities that each client is sent.
func (s *Server) review(w *worker, connections []*connection) {
	for _, c := range connections {
		if c.Stage == peer.Greeting {
			continue
		}
		var own *replica.Source
		if c.seat.Character != nil {
			own = c.seat.Character.Source
		}
		w.review.Run(&c.viewer, own, s.cadence.Number)
	}
}

func (s *Server) encodeBatch(worker, batch int) {
	w, connections := s.crew[worker], batchOf(s.connections, batch)
	if s.Interest.Priority == nil {
		s.review(w, connections)
	}
	for i, c := range connections {
		if i+1 < len(connections) {
			connections[i+1].viewer.Prefetch()
		}
		if c.Stage != peer.Greeting {
			s.sendSnapshot(w, c)
		}
	}
}

func (s *Server) sendSnapshot(w *worker, c *connection) {
	head := wire.Snapshot{Number: s.cadence.Number, Time: int64(s.tick.Now / wire.Unit), RTT: c.Stats.RTT}
	c.seat.Describe(&head)
	head.Write(&w.writer)
	updates := c.viewer.Write(&w.writer, w.encoder, &s.cadence, c.Stats.RTT, s.limits.SnapshotBytes)
	c.Stats.ProxyUpdates += uint64(updates)
	c.SendDatagram(&w.writer)
}
