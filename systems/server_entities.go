package systems

import (
	"errors"
	"fmt"
	"slices"
	"time"

	arche "github.com/mlange-42/arche/ecs"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/internal/authority"
	"github.com/surefoot-go/surefoot/internal/catalog"
	"github.com/surefoot-go/surefoot/internal/replica"
)

// netEntity is a networked entity, as the server knows it.
type netEntity struct {
	entity ecs.Entity
	id     components.NetID
	source *replica.Source
	// had is its components when its format was last fitted to them.
	had arche.Mask
	// kind is the default one unless it is a character of another.
	kind *catalog.Catalog
	// character is nil for any other entity, and owner is nil unless a client controls it.
	character *authority.Character
	owner     *connection
	// abandoned is a character whose client has left. despawning says that
	// Despawned has been emitted.
	abandoned, despawning bool
}

// alive allows for a game that removes an entity from the world by itself.
func (s *Server) alive(e ecs.Entity) bool { return s.core.store.ECS.Alive(e) }

// Replicate gives an entity its network id now, for use in a message or in state.
// One with a replicated component otherwise gets it at the next snapshot.
func (s *Server) Replicate(e ecs.Entity) (components.NetID, error) {
	if n := s.byEntity[e]; n != nil {
		return n.id, nil
	}
	if err := s.readyToAdd(); err != nil {
		return 0, fmt.Errorf("replicating: %w", err)
	}
	if !ecs.Alive(s.core.app, e) {
		return 0, fmt.Errorf("replicating: entity %d does not exist", e.ID())
	}
	return s.register(e, s.core.catalog, s.core.catalog.Family.Root(replica.Thing)).id, nil
}

// register makes an entity networked.
func (s *Server) register(e ecs.Entity, kind *catalog.Catalog, format *replica.Format) *netEntity {
	n := &netEntity{entity: e, id: nextID(&s.lastID, s.byID), kind: kind}
	n.source = s.roster.Add(e, n.id, format)
	ecs.Set(s.core.app, e, n.id)
	ecs.Set(s.core.app, e, components.Authority)
	s.entities = append(s.entities, n)
	s.byID[n.id] = n
	s.byEntity[e] = n
	return n
}

// discover registers the entities that have a replicated component and no id.
func (s *Server) discover() {
	for e := range s.core.store.Unnamed {
		if n := s.byEntity[e]; n != nil {
			ecs.Set(s.core.app, e, n.id) // the game has removed it
		} else {
			s.register(e, s.core.catalog, s.core.catalog.Family.Root(replica.Thing))
		}
	}
}

// fitFormats gives each entity's rows room for the replicated components that it has now.
func (s *Server) fitFormats() {
	store := s.core.store
	if len(store.Catalog.Replicated) == 0 {
		return
	}
	for _, n := range s.entities {
		has := store.ECS.Mask(n.entity)
		if has == n.had {
			continue
		}
		n.had = has
		old := n.source.Format()
		format, err := store.FormatFor(n.entity, n.kind, old)
		s.faults = errors.Join(s.faults, err)
		if !format.Extends(old) {
			s.replaceSource(n, format)
		} else if format != old {
			n.source.Widen(format)
		}
	}
}

// replaceSource has viewers sent an entity afresh, in rows of another shape.
func (s *Server) replaceSource(n *netEntity, format *replica.Format) {
	s.roster.Remove(n.source)
	n.source = s.roster.Add(n.entity, n.id, format)
	if n.character != nil {
		n.character.SetSource(n.source)
	}
}

// Despawn removes a character or other networked entity in this frame's Send
// phase, after a Despawned event. Its client, if any, becomes a spectator.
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
		ecs.Emit(s.core.app, n.entity, Despawned{})
	}
}

func (s *Server) despawnAbandoned(time.Duration) error {
	for _, n := range s.entities {
		if n.abandoned && s.alive(n.entity) {
			s.despawn(n)
		}
	}
	return nil
}

// removeDespawned also forgets the entities that the game has removed by itself.
func (s *Server) removeDespawned() {
	before := len(s.entities)
	s.entities = slices.DeleteFunc(s.entities, func(n *netEntity) bool {
		if !n.despawning && s.alive(n.entity) {
			return false
		}
		s.release(n)
		ecs.RemoveEntity(s.core.app, n.entity)
		delete(s.byID, n.id)
		delete(s.byEntity, n.entity)
		s.roster.Remove(n.source)
		return true
	})
	if len(s.entities) < before {
		s.characters = slices.DeleteFunc(s.characters, func(c *authority.Character) bool { return !s.alive(c.Entity) })
	}
}
