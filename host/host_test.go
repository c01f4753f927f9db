package host

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/net"
	"github.com/surefoot-go/surefoot/net/transport"
	"github.com/surefoot-go/surefoot/systems"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func start(t *testing.T, config Config) (*Host, error) {
	server := &systems.Server{}
	app, err := ecs.New(server)
	require.NoError(t, err)
	h, err := Start(app, server, config)
	if err == nil {
		t.Cleanup(func() { assert.NoError(t, h.Close("the test is over")) })
	}
	return h, err
}

func get(t *testing.T, url string) string {
	client := http.Client{Transport: &http.Transport{DisableKeepAlives: true}}
	response, err := client.Get(url)
	require.NoError(t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	return response.Status[:4] + string(body)
}

func says(text string) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, text) })
}

func TestRoutes(t *testing.T) {
	config := Config{Transport: transport.Config{Handler: says("page")}, Metrics: says("figures")}
	h, err := start(t, config)
	require.NoError(t, err)
	assert.Equal(t, "200 ok\n", get(t, h.URL()+"healthz"))
	assert.Equal(t, "200 page", get(t, h.URL()+"metrics"), "players cannot read them")
	assert.Equal(t, "200 page", get(t, h.URL()+"anything"))
	h.Do(func() {
		h.lastTick.Store(new(time.Now().Add(-stalledAfter)))
		assert.Equal(t, "503 stalled\n", get(t, h.URL()+"healthz"))
	})

	config.Admin = "127.0.0.1:0"
	h, err = start(t, config)
	require.NoError(t, err)
	assert.Equal(t, "200 page", get(t, h.URL()+"metrics"), "players cannot read them")
	assert.Equal(t, "200 figures", get(t, "http://"+h.AdminBound()+"/metrics"))
	assert.Equal(t, "200 ok\n", get(t, "http://"+h.AdminBound()+"/healthz"))
}

func TestADrainWaitsForPlayersUntilClose(t *testing.T) {
	drains := 0
	h, err := start(t, Config{OnDrain: func() { drains++ }})
	require.NoError(t, err)
	conn, err := transport.Dial(t.Context(), h.Address(), transport.DialConfig{})
	require.NoError(t, err)
	client, err := ecs.New(&systems.Client{Conn: conn})
	require.NoError(t, err)
	require.Eventually(t, func() bool { return client.Update(10*time.Millisecond) == nil && h.players() == 1 }, time.Minute, 10*time.Millisecond)

	deadline, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	h.Drain(deadline)
	require.Error(t, deadline.Err(), "the drain ended with a player in the match")
	assert.Equal(t, "503 draining\n", get(t, h.URL()+"healthz"))
	_, err = transport.Dial(t.Context(), h.Address(), transport.DialConfig{})
	assert.ErrorAs(t, err, new(*net.RefusedError))

	go func() { _ = h.Close("time is up") }() // Wait returns the same
	h.Drain(t.Context())
	require.NoError(t, h.Wait(time.Hour))
	<-conn.Done()
	assert.ErrorContains(t, conn.Err(), "time is up")
	assert.Equal(t, 1, drains)
}

// service is a Service whose answers the test sets.
type service struct {
	failing, drained atomic.Bool
	closes           int
}

func (*service) Build(*ecs.App) error { return nil }
func (*service) Drain() bool          { return true }
func (s *service) Drained() bool      { return s.drained.Load() }

func (s *service) Health() error {
	if s.failing.Load() {
		return errors.New("store failing")
	}
	return nil
}

func (s *service) Close() error {
	s.closes++
	return errors.New("not stored")
}

func TestAServiceTakesPartInHealthDrainAndClose(t *testing.T) {
	server, s := &systems.Server{}, &service{}
	app, err := ecs.New(server, s)
	require.NoError(t, err)
	h, err := Start(app, server, Config{})
	require.NoError(t, err)
	s.failing.Store(true)
	assert.Equal(t, "503 store failing\n", get(t, h.URL()+"healthz"))
	assert.Equal(t, "200 ok\n", get(t, h.URL()+"livez"))

	deadline, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	h.Drain(deadline)
	assert.Error(t, deadline.Err(), "the drain did not wait for the service")
	conn, err := transport.Dial(t.Context(), h.Address(), transport.DialConfig{})
	require.NoError(t, err, "a player can come back")
	s.drained.Store(true)
	h.Drain(t.Context())
	assert.ErrorContains(t, h.Close("the test is over"), "not stored")
	assert.Equal(t, 1, s.closes)
	<-conn.Done()
}

func TestAFailedTickDoesNotEndTheMatch(t *testing.T) {
	h, err := start(t, Config{Logger: slog.New(slog.DiscardHandler), Tick: func(time.Duration) error { return errors.New("fault") }})
	require.NoError(t, err)
	require.Eventually(t, func() bool { return h.Ticks() > 2 }, time.Minute, time.Millisecond)
}

func TestAFailedStartSaysWhyAndLeavesNothingOpen(t *testing.T) {
	for want, config := range map[string]Config{
		"TickRate is -1":    {TickRate: -1},
		"the admin address": {Admin: "127.0.0.1"},
		"no disk":           {Admin: "127.0.0.1:0", Wrap: func(*transport.Listener) (net.Listener, error) { return nil, errors.New("no disk") }},
	} {
		_, err := start(t, config)
		assert.ErrorContains(t, err, want)
	}
}
