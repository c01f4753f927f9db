package systems

import (
	"time"

	"github.com/surefoot-go/surefoot/components"
)

// ProxyTime returns the time at which a Hosted server shows clients' characters.
func (s *Server) ProxyTime() time.Duration { return s.tick.Now - 2*s.roster.Cadence.Interval }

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
	return nil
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
	if s.Hosted && n.owner != nil {
		if pose, ok := s.Rewind(n.Entity, s.ProxyTime(), s.Time()); ok {
			return components.Shown{Position: pose.Position, Yaw: pose.Yaw}
		}
	}
	state := s.core.store.Movement(n.Entity)
	return components.Shown{Position: state.Position, Yaw: state.Yaw}
}
