package metrics_test

import (
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"strings"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/metrics"
	"github.com/surefoot-go/surefoot/systems"
)

func Example() {
	server := &systems.Server{}
	collector := &metrics.Collector{Server: server}
	app, err := ecs.New(server, collector)
	if err != nil {
		log.Fatal(err)
	}
	registry := prometheus.NewRegistry()
	registry.MustRegister(collector)
	handler := promhttp.HandlerFor(registry, promhttp.HandlerOpts{})

	for range 3 {
		start := time.Now()
		if err := app.Update(time.Second / 60); err != nil {
			log.Fatal(err)
		}
		collector.ObserveTick(time.Since(start))
	}

	page := httptest.NewRecorder()
	handler.ServeHTTP(page, httptest.NewRequest(http.MethodGet, "/metrics", nil))
	for line := range strings.Lines(page.Body.String()) {
		if strings.HasPrefix(line, "surefoot_clients") || strings.HasPrefix(line, "surefoot_tick_duration_seconds_count") {
			fmt.Print(line)
		}
	}
	// Output:
	// surefoot_clients 0
	// surefoot_tick_duration_seconds_count 3
}
