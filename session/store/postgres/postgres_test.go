package postgres

import (
	"context"
	"crypto/rand"
	"net/url"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/session/store"
	"github.com/surefoot-go/surefoot/session/store/storetest"
)

// newSchema returns the address of an empty schema, and a connection to it.
func newSchema(t *testing.T) (*url.URL, *pgx.Conn) {
	server := os.Getenv("SUREFOOT_POSTGRES")
	if server == "" {
		t.Skip("this needs PostgreSQL: set SUREFOOT_POSTGRES to a postgres:// address, or run bash .ci/postgres go test ./session/...")
	}
	address, err := url.Parse(server)
	require.NoError(t, err)
	schema, options := "test_"+strings.ToLower(rand.Text()), address.Query()
	options.Set("search_path", schema)
	options.Set("application_name", schema)
	address.RawQuery = options.Encode()
	conn, err := pgx.Connect(t.Context(), address.String())
	require.NoError(t, err)
	execute(t, conn, "CREATE SCHEMA "+schema)
	t.Cleanup(func() {
		execute(t, conn, "DROP SCHEMA "+schema+" CASCADE")
		assert.NoError(t, conn.Close(context.Background()))
	})
	return address, conn
}

func execute(t *testing.T, conn *pgx.Conn, sql string) {
	_, err := conn.Exec(context.Background(), sql)
	require.NoError(t, err)
}

func open(t *testing.T, address *url.URL) *Store {
	s, err := Open(t.Context(), address.String())
	require.NoError(t, err)
	t.Cleanup(s.Close)
	return s
}

func TestItConforms(t *testing.T) {
	storetest.Run(t, func(t *testing.T) func() store.Store {
		address, _ := newSchema(t)
		return func() store.Store { return open(t, address) }
	})
}

func TestServersThatStartTogetherCreateOneTable(t *testing.T) {
	address, _ := newSchema(t)
	var starting sync.WaitGroup
	for range 6 {
		starting.Go(func() {
			if s, err := Open(t.Context(), address.String()); assert.NoError(t, err) {
				s.Close()
			}
		})
	}
	starting.Wait()
}

func TestFormat1OpensForEver(t *testing.T) {
	address, conn := newSchema(t)
	dump, err := os.ReadFile("testdata/format1.sql")
	require.NoError(t, err)
	execute(t, conn, string(dump))
	s := open(t, address)
	records, err := s.Read(t.Context(), []string{"Ada L.", "Zoë"})
	require.NoError(t, err)
	assert.Equal(t, []store.Record{
		{Player: "Ada L.", Version: 3, State: store.Held, Holder: "a:1 x", Character: []byte("knight\x00\xff")},
		{Player: "Zoë", Version: 1, State: store.Free, Holder: "b:1 y", Character: []byte("rogue")},
	}, records)
	written, err := s.Write(t.Context(), records)
	require.NoError(t, err)
	assert.Equal(t, []bool{true, true}, written)
}

func TestAnOlderTableIsMigratedAndANewerOneRefused(t *testing.T) {
	address, conn := newSchema(t)
	_, err := open(t, address).Write(t.Context(), []store.Record{{Player: "ada", State: store.Free, Character: []byte("knight")}})
	require.NoError(t, err)

	released := migrations
	defer func() { migrations = released }()
	migrations = append(slices.Clone(released), "ALTER TABLE surefoot_characters ADD later int")
	open(t, address)
	records, err := open(t, address).Read(t.Context(), []string{"ada"})
	require.NoError(t, err)
	assert.Equal(t, "knight", string(records[0].Character))
	execute(t, conn, "SELECT later FROM surefoot_characters")

	migrations = released
	_, err = Open(t.Context(), address.String())
	assert.ErrorContains(t, err, "is in format 2")
}

func TestItConnectsAgain(t *testing.T) {
	address, conn := newSchema(t)
	s := open(t, address)
	execute(t, conn, `SELECT pg_terminate_backend(pid, 60000) FROM pg_stat_activity
		WHERE application_name = current_setting('application_name') AND pid <> pg_backend_pid()`)
	_, _ = s.Read(t.Context(), nil) // this may find the dead connection
	_, err := s.Read(t.Context(), nil)
	assert.NoError(t, err)
}

func TestAWrongPasswordIsNotRepeated(t *testing.T) {
	address, _ := newSchema(t)
	address.User = url.UserPassword("nobody_here", "hunter2")
	_, err := Open(t.Context(), address.String())
	require.ErrorContains(t, err, "nobody_here")
	assert.NotContains(t, err.Error(), "hunter2")
}

func TestAMalformedAddressIsNotRepeated(t *testing.T) {
	for _, address := range []string{
		"postgres://ada:hunter2@127.0.0.1:port/game",
		"postgres://ada:1@hunter2@127.0.0.1/game",
		"postgres://ada:1/hunter2@127.0.0.1/game",
		"postgres://ada:1#hunter2@127.0.0.1/game",
		"postgres://ada:%hunter2@127.0.0.1/game",
		"postgres://127.0.0.1/game?password=hunter2&sslmode=perhaps",
		"password = 'hunter2",
		"Postgres://ada:hunter2@127.0.0.1/game?sslmode=disable",
		" postgres://ada:hunter2@127.0.0.1/game?sslmode=disable",
		"ada:hunter2@127.0.0.1/game?sslmode=disable",
		"postgres://127.0.0.1/game&password=hunter2",
		"host=127.0.0.1 user= password=hunter2",
	} {
		_, err := parse(address)
		require.Error(t, err, address)
		assert.NotContains(t, err.Error(), "hunter2")
	}
}
