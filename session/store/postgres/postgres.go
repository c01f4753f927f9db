package postgres

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/surefoot-go/surefoot/session/store"
)

// Store is a pool of connections to a database. It connects again after an outage.
type Store struct{ pool *pgxpool.Pool }

// Open connects to an address such as postgres://user:password@host/database. What the address
// leaves out comes from libpq's environment variables, such as PGPASSWORD. No error holds the password.
func Open(ctx context.Context, address string) (*Store, error) {
	config, err := parse(address)
	if err != nil {
		return nil, fmt.Errorf("opening a store: %w", err)
	}
	pool, err := pgxpool.NewWithConfig(ctx, config)
	if err != nil {
		return nil, fmt.Errorf("opening a store: %w", err)
	}
	if err := pgx.BeginFunc(ctx, pool, func(tx pgx.Tx) error { return migrate(ctx, tx) }); err != nil {
		pool.Close()
		return nil, fmt.Errorf("opening a store: %w", err)
	}
	return &Store{pool}, nil
}

func parse(address string) (*pgxpool.Config, error) {
	const advice = "want postgres://user:password@host:port/database?option=value, with signs such as @ / ? # % in the password percent-encoded"
	// A password with such a sign is split, and its rest would be reported as a host or a database.
	if _, rest, isURL := strings.Cut(address, "://"); isURL && strings.ContainsAny(rest[:max(0, strings.LastIndexByte(rest, '@'))], "@/?#") {
		return nil, errors.New("the address has an @ out of place: " + advice)
	}
	config, err := pgxpool.ParseConfig(address)
	if err != nil {
		// pgx's error quotes the address, and hides the password only if it can find it.
		return nil, errors.New("the address is malformed, has a bad option, or names a file that cannot be read: " + advice)
	}
	// pgx reads a mistyped URL as keyword=value, and the server's refusal of that keyword would quote the password.
	for keyword := range config.ConnConfig.RuntimeParams {
		if strings.ContainsAny(keyword, ":/@?") {
			return nil, errors.New("the address is malformed: " + advice)
		}
	}
	// Errors name the user and the database.
	if strings.Contains(config.ConnConfig.User+config.ConnConfig.Database, "password=") {
		return nil, errors.New("the address has its password option out of place: " + advice)
	}
	// The pool goes on connecting after a call has given up, and would fill with attempts that hang.
	if config.ConnConfig.ConnectTimeout == 0 {
		config.ConnConfig.ConnectTimeout = 10 * time.Second
	}
	return config, nil
}

// Close ends the connections. Close the keeper first.
func (s *Store) Close() { s.pool.Close() }

const selectRecords = `
	SELECT player, version, save, state, holder, greatest(0, extract(epoch FROM lease_ends - clock_timestamp()) * 1e6)::bigint
	FROM surefoot_characters`

func scan(row pgx.CollectableRow) (r store.Record, err error) {
	var micros int64
	err = row.Scan(&r.Player, &r.Version, &r.Character, &r.State, &r.Holder, &micros)
	r.Lease = time.Duration(micros) * time.Microsecond
	return r, err
}

// Read implements store.Store.
func (s *Store) Read(ctx context.Context, players []string) ([]store.Record, error) {
	rows, _ := s.pool.Query(ctx, selectRecords+` WHERE player = ANY($1)`, players) // rows has the error too
	found, err := pgx.CollectRows(rows, scan)
	if err != nil {
		return nil, err
	}
	byPlayer := make(map[string]store.Record, len(found))
	for _, r := range found {
		byPlayer[r.Player] = r
	}
	records := make([]store.Record, len(players))
	for i, player := range players {
		records[i] = byPlayer[player]
		records[i].Player = player
	}
	return records, nil
}

// writeRecords is one statement, and so one commit. It locks rows in the order of their players, so that two
// servers cannot deadlock. A row is inserted only for version 0, and updated only if its version is the given one.
const writeRecords = `
	INSERT INTO surefoot_characters AS stored (player, version, save, state, holder, lease_ends)
	SELECT player, version + 1, coalesce(save, ''), state, holder, clock_timestamp() + lease * interval '1 microsecond'
	FROM unnest($1::text[], $2::bigint[], $3::bytea[], $4::text[], $5::text[], $6::bigint[]) AS given (player, version, save, state, holder, lease)
	WHERE version = 0 OR EXISTS (SELECT FROM surefoot_characters WHERE player = given.player)
	ORDER BY player
	ON CONFLICT (player) DO UPDATE
	SET version = excluded.version, save = excluded.save, state = excluded.state, holder = excluded.holder, lease_ends = excluded.lease_ends
	WHERE stored.version = excluded.version - 1
	RETURNING player`

// Write implements store.Store.
func (s *Store) Write(ctx context.Context, records []store.Record) ([]bool, error) {
	n := len(records)
	players, states, holders := make([]string, n), make([]string, n), make([]string, n)
	versions, leases, saves := make([]int64, n), make([]int64, n), make([][]byte, n)
	index := make(map[string]int, n)
	for i, r := range records {
		players[i], states[i], holders[i] = r.Player, string(r.State), r.Holder
		versions[i], leases[i], saves[i] = int64(r.Version), r.Lease.Microseconds(), r.Character
		index[r.Player] = i
	}
	rows, _ := s.pool.Query(ctx, writeRecords, players, versions, saves, states, holders, leases) // rows has the error too
	replaced, err := pgx.CollectRows(rows, pgx.RowTo[string])
	if err != nil {
		return nil, err
	}
	written := make([]bool, n)
	for _, player := range replaced {
		written[index[player]] = true
	}
	return written, nil
}

// All implements store.Store.
func (s *Store) All(ctx context.Context) iter.Seq2[store.Record, error] {
	return func(yield func(store.Record, error) bool) {
		rows, _ := s.pool.Query(ctx, selectRecords+` ORDER BY player`) // rows has the error too
		defer rows.Close()
		for rows.Next() {
			if r, err := scan(rows); !yield(r, err) || err != nil {
				return
			}
		}
		if err := rows.Err(); err != nil {
			yield(store.Record{}, err)
		}
	}
}
