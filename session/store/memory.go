package store

import (
	"bytes"
	"context"
	"iter"
	"maps"
	"slices"
	"sync"
	"time"
)

// Memory is a Store that ends with its process, for tests. The zero value is empty.
type Memory struct {
	// Now is the clock for leases. Default time.Now.
	Now func() time.Time

	mu      sync.Mutex
	records map[string]dated
}

type dated struct {
	Record
	written time.Time
}

func (m *Memory) now() time.Time {
	if m.Now == nil {
		return time.Now()
	}
	return m.Now()
}

// Read implements Store.
func (m *Memory) Read(ctx context.Context, players []string) ([]Record, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	records := make([]Record, len(players))
	for i, player := range players {
		r := m.records[player]
		r.Player, r.Character = player, bytes.Clone(r.Character)
		r.Lease = max(0, r.Lease-m.now().Sub(r.written))
		records[i] = r.Record
	}
	return records, ctx.Err()
}

// Write implements Store.
func (m *Memory) Write(ctx context.Context, records []Record) ([]bool, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.records == nil {
		m.records = map[string]dated{}
	}
	written := make([]bool, len(records))
	for i, r := range records {
		if written[i] = m.records[r.Player].Version == r.Version; written[i] {
			r.Version++
			r.Character = bytes.Clone(r.Character)
			m.records[r.Player] = dated{r, m.now()}
		}
	}
	return written, ctx.Err()
}

// All implements Store.
func (m *Memory) All(ctx context.Context) iter.Seq2[Record, error] {
	return func(yield func(Record, error) bool) {
		m.mu.Lock()
		players := slices.Sorted(maps.Keys(m.records))
		m.mu.Unlock()
		records, err := m.Read(ctx, players)
		if err != nil {
			yield(Record{}, err)
			return
		}
		for _, r := range records {
			if !yield(r, nil) {
				return
			}
		}
	}
}
