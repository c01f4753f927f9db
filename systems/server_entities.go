package systems

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/internal/motor"
	"github.com/surefoot-go/surefoot/internal/pace"
	"github.com/surefoot-go/surefoot/internal/replica"
)

// worldRadius is as far from the origin as a replicated position can be.
const worldRadius = 4e6

// netEntity is a networked entity, as the server knows it.
type netEntity struct {
	entity ecs.Entity
	id     components.NetID
	source *replica.Source
	// abandoned is a character whose client has left. doomed is one whose
	// Despawned has been emitted.
	isCharacter, abandoned, doomed bool

	// pilot is nil unless a client controls it.
	pilot *pilot
	// settings are the last that were found valid.
	settings components.Settings
	// lastPlace is where its last move left it.
	lastPlace mgl64.Vec3
	// cache is nil unless it is a character.
	cache   *motor.Cache
	stamper pace.Stamper
	spaces  spaceChooser
}

var (
	errNoApp   = errors.New("this Server is not part of a started app")
	errLocked  = errors.New("the world is locked by a query or a move: do it from an event handler, or after the query")
	errInAMove = errors.New("a step or hook cannot do that: change the Move that it was given, or emit an event")
)

// ready reports why the game cannot call the server now.
func (s *Server) ready(changesEntities bool) error {
	switch {
	case s.core == nil || s.core.move == nil:
		return errNoApp
	case s.stepping || s.core.move.busy:
		return errInAMove
	case changesEntities && s.core.app.World().IsLocked():
		return errLocked
	}
	return nil
}

func (s *Server) character(e ecs.Entity) (*netEntity, error) {
	if err := s.ready(false); err != nil {
		return nil, err
	}
	if n := s.byEntity[e]; n != nil && n.isCharacter && s.alive(n) {
		return n, nil
	}
	return nil, fmt.Errorf("entity %d is not a character", e.ID())
}

// alive allows for a game that removes an entity from the world by itself.
func (s *Server) alive(n *netEntity) bool { return s.core.app.World().Alive(n.entity) }

func checkPlace(position mgl64.Vec3, yaw float64) error {
	if !(exact.Len(position) <= worldRadius) {
		return fmt.Errorf("position %v is not within %g m of the origin", position, worldRadius)
	}
	if math.IsNaN(yaw) || math.IsInf(yaw, 0) {
		return fmt.Errorf("yaw is %v", yaw)
	}
	return nil
}

// Spawn makes a character that the server controls: an NPC, the host's own, or
// one to give to a client. The game moves it by writing its input components.
func (s *Server) Spawn(position mgl64.Vec3, yaw float64) (ecs.Entity, error) {
	if err := errors.Join(s.ready(true), checkPlace(position, yaw)); err != nil {
		return ecs.Entity{}, fmt.Errorf("spawning: %w", err)
	}
	c := s.core
	n := s.enlist(c.app.World().NewEntity())
	c.makeCharacter(n.entity)
	ecs.Set(c.app, n.entity, components.Owner{})
	ecs.Emit(c.app, n.entity, Spawned{})
	n.isCharacter, n.settings, n.cache = true, *ecs.Get[components.Settings](c.app, n.entity), new(motor.Cache)
	s.intervene(n, 0, func(m *Move) {
		*m.clock = components.Clock{World: s.Time(), Random: scramble(s.Seed) ^ scramble(uint64(n.id))}
		m.open(0, 0)
		m.motor.Place(position)
		m.face(yaw)
	})
	*c.shownOf(n.entity) = components.Shown{Position: c.movementOf(n.entity).Position, Yaw: c.movementOf(n.entity).Yaw}
	return n.entity, nil
}

// face turns body and view, and resets the input to match.
func (m *Move) face(yaw float64) {
	// As the input will have it, so that the first move turns nothing.
	m.core.resetInput(m.Entity, yaw, 0)
	lanes := slices.Clone(m.core.moves.zero)
	m.takeInput(lanes)
	m.loadInput(lanes)
	m.State.Yaw, m.State.ViewYaw, m.State.ViewPitch = m.Input.Yaw, m.Input.Yaw, 0
}

func (c *core) resetInput(e ecs.Entity, yaw, pitch float64) {
	for _, input := range c.inputs {
		input.zero(c.partOf(e, input.component))
	}
	*ecs.Get[components.Input](c.app, e) = components.Input{Yaw: yaw, Pitch: pitch}
}

// Replicate gives an entity its network id now, for use in a message or in state.
// One with a replicated component otherwise gets it at the next snapshot.
func (s *Server) Replicate(e ecs.Entity) (components.NetID, error) {
	if n := s.byEntity[e]; n != nil {
		return n.id, nil
	}
	if err := s.ready(true); err != nil {
		return 0, fmt.Errorf("replicating: %w", err)
	}
	if !ecs.Alive(s.core.app, e) {
		return 0, fmt.Errorf("replicating: entity %d does not exist", e.ID())
	}
	return s.enlist(e).id, nil
}

func (s *Server) enlist(e ecs.Entity) *netEntity {
	for s.lastID++; s.lastID == 0 || s.byID[s.lastID] != nil; {
		s.lastID++
	}
	n := &netEntity{entity: e, id: s.lastID}
	s.roster.enrol(n)
	ecs.Set(s.core.app, e, n.id)
	ecs.Set(s.core.app, e, components.Authority)
	s.entities, s.byID[n.id], s.byEntity[e] = append(s.entities, n), n, n
	return n
}

// Despawn removes a character or other networked entity in this frame's Send
// phase, after a Despawned event. Its client, if any, becomes a spectator.
func (s *Server) Despawn(e ecs.Entity) error {
	if err := s.ready(false); err != nil {
		return fmt.Errorf("despawning: %w", err)
	}
	n := s.byEntity[e]
	if n == nil {
		return fmt.Errorf("despawning: entity %d is not networked", e.ID())
	}
	s.doom(n)
	return nil
}

func (s *Server) doom(n *netEntity) {
	if !n.doomed {
		n.doomed = true
		ecs.Emit(s.core.app, n.entity, Despawned{})
	}
}

func (s *Server) announceDespawns(time.Duration) error {
	for _, n := range s.entities {
		if n.abandoned && s.alive(n) {
			s.doom(n)
		}
	}
	return nil
}

func (s *Server) removeDead() {
	s.entities = slices.DeleteFunc(s.entities, func(n *netEntity) bool {
		if !n.doomed && s.alive(n) {
			return false
		}
		s.release(n)
		ecs.RemoveEntity(s.core.app, n.entity)
		delete(s.byID, n.id)
		delete(s.byEntity, n.entity)
		s.roster.strike(n)
		return true
	})
}

// Teleport moves a character in one cut, for its owner and for proxies.
func (s *Server) Teleport(e ecs.Entity, position mgl64.Vec3) error {
	n, err := s.character(e)
	if err = errors.Join(err, checkPlace(position, 0)); err != nil {
		return fmt.Errorf("teleporting: %w", err)
	}
	s.intervene(n, CauseTeleport, func(m *Move) { m.Teleport(position) })
	return nil
}

// Respawn is a teleport that also sets the view and resets the character's
// input and all its predicted state but its Settings. Moves in flight are dropped.
func (s *Server) Respawn(e ecs.Entity, position mgl64.Vec3, yaw float64) error {
	n, err := s.character(e)
	if err = errors.Join(err, checkPlace(position, yaw)); err != nil {
		return fmt.Errorf("respawning: %w", err)
	}
	if n.pilot != nil {
		s.restart(n.pilot)
	}
	s.intervene(n, CauseTeleport, func(m *Move) {
		settings, clock, counts, cuts := *m.Settings, *m.clock, *m.counts, m.State.Teleports
		m.restore(s.core.types.Spawn)
		*m.Settings, *m.clock, *m.counts = settings, clock, counts
		m.State.Teleports, m.State.Capsule = cuts, settings.Capsule
		m.teleport(position, Teleported{Respawn: true})
		m.face(yaw)
	})
	return nil
}

// intervene changes a character between its moves, and corrects its owner at once.
func (s *Server) intervene(n *netEntity, cause Cause, change func(m *Move)) {
	m := s.core.move
	s.core.lockWorld()
	defer s.core.unlockWorld()
	m.bind(n.entity, n.id, n.cache)
	m.mend(n.lastPlace)
	m.between(change)
	n.lastPlace = m.State.Position
	s.publish(n, m)
	if p := n.pilot; p != nil {
		p.cause, p.disturbed, p.hashKnown = p.cause|cause, true, false
	}
}
