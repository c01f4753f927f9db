//go:build unix

package server

import (
	"crypto/ed25519"
	"crypto/rand"
	"fmt"
	"os"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/examples/arena/internal/game"
	"github.com/surefoot-go/surefoot/net/simlink"
	"github.com/surefoot-go/surefoot/save"
	"github.com/surefoot-go/surefoot/session/store"
	"github.com/surefoot-go/surefoot/session/store/folder"
	"github.com/surefoot-go/surefoot/session/store/postgres"
	"github.com/surefoot-go/surefoot/systems"
	"github.com/surefoot-go/surefoot/ticket"
)

// benchTick is long, so that the characters' moves do not drown the cost of storing them.
const benchTick = 100 * time.Millisecond

// BenchmarkStoring1000 ticks a match of 1,000 characters in real time. Their players are
// away, so that the process has no clients to run. Subtract the row with no store.
func BenchmarkStoring1000(b *testing.B) {
	b.Run("none", func(b *testing.B) { benchStore(b, nil) })
	b.Run("folder", func(b *testing.B) {
		files, err := folder.Open(b.TempDir())
		require.NoError(b, err)
		benchStore(b, files)
	})
	b.Run("postgres", func(b *testing.B) {
		address := os.Getenv("SUREFOOT_POSTGRES")
		if address == "" {
			b.Skip("this needs PostgreSQL: run it under bash .ci/postgres")
		}
		database, err := postgres.Open(b.Context(), address)
		require.NoError(b, err)
		defer database.Close()
		benchStore(b, database)
	})
}

func benchStore(b *testing.B, characters store.Store) {
	m := fullMatch(b, characters, 1000)
	keeper := m.rules.Keeper
	keeper.Blocking = false
	before, _ := keeper.StoreStats()
	cpuBefore, ticks, last := cpuTime(b), time.Tick(benchTick), time.Now()
	for b.Loop() {
		<-ticks
		dt := time.Since(last)
		last = last.Add(dt)
		require.NoError(b, m.app.Update(dt))
	}
	after, _ := keeper.StoreStats()
	seconds := b.Elapsed().Seconds()
	b.ReportMetric((cpuTime(b)-cpuBefore).Seconds()/seconds, "cores")
	b.ReportMetric(float64(after.Writes-before.Writes)/seconds, "writes/s")
	b.ReportMetric(float64(after.Bytes-before.Bytes)/seconds, "stored-B/s")
	require.Zero(b, after.Failures)
	cpuBefore = cpuTime(b)
	for _, character := range keeper.Players() {
		_, err := save.Character(m.app, character)
		require.NoError(b, err)
	}
	b.ReportMetric(float64((cpuTime(b)-cpuBefore).Microseconds())/1000, "µs/save")
	start := time.Now()
	require.NoError(b, keeper.Close())
	b.ReportMetric(time.Since(start).Seconds(), "s/close")
}

// fullMatch has a few clients join as one player after another.
func fullMatch(b *testing.B, characters store.Store, players int) *match {
	m, err := newMatch(Settings{Grace: time.Hour, Nearest: 20}, nil)
	require.NoError(b, err)
	public, private, err := ed25519.GenerateKey(nil)
	require.NoError(b, err)
	network, keeper := simlink.New(1), m.rules.Keeper
	m.server.Listener = network
	keeper.Store, keeper.Blocking, keeper.Tickets = characters, true, ticket.NewChecker("bench:1", time.Now(), public)

	clients, apps := make([]systems.Client, 50), make([]*ecs.App, 50)
	for i := range apps {
		apps[i], err = ecs.New(append(game.Plugins(), &clients[i])...)
		require.NoError(b, err)
	}
	for m.arrivals < players {
		goal := m.arrivals + len(clients)
		for i := range clients {
			said := ticket.Ticket{Player: rand.Text(), Server: "bench:1", Data: game.BotToken(fmt.Sprint("Bot ", goal-i))}
			clients[i].Token, err = ticket.Sign(private, said, time.Now())
			require.NoError(b, err)
			link, err := network.Dial(simlink.Conditions{})
			require.NoError(b, err)
			require.NoError(b, clients[i].Connect(link))
		}
		for m.arrivals < goal {
			network.Advance(benchTick)
			require.NoError(b, m.app.Update(benchTick))
			for _, app := range apps {
				require.NoError(b, app.Update(benchTick))
			}
		}
	}
	for i := range clients {
		clients[i].Close("away")
	}
	for keeper.Away() < players {
		network.Advance(benchTick)
		require.NoError(b, m.app.Update(benchTick))
	}
	return m
}

func cpuTime(b *testing.B) time.Duration {
	var usage syscall.Rusage
	require.NoError(b, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
