package systems

import (
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/internal/netcode/link"
)

// Stats describes one connection, from either end.
type Stats = components.Stats

// Stats returns the statistics of the current or last connection.
func (c *Client) Stats() Stats {
	stats := c.link.Stats
	stats.ProxyDelay = c.proxies.Delay()
	return stats
}

// Clients appends the statistics of every client that has joined to list.
func (s *Server) Clients(list []Stats) []Stats {
	for _, c := range s.connections {
		if c.Stage == link.Joined {
			list = append(list, c.Stats)
		}
	}
	return list
}

// Totals sums the counts of every connection that the server has taken on,
// joined or not, open or ended. Its other fields are zero.
func (s *Server) Totals() Stats {
	totals := s.ended
	for _, c := range s.connections {
		link.AddCounts(&totals, &c.Stats)
	}
	return totals
}

// StatsOf returns one client's entry of Clients, if it has joined.
func (s *Server) StatsOf(client components.ClientID) (Stats, bool) {
	c, err := s.joined(client)
	if err != nil {
		return Stats{}, false
	}
	return c.Stats, true
}
