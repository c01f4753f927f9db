package systems

import (
	"time"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/internal/netcode/peer"
)

// Stats describes one connection, from either end. Counts run from its start.
type Stats struct {
	Client components.ClientID
	Addr   string
	// RTT is the server's measure of the round trip. It includes the wait for
	// the client's next packet and the server's next tick.
	RTT time.Duration
	// Bytes are those handed to and by the transport, without its headers.
	PacketsIn, PacketsOut, BytesIn, BytesOut uint64
	// Malformed counts packets that were dropped as broken or oversized, and
	// OverRate those that the server dropped as too many.
	Malformed, OverRate uint64
	// Moves counts the owner's moves: on a client those sent, on the server those run.
	Moves uint64
	// SkippedMoves were lost or beyond the time balance. IdleMoves are those
	// that the server made up. A client counts neither.
	SkippedMoves, IdleMoves uint64
	// Corrections counts those begun on the server, and rewinds on a client.
	Corrections uint64
	// ProxyUpdates counts the entities in all snapshots that the server sent.
	ProxyUpdates uint64
	// ProxyDelay is how far a client shows proxies behind its newest snapshot.
	ProxyDelay time.Duration
	// Effects counts those that the server has applied to the client's characters.
	Effects uint64
	// DeferredUpdates counts the entities that the server's snapshots left out so as
	// to fit their budget: far ones then take turns, and are drawn later but smoothly.
	// StarvedUpdates counts those that missed their turn, which a player may see.
	DeferredUpdates, StarvedUpdates uint64
	// Bandwidth is the bytes a second that the server allows the client's snapshots
	// now. It is under Limits.Bandwidth while the link cannot carry that.
	Bandwidth int
}

// Stats returns the statistics of the current or last connection.
func (c *Client) Stats() Stats {
	stats := Stats(c.link.Stats)
	stats.ProxyDelay = c.proxies.Delay()
	return stats
}

// Clients appends the statistics of every client that has joined to list.
func (s *Server) Clients(list []Stats) []Stats {
	for _, c := range s.connections {
		if c.Stage == peer.Joined {
			list = append(list, Stats(c.Stats))
		}
	}
	return list
}

// Totals sums the counts of every connection that the server has taken on,
// joined or not, open or ended. Its other fields are zero.
func (s *Server) Totals() Stats {
	totals := s.ended
	for _, c := range s.connections {
		totals.Add(&c.Stats)
	}
	return Stats(totals)
}
