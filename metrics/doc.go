// Package metrics reports a server to Prometheus.
//
// List a [Collector] among the server's plugins, register it, and tell it how
// long each tick took. It can be scraped from any goroutine, and allocates
// nothing in a tick. To tell several servers of one process apart, register each
// through prometheus.WrapRegistererWith.
//
// Every name starts with surefoot_, and has no labels:
//
//	clients                    gauge      clients that have joined and not left
//	joins_total                counter
//	departures_total           counter
//	clock_abuses_total         counter    systems.ClockAbuse events
//	tick_duration_seconds      histogram  what ObserveTick was given, 0.1 ms to 1 s
//	round_trip_seconds         histogram  each client's RTT once a second, 10 ms to 2 s
//
// These counters sum systems.Stats over every connection that the server has
// had, so they never fall when a client leaves:
//
//	received_packets_total     sent_packets_total
//	received_bytes_total       sent_bytes_total
//	malformed_packets_total    over_rate_packets_total
//	moves_total                skipped_moves_total
//	idle_moves_total           corrections_total
//	proxy_updates_total        effects_total
//	deferred_updates_total     starved_updates_total
//
// An app whose keeper.Keeper has a Store also has these, from store.Stats:
//
//	store_healthy              store_leases               store_overdue
//	store_writes_total         store_written_bytes_total  store_failures_total
//	store_damaged_total        store_lost_leases_total
//
// [Collector.PerClient] repeats the counters of systems.Stats for each client as
// surefoot_client_NAME, and adds the gauges surefoot_client_round_trip_seconds and
// surefoot_client_bandwidth_bytes_per_second. Their one label,
// "client", is the number that the server gave it. No address, token or other
// text of a client's is ever reported.
package metrics
