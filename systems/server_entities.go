package systems

import (
	"fmt"
	"slices"
	"time"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/internal/netcode/authority"
	"github.com/surefoot-go/surefoot/internal/netcode/snapshot/interest"
	"github.com/surefoot-go/surefoot/internal/netcode/snapshot/replica"
	"github.com/surefoot-go/surefoot/internal/state/catalog"
)

// netEntity is a networked entity, as the server knows it.
type netEntity struct {
	interest.Record
	// character is nil for any other entity, and owner is nil unless a client controls it.
	character *authority.Character
	owner     *connection
	// beforeDraw is a character's pose as this frame's Draw phase was given it.
	beforeDraw components.Shown
	// abandoned is a character whose client has left. despawning says that
	// Despawned has been emitted.
	abandoned, despawning bool
	// piece is the number of a piece of scenery, which has no Source, or else zero.
	piece uint16
}

// alive allows for a game that removes an entity from the world by itself.
func (s *Server) alive(e ecs.Entity) bool { return ecs.Alive(s.core.app, e) }

// Replicate gives an entity its network id now, for use in a message or in state. Otherwise an entity
// with a replicated component gets its id at the next snapshot.
func (s *Server) Replicate(e ecs.Entity) (components.NetID, error) {
	if n := s.byEntity[e]; n != nil {
		return n.ID, nil
	}
	if err := s.readyToAdd(); err != nil {
		return 0, fmt.Errorf("replicating: %w", err)
	}
	if !ecs.Alive(s.core.app, e) {
		return 0, fmt.Errorf("replicating: entity %d does not exist", e.ID())
	}
	if piece := ecs.Get[components.Scenery](s.core.app, e); piece != nil && s.roster.Pieces != nil {
		return s.registerPiece(e, *piece)
	}
	return s.register(e, s.core.catalog, s.core.catalog.Family.Root(replica.Thing)).ID, nil
}

// register makes an entity networked, and has snapshots carry it.
func (s *Server) register(e ecs.Entity, kind *catalog.Catalog, format *replica.Format) *netEntity {
	n := s.name(e, kind, nextID(&s.lastID, s.byID))
	s.roster.Reshape(&n.Record, format)
	s.entities = append(s.entities, n)
	return n
}

// name gives an entity its network id.
func (s *Server) name(e ecs.Entity, kind *catalog.Catalog, id components.NetID) *netEntity {
	n := &netEntity{Record: interest.Record{Entity: e, ID: id, Kind: kind}}
	ecs.Set(s.core.app, e, n.ID)
	ecs.Set(s.core.app, e, components.Authority)
	s.byID[n.ID] = n
	s.byEntity[e] = n
	return n
}

// unname removes an entity, and frees its id.
func (s *Server) unname(n *netEntity) {
	ecs.RemoveEntity(s.core.app, n.Entity)
	delete(s.byID, n.ID)
	delete(s.byEntity, n.Entity)
}

// discover registers the entities that have a replicated component and no id.
func (s *Server) discover() {
	for e := range s.core.store.Unnamed {
		if n := s.byEntity[e]; n != nil {
			ecs.Set(s.core.app, e, n.ID) // the game has removed it
		} else {
			s.register(e, s.core.catalog, s.core.catalog.Family.Root(replica.Thing))
		}
	}
}

// Despawn removes a character or other networked entity in this frame's Send
// phase, after a Despawned event. Its client, if any, becomes a spectator.
// A character makes no further move, so a save that was taken just before has all that it did.
func (s *Server) Despawn(e ecs.Entity) error {
	if err := s.ready(); err != nil {
		return fmt.Errorf("despawning: %w", err)
	}
	n := s.byEntity[e]
	if n == nil {
		return fmt.Errorf("despawning: entity %d is not networked", e.ID())
	}
	s.despawn(n)
	return nil
}

func (s *Server) despawn(n *netEntity) {
	if !n.despawning {
		n.despawning = true
		if n.piece != 0 {
			s.despawnedPieces = append(s.despawnedPieces, n)
		}
		if n.character != nil {
			n.character.Despawned = true
			s.deliverUnchecked()
			s.core.closeSpans(n.Entity)
			s.core.spans.Close(n.Entity)
		}
		ecs.Emit(s.core.app, n.Entity, Despawned{})
	}
}

func (s *Server) despawnAbandoned(time.Duration) error {
	for _, n := range s.entities {
		if n.abandoned && s.alive(n.Entity) {
			s.despawn(n)
		}
	}
	return nil
}

// removeDespawned also forgets the entities that the game has removed by itself.
func (s *Server) removeDespawned() {
	s.removeDespawnedPieces()
	before := len(s.entities)
	s.entities = slices.DeleteFunc(s.entities, func(n *netEntity) bool {
		if !n.despawning && s.alive(n.Entity) {
			return false
		}
		s.release(n)
		s.core.closeSpans(n.Entity) // for one that the game has removed
		s.core.spans.Forget(n.Entity)
		s.unname(n)
		s.roster.Remove(n.Source)
		return true
	})
	if len(s.entities) < before {
		s.characters = slices.DeleteFunc(s.characters, func(c *authority.Character) bool { return !s.alive(c.Entity) })
	}
}
