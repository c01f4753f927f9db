package systems

import (
	"time"

	arche "github.com/mlange-42/arche/ecs"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/internal/schema"
	"github.com/surefoot-go/surefoot/internal/wire"
)

const (
	// earlyBy lets a tick that falls a hair short of the interval take the snapshot.
	earlyBy = time.Millisecond
	// When acknowledgements are lagBeyond later than the round trip explains,
	// snapshots shrink to lagBytes, which a congested link still lets through.
	lagBeyond = 250 * time.Millisecond
	lagBytes  = 300
)

// snapshots is the server's cadence.
type snapshots struct {
	// snapshot is the number of the last, from 1.
	snapshot int64
	due      time.Duration
	// takenAt and takenReal hold the server's time and the real time of recent ones.
	takenAt, takenReal [64]time.Duration
	// unlisted finds entities that have a replicated component and no id.
	unlisted []*arche.MaskFilter
	found    []ecs.Entity
	ownerID  arche.ID
}

func (s *Server) replicate(time.Duration) error {
	defer s.pool.Rest()
	if s.now+earlyBy < s.due {
		return nil
	}
	s.due = max(s.due, s.now-s.interval) + s.interval
	s.snapshot++
	s.takenAt[s.snapshot%int64(len(s.takenAt))] = s.now
	s.takenReal[s.snapshot%int64(len(s.takenAt))] = s.real

	s.removeDead()
	s.discover()
	s.core.lockWorld()
	defer s.core.unlockWorld()
	s.roster.table.Begin(s.snapshot)
	s.share(len(s.entities), s.recordJob)
	s.sortListings()
	if s.Interest.Priority != nil {
		// The game's own function is called from one goroutine only.
		for batch := 0; batch*batchSize < len(s.peers); batch++ {
			s.reviewBatch(0, batch)
		}
	}
	s.share(len(s.peers), s.encodeJob)
	s.roster.freeDeparted()
	return nil
}

func (s *Server) discover() {
	world := s.core.app.World()
	if s.unlisted == nil {
		s.ownerID = arche.ComponentID[components.Owner](world)
		s.unlisted = []*arche.MaskFilter{}
		for _, g := range s.core.replicated {
			filter := arche.All(g.component).Without(arche.ComponentID[components.NetID](world))
			s.unlisted = append(s.unlisted, &filter)
		}
	}
	for _, filter := range s.unlisted {
		s.found = s.found[:0]
		for query := world.Query(filter); query.Next(); {
			s.found = append(s.found, query.Entity())
		}
		for _, e := range s.found {
			if n := s.byEntity[e]; n != nil {
				ecs.Set(s.core.app, e, n.id) // the game has removed it
			} else {
				s.enlist(e)
			}
		}
	}
}

func (s *Server) recordBatch(worker, batch int) {
	entities := batchOf(s.entities, batch)
	for i, n := range entities {
		if i+2 < len(entities) && n.pilot != nil {
			entities[i+2].source.Prefetch()
			entities[i+1].source.PrefetchRows()
		}
		s.record(n, &s.roster.listings[n.source.Index])
		s.crew[worker].encoder.Prepare(n.source)
	}
}

// record quantizes an entity into this snapshot's row.
func (s *Server) record(n *netEntity, l *listing) {
	c, world := s.core, s.core.app.World()
	row := n.source.Next(s.snapshot)
	copy(row, c.rows.Zero)
	l.placed = false
	for _, g := range c.replicated {
		if p := world.GetUnchecked(n.entity, g.component); p != nil {
			row[g.present] = 1
			g.read(row, p)
			for axis, lane := range g.position {
				l.position[axis], l.placed = g.lanes[lane].Float(row[g.first+lane]), true
			}
		}
	}
	var stamp time.Duration
	if n.pilot != nil && n.pilot.started {
		stamp = n.stamper.Stamp(s.now)
	} else {
		stamp = n.stamper.Follow(s.now)
	}
	if n.isCharacter {
		s.recordCharacter(n, row, stamp)
		l.position, l.placed, l.isCharacter, l.blocks = c.movementOf(n.entity).Position, true, true, row[c.rows.isBlocker.at] != 0
	}
	l.placed = l.placed && exact.Len(l.position) <= 2*worldRadius // a search would never find NaN
	n.source.Record(s.snapshot, stamp)
	var owner components.Owner
	if p := world.GetUnchecked(n.entity, s.ownerID); p != nil {
		owner = *(*components.Owner)(p)
	}
	l.owner, l.arrived = owner.Client, l.arrived || l.owner != owner.Client
}

func (s *Server) recordCharacter(n *netEntity, row []uint32, stamp time.Duration) {
	c, f := s.core, &s.core.rows
	row[f.character] = 1
	for _, state := range f.proxied {
		state.read(row, c.partOf(n.entity, state.component))
	}
	state := c.movementOf(n.entity)
	if state.Deck == 0 && n.spaces.space == (space{}) {
		return
	}
	world := c.clockOf(n.entity).World
	in := n.spaces.choose(c.level, state, n.settings.Facing, world, stamp)
	at := in.toLocal(in.pose(c.level, world), place{state.Position, state.Yaw})
	for axis, column := range f.position {
		row[column.at] = column.Quantize(at.position[axis])
	}
	row[f.yaw.at] = schema.QuantizeAngle(at.yaw)
	row[f.deck.at] = uint32(in.deck)
	row[f.space] = in.lane()
}

func (s *Server) encodeBatch(worker, batch int) {
	if s.Interest.Priority == nil {
		s.reviewBatch(worker, batch)
	}
	w, peers := s.crew[worker], batchOf(s.peers, batch)
	for i, p := range peers {
		if i+1 < len(peers) {
			peers[i+1].viewer.Prefetch()
		}
		if p.stage != greeting {
			s.writeSnapshot(w, p)
			p.send(&w.writer, Unreliable)
		}
	}
}

func (s *Server) writeSnapshot(w *worker, p *peer) {
	head := wire.Snapshot{Number: s.snapshot, Time: int64(s.now / wire.Unit), RTT: p.stats.RTT}
	if p.character != nil && p.character.pilot.started {
		pilot := p.character.pilot
		head.Owner, head.Epoch, head.Move = true, p.epoch, pilot.received
		head.Idling, head.WorldLead = pilot.balance.Idling(), pilot.lead
	}
	head.Write(&w.writer)
	budget := s.limits.SnapshotBytes
	if unanswered := time.Duration(s.snapshot-p.acked-1) * s.interval; unanswered > min(p.stats.RTT, 2*lagBeyond)+lagBeyond {
		budget = min(budget, lagBytes)
	}
	p.stats.ProxyUpdates += uint64(p.viewer.Write(&w.writer, w.encoder, 8*budget-w.writer.Len()))
}

// acknowledge notes that a client has read a snapshot, which measures the round trip.
func (s *Server) acknowledge(p *peer, snapshot int64) {
	if snapshot <= p.acked || !p.viewer.Ack(snapshot) {
		return
	}
	p.acked = snapshot
	if s.snapshot-snapshot < int64(len(s.takenAt)) {
		p.clock.Saw(s.takenReal[snapshot%int64(len(s.takenAt))])
		sample := s.now - s.takenAt[snapshot%int64(len(s.takenAt))]
		if p.stats.RTT == 0 {
			p.stats.RTT = sample
		}
		// One answer that a stall held up says little about the next.
		p.stats.RTT += (min(sample, 2*p.stats.RTT+50*time.Millisecond) - p.stats.RTT) / 8
	}
	s.join(p)
}
