package systems

import (
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/internal/netcode/snapshot/picture"
)

// Pose is where a character is seen.
type Pose struct {
	Position mgl64.Vec3
	Yaw      float64
	Capsule  components.Capsule
	// Deck is the body with which the character is drawn moving, numbered as Movement.Deck is, or zero.
	Deck uint16
}

// RewindFor returns a character's pose exactly as one client drew it, given that client's Client.ProxyTime
// and Client.Time. The server remembers 32 snapshots at the default rate, and gives the oldest for any
// earlier time. ok is false for an entity that was not a character then.
//
// The result depends on the client in two ways. A client draws a nearby blocking character where its own
// character collides with it. And a client whose bandwidth cannot carry the whole crowd draws distant
// characters further in the past than proxyTime, so shown gives the server time of the pose. For client 0,
// the pose is the one at proxyTime.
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
	return Pose{Position: seen.Position, Yaw: seen.Yaw, Capsule: seen.Capsule, Deck: seen.GoesWith}, shown, ok
}

// deckOnScreen is world.Screens.Deck.
func (s *Server) deckOnScreen(client components.ClientID, deck uint16, t time.Duration) (simulated, drawn collision.Pose, known bool) {
	c, here := s.byClient[client], &s.core.world
	if c == nil || c.seat.Character == nil || here.IsSteeredBy(deck, c.seat.Character.ID) {
		return simulated, drawn, false
	}
	simulated, _ = c.viewer.Views.DeckAsDrawn(here, deck, t, false)
	drawn, known = c.viewer.Views.DeckAsDrawn(here, deck, t, true)
	return simulated, drawn, known
}
