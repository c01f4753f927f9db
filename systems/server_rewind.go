package systems

import (
	"time"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
)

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
	return s.core.sight(&picture{rows: n.source, span: span, proxyTime: proxyTime, worldTime: worldTime}).Pose, true
}

// ProxyTime returns the time at which a Hosted server shows clients' characters.
func (s *Server) ProxyTime() time.Duration { return s.now - 2*s.interval }

// show says where the server's own player sees each character.
func (s *Server) show(time.Duration) error {
	for query := s.core.app.World().Query(&s.characters); query.Next(); {
		state := (*components.Movement)(query.Get(s.core.movement.state.component))
		shown := (*components.Shown)(query.Get(s.core.shown))
		*shown = components.Shown{Position: state.Position, Yaw: state.Yaw}
		if !s.Hosted {
			continue
		}
		if n := s.byEntity[query.Entity()]; n != nil && n.pilot != nil {
			if pose, ok := s.Rewind(n.entity, s.ProxyTime(), s.Time()); ok {
				shown.Position, shown.Yaw = pose.Position, pose.Yaw
			}
		}
	}
	return nil
}
