package metrics

import (
	"github.com/prometheus/client_golang/prometheus"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/session/store"
)

// storeUser is a keeper.Keeper. A game that has none does not compile that package.
type storeUser interface {
	StoreStats() (store.Stats, bool)
}

var storeSeries = []struct {
	desc *prometheus.Desc
	kind prometheus.ValueType
	of   func(store.Stats) uint64
}{
	{serverDesc("store_healthy", "1 while characters are being stored in time, or else 0."), prometheus.GaugeValue, func(s store.Stats) uint64 {
		if s.Err != nil {
			return 0
		}
		return 1
	}},
	{serverDesc("store_leases", "Stored characters that this server holds."), prometheus.GaugeValue, func(s store.Stats) uint64 { return uint64(s.Leases) }},
	{serverDesc("store_overdue", "Characters whose last write failed."), prometheus.GaugeValue, func(s store.Stats) uint64 { return uint64(s.Overdue) }},
	{serverDesc("store_writes_total", "Records written."), prometheus.CounterValue, func(s store.Stats) uint64 { return s.Writes }},
	{serverDesc("store_written_bytes_total", "Bytes of characters written."), prometheus.CounterValue, func(s store.Stats) uint64 { return s.Bytes }},
	{serverDesc("store_failures_total", "Calls to the store that failed."), prometheus.CounterValue, func(s store.Stats) uint64 { return s.Failures }},
	{serverDesc("store_damaged_total", "Players refused because their record cannot be opened."), prometheus.CounterValue, func(s store.Stats) uint64 { return s.Damaged }},
	{serverDesc("store_lost_leases_total", "Characters that another server took while this one could not write."), prometheus.CounterValue, func(s store.Stats) uint64 { return s.Lost }},
}

func (c *Collector) findKeeper(app *ecs.App) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, built := range app.Plugins() {
		if keeper, ok := built.Plugin.(storeUser); ok {
			c.keeper = keeper
		}
	}
}

func (c *Collector) collectStore(out chan<- prometheus.Metric) {
	c.mu.Lock()
	keeper := c.keeper
	c.mu.Unlock()
	if keeper == nil {
		return
	}
	if stats, hasStore := keeper.StoreStats(); hasStore {
		for _, series := range storeSeries {
			out <- prometheus.MustNewConstMetric(series.desc, series.kind, float64(series.of(stats)))
		}
	}
}
