package metrics

import (
	"errors"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/systems"
)

const roundTripEvery = time.Second

// Collector is a plugin for a server's app, and a prometheus.Collector. Keep the
// pointer, and set its fields before it is built or registered.
type Collector struct {
	// Server is the app's own.
	Server *systems.Server
	// PerClient adds twelve series for each client, until it leaves. Each join makes new series for
	// Prometheus to store, so it is for finding a fault.
	PerClient bool

	built bool
	// keeper is the app's keeper.Keeper, if it has one.
	keeper storeUser
	// working is the tick's own, and sinceRoundTrips the time since they were sampled.
	working         sample
	sinceRoundTrips time.Duration

	once              sync.Once
	ticks, roundTrips prometheus.Histogram

	// mu is held only to copy, so a slow scrape never holds up a tick.
	mu        sync.Mutex
	published sample
}

// sample is the server at the end of a tick.
type sample struct {
	totals                         systems.Stats
	joins, departures, clockAbuses uint64
	clients                        []systems.Stats
}

// Build implements ecs.Plugin.
func (c *Collector) Build(app *ecs.App) error {
	switch {
	case c.Server == nil:
		return errors.New("the field Server is nil")
	case c.built:
		return errors.New("this Collector already belongs to an app")
	}
	c.built = true
	c.once.Do(c.makeHistograms)
	app.Require(c.Server)
	app.AtStart(func() error { c.findKeeper(app); return nil })
	ecs.On(app, func(ecs.Entity, systems.Joined) { c.working.joins++ })
	ecs.On(app, func(ecs.Entity, systems.Left) { c.working.departures++ })
	ecs.On(app, func(ecs.Entity, systems.ClockAbuse) { c.working.clockAbuses++ })
	return app.AddSystem(ecs.Send, "metrics.sample", c.sample, ecs.After(systems.ServerReplicate).IfPresent())
}

func (c *Collector) makeHistograms() {
	c.ticks, c.roundTrips = newTickHistogram(), newRoundTripHistogram()
}

// ObserveTick takes the time that a tick took to run, which only the game can
// measure: no system reads a clock. A negative time counts as zero.
func (c *Collector) ObserveTick(took time.Duration) {
	c.once.Do(c.makeHistograms)
	c.ticks.Observe(max(took, 0).Seconds())
}

func (c *Collector) sample(dt time.Duration) error {
	w := &c.working
	w.totals, w.clients = c.Server.Totals(), c.Server.Clients(w.clients[:0])
	if c.sinceRoundTrips += min(dt, roundTripEvery); c.sinceRoundTrips >= roundTripEvery {
		c.sinceRoundTrips -= roundTripEvery
		for i := range w.clients {
			// Zero is a round trip that has yet to be measured.
			if rtt := w.clients[i].RTT; rtt > 0 {
				c.roundTrips.Observe(rtt.Seconds())
			}
		}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.published, w.clients = *w, c.published.clients
	return nil
}

// Describe implements prometheus.Collector.
func (c *Collector) Describe(descs chan<- *prometheus.Desc) {
	c.once.Do(c.makeHistograms)
	for _, desc := range []*prometheus.Desc{clientsDesc, joinsDesc, departuresDesc, clockAbusesDesc, c.ticks.Desc(), c.roundTrips.Desc()} {
		descs <- desc
	}
	for _, counter := range counters {
		descs <- counter.total
		if c.PerClient {
			descs <- counter.perClient
		}
	}
	if c.PerClient {
		descs <- clientRTTDesc
		descs <- bandwidthDesc
	}
	for _, series := range storeSeries {
		descs <- series.desc
	}
}

// Collect implements prometheus.Collector. It reports the end of the last tick.
func (c *Collector) Collect(out chan<- prometheus.Metric) {
	c.once.Do(c.makeHistograms)
	c.mu.Lock()
	s := c.published
	s.clients = slices.Clone(s.clients)
	c.mu.Unlock()

	total := func(desc *prometheus.Desc, n uint64, labels ...string) {
		out <- prometheus.MustNewConstMetric(desc, prometheus.CounterValue, float64(n), labels...)
	}
	out <- c.ticks
	out <- c.roundTrips
	out <- prometheus.MustNewConstMetric(clientsDesc, prometheus.GaugeValue, float64(len(s.clients)))
	total(joinsDesc, s.joins)
	total(departuresDesc, s.departures)
	total(clockAbusesDesc, s.clockAbuses)
	for _, counter := range counters {
		total(counter.total, counter.of(&s.totals))
	}
	c.collectStore(out)
	if !c.PerClient {
		return
	}
	for _, stats := range s.clients {
		id := strconv.FormatUint(uint64(stats.Client), 10)
		out <- prometheus.MustNewConstMetric(clientRTTDesc, prometheus.GaugeValue, stats.RTT.Seconds(), id)
		out <- prometheus.MustNewConstMetric(bandwidthDesc, prometheus.GaugeValue, float64(stats.Bandwidth), id)
		for _, counter := range counters {
			total(counter.perClient, counter.of(&stats), id)
		}
	}
}
