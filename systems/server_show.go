package systems

import (
	"time"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/internal/netcode/authority"
	"github.com/surefoot-go/surefoot/internal/sim/world"
)

// ProxyTime returns the time at which a Hosted server shows clients' characters.
func (s *Server) ProxyTime() time.Duration { return s.tick.Now - authority.HostDelay }

// draws is false on a dedicated server, where nobody watches.
func (s *Server) draws() bool { return s.Hosted || s.Listener == nil }

// interpolate writes the poses that the Draw phase starts from.
func (s *Server) interpolate(time.Duration) error {
	if !s.draws() {
		return nil
	}
	store := s.core.store
	for _, n := range s.entities {
		if n.character == nil || !s.alive(n.Entity) {
			continue
		}
		n.beforeDraw = s.poseToShow(n)
		*store.Shown(n.Entity) = n.beforeDraw
	}
	if s.Hosted {
		s.interpolateGuests()
	}
	return nil
}

// interpolateGuests smooths clients' characters, whose moves arrive unevenly, for the server's own player.
func (s *Server) interpolateGuests() {
	store, crowd := s.core.store, &s.core.world.Crowd
	store.Lock()
	defer store.Unlock()
	s.stepping = true
	defer func() { s.stepping = false }()
	clear(crowd.Guests)
	for _, c := range s.characters {
		if !s.alive(c.Entity) {
			continue
		}
		seen, isGuest := c.ShowHost(&s.authority)
		if !isGuest {
			continue
		}
		*store.Shown(c.Entity) = components.Shown{Position: seen.Position, Yaw: seen.Yaw}
		if crowd.Recalls {
			crowd.Guests[c.ID] = world.Guest{Place: seen.Place, Capsule: seen.Capsule, Teleports: seen.Teleports, Deck: seen.Deck, Time: s.Time()}
		}
	}
}

// show brings components.Shown up to date with what the game's rules have done, such
// as a teleport. A character that they left alone keeps the Draw phase's adjustments.
func (s *Server) show(time.Duration) error {
	store := s.core.store
	if !s.draws() {
		store.ShowAll() // NPCs aim at it
		return nil
	}
	for _, n := range s.entities {
		if n.character == nil || s.Hosted && n.owner != nil || !s.alive(n.Entity) {
			continue
		}
		if pose := s.poseToShow(n); pose != n.beforeDraw {
			*store.Shown(n.Entity) = pose
		}
	}
	return nil
}

func (s *Server) poseToShow(n *netEntity) components.Shown {
	state := s.core.store.Movement(n.Entity)
	return components.Shown{Position: state.Position, Yaw: state.Yaw}
}
