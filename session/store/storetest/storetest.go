package storetest

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/session/store"
)

// Run tests a kind of store. create makes an empty store for each subtest, and returns
// a function that opens that store as another server would.
func Run(t *testing.T, create func(t *testing.T) (open func() store.Store)) {
	t.Run("a write needs the stored version", func(t *testing.T) { versions(t, create(t)) })
	t.Run("records come back whole", func(t *testing.T) { contents(t, create(t)) })
	t.Run("a lease runs down", func(t *testing.T) { leases(t, create(t)()) })
	t.Run("of rival writes one wins", func(t *testing.T) { rivals(t, create(t)) })
	t.Run("a cancelled call fails", func(t *testing.T) { cancelled(t, create(t)()) })
}

func read(t *testing.T, s store.Store, players ...string) []store.Record {
	t.Helper()
	records, err := s.Read(t.Context(), players)
	require.NoError(t, err)
	require.Len(t, records, len(players))
	return records
}

func write(t *testing.T, s store.Store, records ...store.Record) []bool {
	t.Helper()
	written, err := s.Write(t.Context(), records)
	require.NoError(t, err)
	return written
}

func free(player string, version uint64, character string) store.Record {
	return store.Record{Player: player, Version: version, Character: []byte(character), State: store.Free, Holder: "a:1 x"}
}

func versions(t *testing.T, open func() store.Store) {
	a, b := open(), open()
	read(t, a)
	assert.Equal(t, []store.Record{{Player: "ada"}}, read(t, a, "ada"))
	assert.Equal(t, []bool{false, true}, write(t, a, free("bo", 1, "early"), free("ada", 0, "first")))
	assert.Equal(t, []bool{false, true}, write(t, b, free("ada", 0, "again"), free("cy", 0, "other")))
	assert.Equal(t, []bool{true, false}, write(t, b, free("ada", 1, "second"), free("cy", 2, "early")))
	assert.Equal(t, []bool{false}, write(t, a, free("ada", 1, "stale")))
	assert.Equal(t, []store.Record{free("cy", 1, "other"), {Player: "bo"}, free("ada", 2, "second")}, read(t, open(), "cy", "bo", "ada"))
}

func contents(t *testing.T, open func() store.Store) {
	largest := make([]byte, 4<<20) // as package save allows
	_, _ = rand.NewChaCha8([32]byte{}).Read(largest)
	players := []string{"ada", "Ada", "ada ", "../ada", ".", "CON", "a/b\\c:\n", "'); --", `{"a",NULL}`, "é", "e\u0301", strings.Repeat("界", store.MaxPlayer/3)}
	var want []store.Record
	for i, player := range players {
		require.NoError(t, store.CheckPlayer(player))
		r := free(player, 0, fmt.Sprint("\x00\xff\n", i))
		r.State = []store.State{store.Free, store.Held, store.Wanted}[i%3]
		want = append(want, r)
	}
	want[0].Character = largest
	require.NotContains(t, write(t, open(), want...), false)
	for i := range want {
		want[i].Version++
	}
	s := open()
	assert.True(t, assert.ObjectsAreEqual(want, read(t, s, players...)), "Read gives other records than were written")
	var all []store.Record
	for r, err := range s.All(t.Context()) {
		require.NoError(t, err)
		all = append(all, r)
	}
	slices.SortFunc(all, func(a, b store.Record) int { return slices.Index(players, a.Player) - slices.Index(players, b.Player) })
	assert.True(t, assert.ObjectsAreEqual(want, all), "All gives other records than were written")
	for range s.All(t.Context()) {
		break
	}
	write(t, s, store.Record{Player: "new", State: store.Held})
	assert.Empty(t, read(t, s, "new")[0].Character)
}

func leases(t *testing.T, s store.Store) {
	write(t, s, store.Record{Player: "long", State: store.Held, Lease: time.Hour}, store.Record{Player: "short", State: store.Held, Lease: time.Millisecond})
	for read(t, s, "short")[0].Lease > 0 {
		time.Sleep(time.Millisecond)
	}
	records := read(t, s, "long", "short")
	assert.Less(t, records[0].Lease, time.Hour)
	assert.Greater(t, records[0].Lease, 30*time.Minute)
	assert.Equal(t, []store.State{store.Held, store.Held}, []store.State{records[0].State, records[1].State})
	assert.Zero(t, records[1].Lease)
}

// rivals has several servers append to the same records, in opposite orders. No append that was reported may be missing.
func rivals(t *testing.T, open func() store.Store) {
	const servers, rounds = 4, 8
	var wins [servers]int
	var running sync.WaitGroup
	for server := range servers {
		s, players := open(), []string{"ada", "bo", "cy"}
		if server%2 == 1 {
			slices.Reverse(players)
		}
		running.Go(func() {
			for range rounds {
				records, err := s.Read(t.Context(), players)
				assert.NoError(t, err)
				for i := range records {
					records[i].State, records[i].Character = store.Free, append(records[i].Character, byte(server))
				}
				written, err := s.Write(t.Context(), records)
				assert.NoError(t, err)
				for _, won := range written {
					if won {
						wins[server]++
					}
				}
			}
		})
	}
	running.Wait()
	var stored [servers]int
	for _, r := range read(t, open(), "ada", "bo", "cy") {
		assert.GreaterOrEqual(t, r.Version, uint64(rounds))
		assert.Len(t, r.Character, int(r.Version))
		for _, server := range r.Character {
			stored[server]++
		}
	}
	assert.Equal(t, wins, stored)
}

func cancelled(t *testing.T, s store.Store) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := s.Read(ctx, []string{"ada"})
	assert.ErrorIs(t, err, context.Canceled)
	_, err = s.Write(ctx, []store.Record{free("ada", 0, "x")})
	assert.ErrorIs(t, err, context.Canceled)
}
