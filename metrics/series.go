package metrics

import (
	"github.com/prometheus/client_golang/prometheus"

	"github.com/surefoot-go/surefoot/systems"
)

const prefix = "surefoot_"

var (
	clientsDesc     = serverDesc("clients", "Clients that have joined and not left.")
	joinsDesc       = serverDesc("joins_total", "Clients that have joined.")
	departuresDesc  = serverDesc("departures_total", "Clients that have left after joining.")
	clockAbusesDesc = serverDesc("clock_abuses_total", "Reports of a client's clock that keeps outrunning the server's.")
	clientRTTDesc   = clientDesc("round_trip_seconds", "The smoothed round trip.")
	bandwidthDesc   = clientDesc("bandwidth_bytes_per_second", "What the client's snapshots are allowed now.")
)

// counter is one count of systems.Stats.
type counter struct {
	total, perClient *prometheus.Desc
	of               func(*systems.Stats) uint64
}

var counters = []counter{
	count("received_packets", "Packets received.", func(s *systems.Stats) uint64 { return s.PacketsIn }),
	count("sent_packets", "Packets sent.", func(s *systems.Stats) uint64 { return s.PacketsOut }),
	count("received_bytes", "Bytes received, without the transport's headers.", func(s *systems.Stats) uint64 { return s.BytesIn }),
	count("sent_bytes", "Bytes sent, without the transport's headers.", func(s *systems.Stats) uint64 { return s.BytesOut }),
	count("malformed_packets", "Packets dropped as broken or oversized.", func(s *systems.Stats) uint64 { return s.Malformed }),
	count("over_rate_packets", "Packets dropped as too many.", func(s *systems.Stats) uint64 { return s.OverRate }),
	count("moves", "Clients' moves that were run.", func(s *systems.Stats) uint64 { return s.Moves }),
	count("skipped_moves", "Moves that were lost or beyond the time balance.", func(s *systems.Stats) uint64 { return s.SkippedMoves }),
	count("idle_moves", "Moves that the server made up for a silent client.", func(s *systems.Stats) uint64 { return s.IdleMoves }),
	count("corrections", "Corrections begun.", func(s *systems.Stats) uint64 { return s.Corrections }),
	count("proxy_updates", "Entities sent in snapshots.", func(s *systems.Stats) uint64 { return s.ProxyUpdates }),
	count("deferred_updates", "Entities left out of snapshots so as to fit the budget.", func(s *systems.Stats) uint64 { return s.DeferredUpdates }),
	count("starved_updates", "Entities that missed their turn in a snapshot.", func(s *systems.Stats) uint64 { return s.StarvedUpdates }),
	count("effects", "Effects applied to clients' characters.", func(s *systems.Stats) uint64 { return s.Effects }),
}

func count(name, help string, of func(*systems.Stats) uint64) counter {
	return counter{serverDesc(name+"_total", help), clientDesc(name+"_total", help), of}
}

func serverDesc(name, help string) *prometheus.Desc {
	return prometheus.NewDesc(prefix+name, help, nil, nil)
}

func clientDesc(name, help string) *prometheus.Desc {
	return prometheus.NewDesc(prefix+"client_"+name, help, []string{"client"}, nil)
}

func newTickHistogram() prometheus.Histogram {
	return prometheus.NewHistogram(prometheus.HistogramOpts{
		Name: prefix + "tick_duration_seconds",
		Help: "The time that a tick took to run.",
		// The odd bounds are the budgets of 120, 60 and 30 ticks a second.
		Buckets: []float64{0.0001, 0.00025, 0.0005, 0.001, 0.002, 0.004, 0.0083, 0.0125, 0.0167, 0.025, 0.0333, 0.05, 0.1, 0.25, 1},
	})
}

func newRoundTripHistogram() prometheus.Histogram {
	return prometheus.NewHistogram(prometheus.HistogramOpts{
		Name:    prefix + "round_trip_seconds",
		Help:    "Each client's smoothed round trip, sampled once a second.",
		Buckets: []float64{0.01, 0.02, 0.035, 0.05, 0.075, 0.1, 0.15, 0.2, 0.3, 0.5, 1, 2},
	})
}
