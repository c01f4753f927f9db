package proxy

import (
	"math"

	"github.com/surefoot-go/surefoot/internal/netcode/snapshot/replica"
	"github.com/surefoot-go/surefoot/internal/netcode/wire"
)

// viewedEvents is how many of a character's events a client heard as a viewer, before it became the owner.
type viewedEvents struct {
	count uint8
	known bool
}

// stopViewing delivers the events that wait for a proxy's time, since the client is about to own the character.
func (s *Set) stopViewing(e *remote) {
	if e == s.own || e.replica == nil || e.replica.Audience == replica.CharacterOwner {
		return
	}
	s.takeEvents(e, math.MaxInt64)
	if e.next != nil {
		e.replica, e.next = e.next, nil
		s.takeEvents(e, math.MaxInt64)
	}
	e.viewed = viewedEvents{e.replica.EventCount(), true}
}

// hearMissed delivers the events from before a hand-over that no snapshot brought.
func (s *Set) hearMissed(e *remote, recent *wire.RecentEvents) {
	if e.viewed.known {
		missed := min(max(int(int8(recent.Count-e.viewed.count)), 0), len(recent.Events))
		for _, event := range recent.Events[len(recent.Events)-missed:] {
			s.Notices = append(s.Notices, Notice{Entity: e.entity, Kind: Emitted, Event: event})
		}
	}
	e.viewed = viewedEvents{}
}
