package systems

import (
	"errors"
	"fmt"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/internal/netcode/authority"
	"github.com/surefoot-go/surefoot/internal/netcode/wire"
	"github.com/surefoot-go/surefoot/internal/sim/mover"
	"github.com/surefoot-go/surefoot/internal/sim/world"
	"github.com/surefoot-go/surefoot/internal/state/catalog"
)

func (s *Server) character(e ecs.Entity) (*netEntity, error) {
	if err := s.ready(); err != nil {
		return nil, err
	}
	if n := s.byEntity[e]; n != nil && n.character != nil && s.alive(e) {
		return n, nil
	}
	return nil, fmt.Errorf("entity %d is not a character", e.ID())
}

// Spawn makes a character that the server controls: an NPC, the host's own, or
// one to give to a client. The game moves it by writing its input components.
func (s *Server) Spawn(position mgl64.Vec3, yaw float64) (ecs.Entity, error) {
	return s.SpawnKind("", position, yaw)
}

// SpawnKind is Spawn for a character of a Kind.
func (s *Server) SpawnKind(kind string, position mgl64.Vec3, yaw float64) (ecs.Entity, error) {
	if err := errors.Join(s.readyToAdd(), world.CheckPlace(position, yaw)); err != nil {
		return ecs.Entity{}, fmt.Errorf("spawning: %w", err)
	}
	found, err := s.core.kinds.Find(kind)
	if err != nil {
		return ecs.Entity{}, fmt.Errorf("spawning: %w", err)
	}
	e := s.core.store.ECS.NewEntity()
	s.makeCharacter(e, found.Catalog, position, yaw)
	return e, nil
}

// MakeCharacter is SpawnKind for an entity that the game already has. The entity keeps
// the game's components, and its network id if it is replicated. Its input and
// predicted state, Settings included, start from the kind's defaults.
func (s *Server) MakeCharacter(e ecs.Entity, kind string, position mgl64.Vec3, yaw float64) error {
	if err := errors.Join(s.readyToAdd(), world.CheckPlace(position, yaw)); err != nil {
		return fmt.Errorf("making a character: %w", err)
	}
	found, err := s.core.kinds.Find(kind)
	if err = errors.Join(err, s.checkCanBeCharacter(e)); err != nil {
		return fmt.Errorf("making a character: %w", err)
	}
	s.makeCharacter(e, found.Catalog, position, yaw)
	s.core.store.ResetInput(e, found.Catalog, yaw, 0)
	return nil
}

func (s *Server) checkCanBeCharacter(e ecs.Entity) error {
	switch n := s.byEntity[e]; {
	case !s.alive(e):
		return fmt.Errorf("entity %d does not exist", e.ID())
	case n != nil && n.despawning:
		return fmt.Errorf("entity %d is being despawned", e.ID())
	case n != nil && n.character != nil:
		return fmt.Errorf("entity %d is already a character: SetKind changes its kind", e.ID())
	case ecs.Get[components.Scenery](s.core.app, e) != nil:
		return fmt.Errorf("entity %d is scenery", e.ID())
	}
	return nil
}

func (s *Server) makeCharacter(e ecs.Entity, kind *catalog.Catalog, position mgl64.Vec3, yaw float64) {
	app, store := s.core.app, s.core.store
	n := s.byEntity[e]
	if n == nil {
		n = s.register(e, kind, kind.Rows.Format)
	} else {
		n.Kind = kind
		s.roster.Reshape(&n.Record, kind.Rows.Format)
		n.Earlier = nil // it was no character then, so no shot is rewound to it
	}
	n.character = authority.NewCharacter(&s.authority, e, n.ID, n.Kind, &n.Source)
	s.characters = append(s.characters, n.character)
	ecs.Set(app, e, components.Owner{})
	ecs.Emit(app, e, Spawned{})
	*store.Clock(e) = components.Clock{World: s.Time(), Random: mover.Seed(s.Seed, n.ID)}
	s.change(n, 0, func(m *Move) {
		m.takeKind(nil)
		m.runner.ResetState(m.values.Reset)
		m.runner.Place(position)
		m.runner.Face(yaw)
	})
	s.syncSpans(n)
	store.Resizes++
	state := store.Movement(e)
	*store.Shown(e) = components.Shown{Position: state.Position, Yaw: state.Yaw}
}

// Teleport moves a character in one cut, for its owner and for proxies.
func (s *Server) Teleport(e ecs.Entity, position mgl64.Vec3) error {
	n, err := s.character(e)
	if err = errors.Join(err, world.CheckPlace(position, 0)); err != nil {
		return fmt.Errorf("teleporting: %w", err)
	}
	s.change(n, wire.CauseTeleport, func(m *Move) { m.Teleport(s.placeFor(m, position, 0).Position) })
	return nil
}

// Respawn is a teleport that also sets the view and resets the character's
// input and all its predicted state. It keeps its kind, Settings and tuning. Moves
// in flight are dropped. Each open Span, such as a modifier, ends with its usual event.
func (s *Server) Respawn(e ecs.Entity, position mgl64.Vec3, yaw float64) error {
	n, err := s.character(e)
	if err = errors.Join(err, world.CheckPlace(position, yaw)); err != nil {
		return fmt.Errorf("respawning: %w", err)
	}
	s.restart(n)
	s.endSpans(n)
	s.change(n, wire.CauseTeleport, func(m *Move) {
		for _, hook := range Provided[respawnHook](m) {
			hook(m)
		}
		m.runner.ResetState(m.values.Reset)
		place := s.placeFor(m, position, yaw)
		m.teleport(place.Position, Teleported{Respawn: true})
		m.runner.Face(place.Yaw)
	})
	s.syncSpans(n)
	return nil
}

// placeFor takes a place from the server's time to a character's own, which matters on a moving deck.
func (s *Server) placeFor(m *Move, position mgl64.Vec3, yaw float64) world.Place {
	return s.core.world.CarriedPlace(world.Place{Position: position, Yaw: yaw}, s.Time(), m.Time)
}

// change runs code on a character between its moves, and corrects its owner at once.
func (s *Server) change(n *netEntity, cause wire.Cause, change func(m *Move)) {
	store := s.core.store
	capsule := store.Movement(n.Entity).Capsule
	n.character.Change(&s.authority, cause, func() { change(s.core.move) })
	if store.Movement(n.Entity).Capsule != capsule {
		store.Resizes++
	}
	s.emptyOutbox()
}

func (s *Server) foresee(e ecs.Entity, read func()) {
	if n, err := s.character(e); err == nil {
		n.character.Foresee(&s.authority, read)
	} else {
		read()
	}
}
