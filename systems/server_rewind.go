package systems

import (
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/internal/netcode/snapshot/picture"
)

// Pose is where a character is seen.
type Pose struct {
	Position mgl64.Vec3
	Yaw      float64
	Capsule  components.Capsule
}

// Rewind returns a character's pose as a client saw it, given that client's Client.ProxyTime and Client.Time. The
// server remembers 32 snapshots at the default rate, and gives the oldest for any time before. It reports false for
// an entity that was no character then. To judge one client's shot, use [Server.RewindFor].
func (s *Server) Rewind(e ecs.Entity, proxyTime, worldTime time.Duration) (Pose, bool) {
	pose, _, ok := s.RewindFor(0, e, proxyTime, worldTime)
	return pose, ok
}

// RewindFor returns a character exactly as one client drew it, which differs from Rewind in two ways. A
// client draws a nearby blocking character where its own character collides with it. And a client whose
// bandwidth cannot carry the whole crowd draws distant characters further in the past than proxyTime.
// shown is the server time of the pose that the client drew.
func (s *Server) RewindFor(client components.ClientID, e ecs.Entity, proxyTime, worldTime time.Duration) (pose Pose, shown time.Duration, ok bool) {
	n, c := s.byEntity[e], s.byClient[client]
	if n == nil || n.character == nil {
		return Pose{}, 0, false
	}
	var seen picture.Seen
	rewind := picture.Rewind{Catalog: s.core.catalog, World: &s.core.world, ProxyTime: proxyTime, WorldTime: worldTime}
	if c != nil && c.viewer.Drawn(n.Source, &s.drawn) {
		seen, shown, ok = rewind.Late(n.Source, n.Earlier, &s.drawn)
	} else {
		shown = proxyTime
		seen, ok = rewind.OnTime(n.Source, n.Earlier)
	}
	if ok && c != nil && c.seat.Character != nil && c.seat.Character != n.character && s.alive(c.entity()) {
		seen.Position = c.seat.Character.Sees(&s.authority, n.ID, &seen, worldTime)
	}
	return Pose{Position: seen.Position, Yaw: seen.Yaw, Capsule: seen.Capsule}, shown, ok
}
