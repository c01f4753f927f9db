package server_test

import (
	"bytes"
	"context"
	"crypto/ed25519"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"github.com/surefoot-go/surefoot/examples/arena/internal/bots"
	"github.com/surefoot-go/surefoot/examples/arena/internal/server"
	"github.com/surefoot-go/surefoot/net"
	"github.com/surefoot-go/surefoot/net/record"
	"github.com/surefoot-go/surefoot/net/simlink"
	"github.com/surefoot-go/surefoot/session/store"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func eventually(t *testing.T, holds func() bool) {
	t.Helper()
	require.Eventually(t, holds, time.Minute, 10*time.Millisecond)
}

func start(t *testing.T, config server.Config, count int) (*server.Server, *bots.Swarm) {
	t.Helper()
	host, err := server.Start(config)
	require.NoError(t, err)
	link := simlink.Conditions{RTT: 50 * time.Millisecond, Loss: 0.05}
	swarm, err := bots.Join(t.Context(), bots.Config{Address: host.Address(), Count: count, Link: link})
	require.NoError(t, err)
	t.Cleanup(swarm.Close)
	eventually(t, func() bool { return len(host.Status().Players) == count })
	return host, swarm
}

func get(t *testing.T, url string) (int, string) {
	t.Helper()
	client := http.Client{Transport: &http.Transport{DisableKeepAlives: true}}
	response, err := client.Get(url)
	require.NoError(t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	return response.StatusCode, string(body)
}

func TestHealthAndMetrics(t *testing.T) {
	host, _ := start(t, server.Config{Admin: "127.0.0.1:0"}, 2)
	status, _ := get(t, host.URL()+"metrics")
	assert.Equal(t, http.StatusNotFound, status)
	admin := "http://" + host.AdminBound()
	status, body := get(t, admin+"/healthz")
	assert.Equal(t, http.StatusOK, status)
	assert.Equal(t, "ok\n", body)
	_, body = get(t, admin+"/metrics")
	assert.Contains(t, body, "\nsurefoot_clients 2\n")
	assert.Contains(t, body, "\nsurefoot_tick_duration_seconds_count ")
	assert.Contains(t, body, "\ngo_memstats_heap_alloc_bytes ")
	require.NoError(t, host.Close("done"))
}

// fullDisk refuses writes while it is full.
type fullDisk struct {
	store.Memory
	isFull atomic.Bool
}

func (d *fullDisk) Write(ctx context.Context, records []store.Record) ([]bool, error) {
	if d.isFull.Load() {
		return nil, errors.New("no space left on device")
	}
	return d.Memory.Write(ctx, records)
}

func TestHealthAndMetricsTellOfAFailingStore(t *testing.T) {
	public, private, err := ed25519.GenerateKey(nil)
	require.NoError(t, err)
	disk := &fullDisk{}
	host, err := server.Start(server.Config{Admin: "127.0.0.1:0", TicketKey: public, Store: disk, Logger: slog.New(slog.DiscardHandler)})
	require.NoError(t, err)
	defer func() { assert.NoError(t, host.Close("the test is over")) }()
	await := func(url string, status int, text string) {
		eventually(t, func() bool {
			got, body := get(t, url)
			return got == status && strings.Contains(body, text)
		})
	}
	admin := "http://" + host.AdminBound()
	await(admin+"/metrics", http.StatusOK, "surefoot_store_healthy 1")

	disk.isFull.Store(true)
	swarm, err := bots.Join(t.Context(), bots.Config{Address: host.Address(), Count: 1, TicketKey: private})
	require.NoError(t, err)
	<-swarm.Done()
	assert.ErrorContains(t, swarm.Reports()[0].Err, "cannot reach its store")
	await(admin+"/healthz", http.StatusServiceUnavailable, "store failing")
	await(admin+"/metrics", http.StatusOK, "surefoot_store_healthy 0")
	await(host.URL()+"open", http.StatusServiceUnavailable, "")
	disk.isFull.Store(false)
	await(admin+"/healthz", http.StatusOK, "ok")
	await(host.URL()+"open", http.StatusOK, "")
}

func TestADrainRefusesNewcomersAndEndsWithTheLastPlayer(t *testing.T) {
	host, swarm := start(t, server.Config{}, 1)
	drained := make(chan struct{})
	go func() {
		defer close(drained)
		host.Drain(context.Background())
	}()
	eventually(t, func() bool {
		status, _ := get(t, host.URL()+"healthz")
		return status == http.StatusServiceUnavailable
	})

	_, err := bots.Join(t.Context(), bots.Config{Address: host.Address(), Count: 1})
	var refused *net.RefusedError
	require.ErrorAs(t, err, &refused)
	assert.Equal(t, net.Draining, refused.Cause)

	moves := host.Status().Players[0].Stats.Moves
	eventually(t, func() bool { return host.Status().Players[0].Stats.Moves > moves+15 })
	select {
	case <-drained:
		t.Fatal("the drain ended with a player in the match")
	default:
	}
	swarm.Close()
	<-drained
	require.NoError(t, host.Close("done"))
}

func TestADrainEndsAtItsDeadlineAndClientsHearWhy(t *testing.T) {
	host, swarm := start(t, server.Config{}, 2)
	deadline, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
	defer cancel()
	host.Drain(deadline)
	require.NoError(t, host.Close("time is up"))
	<-swarm.Done()
	for _, report := range swarm.Reports() {
		assert.ErrorContains(t, report.Err, "time is up")
	}
}

func TestARecordedMatchReplays(t *testing.T) {
	path := filepath.Join(t.TempDir(), "match")
	require.NoError(t, os.WriteFile(path, nil, 0o644))
	key := []byte("0123456789abcdef")
	host, _ := start(t, server.Config{Record: path, RecordKey: key, Settings: server.Settings{Seed: 7, SnapshotRate: 30, Nearest: 9}}, 10)
	eventually(t, func() bool { return host.Status().Effects >= 3 && host.Status().Ticks > 150 })
	require.NoError(t, host.Close("done"))
	file, err := os.ReadFile(path)
	require.NoError(t, err)

	info, err := os.Stat(path)
	require.NoError(t, err)
	assert.True(t, runtime.GOOS == "windows" || info.Mode().Perm() == 0o600, info.Mode())
	whole, err := server.Replay(bytes.NewReader(file), key)
	require.NoError(t, err)
	assert.Equal(t, server.Replayed{Ticks: host.Status().Ticks, Time: whole.Time, Joins: 10, Effects: host.Status().Effects}, whole)

	part, err := server.Replay(bytes.NewReader(file[:len(file)*4/5]), key)
	var fault *record.FaultError
	require.ErrorAs(t, err, &fault)
	assert.False(t, fault.Damaged)
	assert.EqualValues(t, fault.Ticks, part.Ticks)
	assert.Positive(t, part.Ticks)

	_, err = server.Start(server.Config{Record: path})
	require.ErrorContains(t, err, "already exists")
	kept, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.Equal(t, file, kept)
}
