package systems

import (
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/internal/picture"
	"github.com/surefoot-go/surefoot/internal/replica"
)

// Pose is where a character is seen.
type Pose struct {
	Position mgl64.Vec3
	Yaw      float64
	Capsule  components.Capsule
}

// Rewind returns a character as a client saw it when its Client.ProxyTime and
// Client.Time were these. The server remembers 32 snapshots at the default rate,
// and gives the oldest for any time before. It reports false for an entity that
// was no character then.
func (s *Server) Rewind(e ecs.Entity, proxyTime, worldTime time.Duration) (Pose, bool) {
	n := s.byEntity[e]
	if n == nil || n.character == nil {
		return Pose{}, false
	}
	source := n.source
	span, ok := source.At(proxyTime)
	if !ok && n.character.Earlier != nil {
		source = n.character.Earlier
		span, ok = source.At(proxyTime)
	}
	if !ok {
		return Pose{}, false
	}
	return s.poseIn(source, source, span, proxyTime, worldTime), true
}

// RewindFor is Rewind for one client's picture. That differs in a crowd too large
// for the client's budget, where it draws far characters later than its proxy
// time. shown is then the server's time of what it drew.
func (s *Server) RewindFor(client components.ClientID, e ecs.Entity, proxyTime, worldTime time.Duration) (pose Pose, shown time.Duration, ok bool) {
	n, c := s.byEntity[e], s.byClient[client]
	if n == nil || n.character == nil || c == nil || !c.viewer.Drawn(n.source, &s.drawn) {
		pose, ok = s.Rewind(e, proxyTime, worldTime)
		return pose, proxyTime, ok
	}
	at := s.drawn.TimeAt(proxyTime)
	if _, existed := n.source.At(at); !existed {
		pose, ok = s.Rewind(e, at, worldTime)
		return pose, at, ok
	}
	span, _ := s.drawn.At(at)
	return s.poseIn(n.source, &s.drawn, span, at, worldTime), picture.Moment(&n.kind.Rows, span, at), true
}

func (s *Server) poseIn(source *replica.Source, history picture.History, span replica.Span, proxyTime, worldTime time.Duration) Pose {
	view := picture.View{
		Format: &s.core.catalog.KindFor(source.Format()).Rows, World: &s.core.world, History: history,
		Span: span, ProxyTime: proxyTime, WorldTime: worldTime,
	}
	seen := view.See()
	return Pose{Position: seen.Position, Yaw: seen.Yaw, Capsule: seen.Capsule}
}

// ProxyTime returns the time at which a Hosted server shows clients' characters.
func (s *Server) ProxyTime() time.Duration { return s.tick.Now - 2*s.roster.Cadence.Interval }

// show says where the server's own player sees each character.
func (s *Server) show(time.Duration) error {
	s.core.store.ShowAll()
	if !s.Hosted {
		return nil
	}
	for _, c := range s.connections {
		if pose, ok := s.Rewind(c.entity(), s.ProxyTime(), s.Time()); ok && s.alive(c.entity()) {
			*s.core.store.Shown(c.entity()) = components.Shown{Position: pose.Position, Yaw: pose.Yaw}
		}
	}
	return nil
}
