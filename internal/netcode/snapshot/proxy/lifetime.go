package proxy

import (
	"slices"
	"time"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/internal/netcode/snapshot/picture"
	"github.com/surefoot-go/surefoot/internal/netcode/wire"
	"github.com/surefoot-go/surefoot/internal/sim/world"
	"github.com/surefoot-go/surefoot/internal/state/catalog"
)

// handOverWait is how long a character that the client no longer owns stays,
// waiting to be sent as a proxy.
const handOverWait = 250 * time.Millisecond

// Find returns the entity with a network id. It may be zero, or removed.
func (s *Set) Find(id components.NetID) ecs.Entity {
	if e := s.byID[id]; e != nil {
		return e.entity
	}
	return s.pieceByID[id]
}

// Samples returns the samples that a proxy is interpolated between, oldest first.
func (s *Set) Samples(id components.NetID) []components.ProxySample {
	if e := s.byID[id]; e != nil && e != s.own && e.replica != nil {
		return e.replica.Samples
	}
	return nil
}

// remoteFor returns the record for an id, which it adds if need be.
func (s *Set) remoteFor(id components.NetID) *remote {
	e := s.byID[id]
	if e == nil {
		e = &remote{id: id}
		s.entities = append(s.entities, e)
		s.byID[id] = e
	}
	return e
}

// spawn puts the entity in the ECS world, if it is not there. With a kind, it makes it a character of that.
func (s *Set) spawn(e *remote, kind *catalog.Catalog) {
	if !ecs.Alive(s.app, e.entity) {
		e.entity = s.newEntity(e.id)
		e.kind = nil
		e.format = nil
		e.ownerShown = false
	}
	if kind == nil || kind == e.kind {
		return
	}
	if e.kind != nil {
		s.Notices = append(s.Notices, Notice{Entity: e.entity, Kind: KindChanged, From: e.kind, To: kind})
	}
	s.store.Make(e.entity, e.kind, kind)
	e.kind = kind
	e.forget()
}

// newEntity makes a copy of one of the server's entities, and has the game told.
func (s *Set) newEntity(id components.NetID) ecs.Entity {
	e := s.store.ECS.NewEntity()
	ecs.Set(s.app, e, id)
	ecs.Set(s.app, e, components.Proxy)
	ecs.Set(s.app, e, components.Owner{})
	s.Notices = append(s.Notices, Notice{Entity: e, Kind: Spawned})
	return e
}

// forget is for components that no longer hold what was last drawn.
func (e *remote) forget() {
	e.mixer.Forget()
	e.glide.replica = nil
}

func (s *Set) despawn(e *remote) {
	if e.despawning {
		return
	}
	e.despawning = true
	delete(s.byID, e.id)
	if ecs.Alive(s.app, e.entity) {
		s.Notices = append(s.Notices, Notice{Entity: e.entity, Kind: Despawned})
	}
}

// DespawnAll is for a connection that has ended.
func (s *Set) DespawnAll() {
	s.own = nil
	for _, e := range s.entities {
		s.despawn(e)
	}
	if s.world.Scenery != nil {
		s.sceneryCode.clear(s)
	}
}

// RemoveDespawned ends a frame, after the game has heard of what is to go.
func (s *Set) RemoveDespawned() {
	s.entities = slices.DeleteFunc(s.entities, func(e *remote) bool {
		if e.despawning {
			ecs.RemoveEntity(s.app, e.entity)
		}
		return e.despawning
	})
	for _, e := range s.removedPieces {
		ecs.RemoveEntity(s.app, e)
	}
	s.removedPieces = s.removedPieces[:0]
}

// Own makes a character the client's own, as the server gives it, and returns its entity.
// One that was a proxy glides from where it was drawn.
func (s *Set) Own(control *wire.Control) ecs.Entity {
	e := s.remoteFor(components.NetID(control.Entity))
	s.stopViewing(e)
	s.own = e
	s.spawn(e, s.store.Catalog.Kinds[control.Kind])
	s.hearMissed(e, &control.Recent)
	s.store.Unpack(e.entity, e.kind, control.State)
	state, shown := s.store.Movement(e.entity), s.store.Shown(e.entity)
	drawnAt := shown.Position
	*shown = components.Shown{Position: state.Position, Yaw: state.Yaw}
	if e.drawn && e.last.Teleports == state.Teleports {
		s.Smoother.HideJump(shown, drawnAt.Sub(state.Position), 0)
	}
	e.drawn = false
	e.forget()
	return e.entity
}

// RespawnOwn makes the client's own character again after the game has removed it.
func (s *Set) RespawnOwn() ecs.Entity {
	s.spawn(s.own, s.own.kind)
	return s.own.entity
}

// Disown turns the client's own character, if any, back into a proxy.
func (s *Set) Disown() {
	e := s.own
	s.own = nil
	if e == nil || !ecs.Alive(s.app, e.entity) {
		return
	}
	ecs.Set(s.app, e.entity, components.Proxy)
	ecs.Set(s.app, e.entity, components.Owner{})
	// Its first frame as a proxy is smoothed from here.
	state := s.store.Movement(e.entity)
	e.last = picture.Seen{Place: world.Place{Position: state.Position, Yaw: state.Yaw}, Teleports: state.Teleports}
	e.drawn = true
	e.guessed = true
	e.keepUntil = s.Time() + handOverWait
	if s.NotesMissed && e.replica != nil {
		e.replica.Resume()
	}
}
