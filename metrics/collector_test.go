package metrics_test

import (
	"reflect"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/testutil"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/metrics"
	"github.com/surefoot-go/surefoot/net/simlink"
	"github.com/surefoot-go/surefoot/plugins/plugintest/harness"
	"github.com/surefoot-go/surefoot/systems"
)

var rough = simlink.Conditions{RTT: 120 * time.Millisecond, Jitter: 20 * time.Millisecond, Loss: 0.05}

type rig struct {
	*harness.Test
	t         testing.TB
	collector *metrics.Collector
	registry  *prometheus.Registry
}

func newRig(t testing.TB, perClient bool) rig {
	server := &systems.Server{}
	r := rig{t: t, collector: &metrics.Collector{Server: server, PerClient: perClient}, registry: prometheus.NewPedanticRegistry()}
	require.NoError(t, r.registry.Register(r.collector))
	r.Test = harness.Start(t, harness.Config{Server: server, Plugins: pokes, ServerPlugins: []ecs.Plugin{r.collector}, Seed: 1})
	return r
}

// poke is an effect that does nothing.
type poke struct{}

func pokes() []ecs.Plugin {
	return []ecs.Plugin{ecs.Func("poke", func(app *ecs.App) error { return systems.Effect(app, func(*systems.Move, poke) {}) })}
}

func (r rig) join(link simlink.Conditions) *harness.Player {
	p := r.Enter(harness.PlayerConfig{Link: link, Client: &systems.Client{Token: "secret"}})
	ecs.Get[components.Input](p.App, p.Character()).Stick = mgl64.Vec2{1, 0}
	return p
}

// scrape returns every value by its name, without the prefix, and its labels.
func (r rig) scrape() map[string]float64 {
	families, err := r.registry.Gather()
	assert.NoError(r.t, err)
	values := map[string]float64{}
	for _, family := range families {
		for _, m := range family.GetMetric() {
			name := strings.TrimPrefix(family.GetName(), "surefoot_")
			for _, label := range m.GetLabel() {
				name += " " + label.GetName() + "=" + label.GetValue()
			}
			if h := m.GetHistogram(); h != nil {
				values[name+"_count"], values[name+"_sum"] = float64(h.GetSampleCount()), h.GetSampleSum()
			} else {
				values[name] = m.GetCounter().GetValue() + m.GetGauge().GetValue()
			}
		}
	}
	return values
}

func TestEveryCountOfStatsIsReported(t *testing.T) {
	r := newRig(t, true)
	p := r.join(rough)
	r.join(rough)
	for range 2500 {
		require.NoError(t, p.Link.SendDatagram(nil))
	}
	r.Play(time.Second)
	require.NoError(t, systems.Apply(r.App, p.OnServer(), poke{}, systems.Acknowledged()))
	for i := range 500 { // more than a snapshot holds once the link is down
		e, err := r.Server.Spawn(mgl64.Vec3{float64(i)}, 0)
		require.NoError(t, err)
		ecs.Get[components.Input](r.App, e).Stick[0] = 1
	}
	p.Link.Outage(2 * time.Second)
	r.Play(4 * time.Second)

	names := map[string]string{
		"PacketsIn": "received_packets", "PacketsOut": "sent_packets", "BytesIn": "received_bytes", "BytesOut": "sent_bytes",
		"Malformed": "malformed_packets", "OverRate": "over_rate_packets", "Moves": "moves", "SkippedMoves": "skipped_moves",
		"IdleMoves": "idle_moves", "Corrections": "corrections", "ProxyUpdates": "proxy_updates", "Effects": "effects",
		"DeferredUpdates": "deferred_updates", "StarvedUpdates": "starved_updates",
	}
	values, clients := r.scrape(), r.Server.Clients(nil)
	for field, first := range reflect.ValueOf(clients[0]).Fields() {
		if field.Type.Kind() == reflect.Uint64 {
			second := reflect.ValueOf(clients[1]).FieldByIndex(field.Index)
			assert.NotZero(t, first.Uint(), field.Name)
			assert.Equal(t, float64(first.Uint()), values["client_"+names[field.Name]+"_total client=1"], field.Name)
			assert.Equal(t, float64(first.Uint()+second.Uint()), values[names[field.Name]+"_total"], field.Name)
		}
	}
	assert.Equal(t, clients[1].RTT.Seconds(), values["client_round_trip_seconds client=2"])
}

func TestCountersNeverFallWhileScrapedFromAnotherGoroutine(t *testing.T) {
	r := newRig(t, true)
	var done atomic.Bool
	var scraper sync.WaitGroup
	scraped := make(chan struct{}, 1)
	scraper.Go(func() {
		for last := r.scrape(); !done.Load(); {
			now := r.scrape()
			for name, was := range last {
				if strings.HasSuffix(name, "_total") || strings.HasSuffix(name, "_count") {
					assert.GreaterOrEqual(t, now[name], was, name)
				}
			}
			assert.Equal(t, now["joins_total"]-now["departures_total"], now["clients"])
			last = now
			select {
			case scraped <- struct{}{}:
			default:
			}
		}
	})
	r.join(rough)
	for range 10 {
		p := r.join(rough)
		r.Play(300 * time.Millisecond)
		<-scraped
		p.Client.Close("bye")
		r.Play(time.Second)
		r.collector.ObserveTick(time.Millisecond)
	}
	done.Store(true)
	scraper.Wait()

	values := r.scrape()
	assert.Equal(t, []float64{11, 10, 1}, []float64{values["joins_total"], values["departures_total"], values["clients"]})
	assert.Greater(t, values["moves_total"], values["client_moves_total client=1"])
	assert.NotContains(t, values, "client_moves_total client=2", "a client's series leave with it")
}

func TestAConnectionThatNeverJoinsIsCounted(t *testing.T) {
	r := newRig(t, false)
	link, err := r.Network.Dial(simlink.Conditions{})
	require.NoError(t, err)
	require.NoError(t, link.SendDatagram([]byte("hello")))
	link.Close("gone within a tick")
	r.Play(time.Second)
	values := r.scrape()
	assert.Equal(t, []float64{5, 1, 0}, []float64{values["received_bytes_total"], values["malformed_packets_total"], values["joins_total"]})
}

func TestHistograms(t *testing.T) {
	r := newRig(t, false)
	r.join(simlink.Conditions{RTT: 100 * time.Millisecond})
	r.join(simlink.Conditions{RTT: 200 * time.Millisecond})
	r.Play(2 * time.Second)
	before := r.scrape()
	r.Play(5 * time.Second)
	for _, took := range []time.Duration{2 * time.Millisecond, 3 * time.Millisecond, -time.Second} {
		r.collector.ObserveTick(took)
	}
	values := r.scrape()
	assert.Equal(t, 10.0, values["round_trip_seconds_count"]-before["round_trip_seconds_count"])
	assert.InDelta(t, 0.17, (values["round_trip_seconds_sum"]-before["round_trip_seconds_sum"])/10, 0.02)
	assert.Equal(t, 3.0, values["tick_duration_seconds_count"])
	assert.InDelta(t, 0.005, values["tick_duration_seconds_sum"], 1e-12)
}

func TestAFastClockIsCounted(t *testing.T) {
	r := newRig(t, false)
	reports := 0.0
	ecs.On(r.App, func(ecs.Entity, systems.ClockAbuse) { reports++ })
	r.join(rough).ClockRate = 2
	r.Play(10 * time.Second)
	assert.NotZero(t, reports)
	assert.Equal(t, reports, r.scrape()["clock_abuses_total"])
}

func TestLintAndLabels(t *testing.T) {
	for perClient, labelled := range map[bool]int{false: 0, true: 16} {
		r := newRig(t, perClient)
		r.join(rough)
		problems, err := testutil.GatherAndLint(r.registry)
		require.NoError(t, err)
		assert.Empty(t, problems)
		for name := range r.scrape() {
			if _, labels, ok := strings.Cut(name, " "); ok {
				assert.Equal(t, "client=1", labels)
				labelled--
			}
		}
		assert.Zero(t, labelled)
	}
}

func TestTwoServersShareARegistry(t *testing.T) {
	r := rig{t: t, registry: prometheus.NewPedanticRegistry()}
	for _, match := range []string{"a", "b"} {
		require.NoError(t, prometheus.WrapRegistererWith(prometheus.Labels{"match": match}, r.registry).Register(&metrics.Collector{}))
	}
	assert.Subset(t, r.scrape(), map[string]float64{"clients match=a": 0, "clients match=b": 0})
}

func TestMisuseIsNamed(t *testing.T) {
	_, err := ecs.New(&systems.Server{}, &metrics.Collector{})
	require.ErrorContains(t, err, "Server is nil")
	_, err = ecs.New(&metrics.Collector{Server: &systems.Server{}})
	require.ErrorContains(t, err, "systems.Server")
	_, err = ecs.New(&systems.Server{}, newRig(t, false).collector)
	require.ErrorContains(t, err, "already belongs")
}

// It compares two matches because, under the race detector, a match itself allocates.
func TestTheCollectorAddsNoAllocationToATick(t *testing.T) {
	allocations := func(r rig) float64 {
		r.join(rough)
		r.join(rough)
		r.Play(5 * time.Second)
		return testing.AllocsPerRun(3, func() {
			r.Play(time.Second)
			if r.collector != nil {
				r.collector.ObserveTick(time.Millisecond)
			}
		})
	}
	bare := harness.Start(t, harness.Config{Seed: 1})
	assert.Equal(t, allocations(rig{Test: bare, t: t}), allocations(newRig(t, true)))
}
