package systems

import (
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/internal/picture"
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
	view := picture.View{
		Format: &s.core.catalog.Kinds[source.Kind()].Rows, World: &s.core.world, History: source,
		Span: span, ProxyTime: proxyTime, WorldTime: worldTime,
	}
	seen := view.See()
	return Pose{Position: seen.Position, Yaw: seen.Yaw, Capsule: seen.Capsule}, true
}

// ProxyTime returns the time at which a Hosted server shows clients' characters.
func (s *Server) ProxyTime() time.Duration { return s.tick.Now - 2*s.cadence.Interval }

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
