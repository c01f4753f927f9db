package systems

import (
	"time"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/internal/wire"
)

// Age makes a new server as old as one that has run for so long and given out so many ids.
func (s *Server) Age(uptime time.Duration, snapshots int64, ids uint32) {
	s.now, s.due, s.snapshot = uptime, uptime, snapshots
	s.lastID, s.lastClient = components.NetID(ids), components.ClientID(ids)
}

// AgeControl sets both ends' counters as if a client, with nothing in flight, had played for long.
func AgeControl(s *Server, c *Client, moves int64, corrections uint16) {
	p, saved := s.byClient[c.stats.Client].character.pilot, c.saved()
	for i := range saved.Moves {
		saved.Moves[i].Number += moves
	}
	saved.Sent, saved.Acknowledged, p.received, p.done = saved.Sent+moves, saved.Acknowledged+moves, p.received+moves, p.done+moves
	p.correction, p.echoed, c.owner.applied = corrections, corrections, corrections
}

// Hello returns the hello that an app's client sends.
func (c *Client) Hello() wire.Hello {
	return wire.Hello{Version: wire.Version, LevelHash: c.core.levelHash, Facts: c.core.facts}
}
