package systems

import (
	"time"

	arche "github.com/mlange-42/arche/ecs"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/internal/wire"
)

const (
	// earlyBy lets a tick that falls a hair short of the interval take the snapshot.
	earlyBy = time.Millisecond
	// When acknowledgements are lagBeyond later than the round trip explains,
	// snapshots shrink to lagBytes, which a congested link still lets through.
	lagBeyond = 250 * time.Millisecond
	lagBytes  = 300
	// deckMemory is how long a character that has jumped from a deck is still
	// drawn relative to it, so that it lands where it took off.
	deckMemory = 1500 * time.Millisecond
)

// snapshots is the server's cadence.
type snapshots struct {
	// snapshot is the number of the last, from 1.
	snapshot int64
	due      time.Duration
	takenAt  [64]time.Duration
	// unlisted finds entities that have a replicated component and no id.
	unlisted []*arche.MaskFilter
	found    []ecs.Entity
}

func (s *Server) replicate(time.Duration) error {
	if s.now+earlyBy < s.due {
		return nil
	}
	s.due = max(s.due, s.now-s.interval) + s.interval
	s.snapshot++
	s.takenAt[s.snapshot%int64(len(s.takenAt))] = s.now

	s.removeDead()
	s.discover()
	s.core.lockWorld()
	defer s.core.unlockWorld()
	s.beginRoster()
	s.core.blockers.clear()
	ownerID := arche.ComponentID[components.Owner](s.core.app.World())
	for _, n := range s.entities {
		s.record(n, ownerID)
	}
	s.core.blockers.index()
	if len(s.peers) > 0 {
		s.grid.Fill(s.positions)
	}
	for _, p := range s.peers {
		if p.stage != greeting {
			s.updateInterest(p)
			s.sendSnapshot(p)
		}
	}
	s.departures = false
	return nil
}

func (s *Server) discover() {
	world := s.core.app.World()
	if s.unlisted == nil {
		arche.ComponentID[components.Owner](world) // it cannot be registered under the lock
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
			s.enlist(e)
		}
	}
}

// record quantizes an entity into this snapshot's row.
func (s *Server) record(n *netEntity, ownerID arche.ID) {
	c, world := s.core, s.core.app.World()
	row := n.source.Next(s.snapshot)
	copy(row, c.rows.Zero)
	n.placed = false
	for _, g := range c.replicated {
		if p := world.GetUnchecked(n.entity, g.component); p != nil {
			row[g.present] = 1
			g.read(row, p)
			for axis, lane := range g.position {
				n.position[axis], n.placed = g.lanes[lane].Float(row[g.first+lane]), true
			}
		}
	}
	if n.isCharacter {
		s.recordCharacter(n, row)
	}
	if n.pilot != nil && n.pilot.started {
		n.source.Record(s.snapshot, n.stamper.Stamp(s.now))
	} else {
		n.source.Record(s.snapshot, n.stamper.Follow(s.now))
	}
	c.blockers.add(c, n.id, row)
	var owner components.Owner
	if p := world.GetUnchecked(n.entity, ownerID); p != nil {
		owner = *(*components.Owner)(p)
	}
	s.addToRoster(n, owner.Client)
}

func (s *Server) recordCharacter(n *netEntity, row []uint32) {
	c, f := s.core, &s.core.rows
	row[f.character] = 1
	for _, state := range f.proxied {
		state.read(row, c.app.World().GetUnchecked(n.entity, state.component))
	}
	state := c.movementOf(n.entity)
	n.position, n.placed = state.Position, true
	if state.Deck != 0 {
		n.deck, n.deckUntil = state.Deck, s.now+deckMemory
	} else if state.Mode != components.Falling || s.now > n.deckUntil {
		n.deck = 0
	}
	if n.deck != 0 {
		// A viewer draws decks at another time than the rider met them.
		local := c.level.Pose(int(n.deck)-1, c.clockOf(n.entity).World).ToLocal(state.Position)
		for axis, column := range f.position {
			row[column.at] = column.Quantize(local[axis])
		}
		row[f.deck.at] = uint32(n.deck)
	}
}

func (s *Server) sendSnapshot(p *peer) {
	head := wire.Snapshot{Number: s.snapshot, Time: int64(s.now / wire.Unit), RTT: p.stats.RTT}
	if p.character != nil && p.character.pilot.started {
		pilot := p.character.pilot
		head.Owner, head.Epoch, head.Move = true, p.epoch, pilot.received
		head.Idling, head.WorldLead = pilot.balance.Idling(), pilot.lead
	}
	head.Write(&s.writer)
	budget := s.limits.SnapshotBytes
	if unanswered := time.Duration(s.snapshot-p.acked-1) * s.interval; unanswered > min(p.stats.RTT, 2*lagBeyond)+lagBeyond {
		budget = min(budget, lagBytes)
	}
	p.stats.ProxyUpdates += uint64(p.viewer.Write(&s.writer, s.snapshot, 8*budget-s.writer.Len(), &s.scratch))
	p.send(&s.writer, Unreliable)
}

// acknowledge notes that a client has read a snapshot, which measures the round trip.
func (s *Server) acknowledge(p *peer, snapshot int64) {
	if snapshot <= p.acked || !p.viewer.Ack(snapshot) {
		return
	}
	p.acked = snapshot
	if s.snapshot-snapshot < int64(len(s.takenAt)) {
		sample := s.now - s.takenAt[snapshot%int64(len(s.takenAt))]
		if p.stats.RTT == 0 {
			p.stats.RTT = sample
		}
		// One answer that a stall held up says little about the next.
		p.stats.RTT += (min(sample, 2*p.stats.RTT+50*time.Millisecond) - p.stats.RTT) / 8
	}
	s.join(p)
}

// Rewind returns a character as a client saw it when its Client.ProxyTime and
// Client.Time were these. The server remembers 32 snapshots at the default rate,
// and gives the oldest for any time before. It reports false for an entity that
// was no character then.
func (s *Server) Rewind(e ecs.Entity, proxyTime, worldTime time.Duration) (Pose, bool) {
	n := s.byEntity[e]
	if n == nil || !n.isCharacter {
		return Pose{}, false
	}
	span, ok := n.source.At(proxyTime)
	if !ok {
		return Pose{}, false
	}
	return s.core.sight(s.core.rows.uncut(span), proxyTime, worldTime).Pose, true
}

// ProxyTime returns the time at which a Hosted server shows clients' characters.
func (s *Server) ProxyTime() time.Duration { return s.now - 2*s.interval }

// show says where the server's own player sees each character.
func (s *Server) show(time.Duration) error {
	c := s.core
	for _, n := range s.entities {
		if !n.isCharacter || !s.alive(n) {
			continue
		}
		state, shown := c.movementOf(n.entity), c.shownOf(n.entity)
		*shown = components.Shown{Position: state.Position, Yaw: state.Yaw}
		if s.Hosted && n.pilot != nil {
			if pose, ok := s.Rewind(n.entity, s.ProxyTime(), s.Time()); ok {
				shown.Position, shown.Yaw = pose.Position, pose.Yaw
			}
		}
	}
	return nil
}
