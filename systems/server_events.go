package systems

import (
	"errors"
	"slices"

	"github.com/surefoot-go/surefoot/internal/wire"
)

// publish hands the events of what has just run to the game, the owner and proxies.
func (s *Server) publish(n *netEntity, m *Move) {
	s.keepEvents(n, m)
	for i := range m.emitted {
		s.core.deliver(n.entity, &m.emitted[i])
	}
	m.emitted, m.kept = m.emitted[:0], 0
	s.faults = errors.Join(s.faults, m.takeFault())
}

// keepEvents holds on to a move's new events for the owner and for proxies.
func (s *Server) keepEvents(n *netEntity, m *Move) {
	for ; m.kept < len(m.emitted); m.kept++ {
		event := &m.emitted[m.kept]
		if s.core.events[event.Type].forProxies {
			n.source.Emit(event)
		}
		if p := n.pilot; p != nil {
			if len(p.events) == wire.MaxEvents {
				p.events = slices.Delete(p.events, 0, 1)
			}
			p.events = append(p.events, *event)
		}
	}
}
