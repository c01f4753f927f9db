package keeper

import (
	"errors"
	"time"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/save"
	"github.com/surefoot-go/surefoot/session/internal/lease"
	"github.com/surefoot-go/surefoot/session/store"
	"github.com/surefoot-go/surefoot/systems"
)

// leases returns nil without a Store. A game may set Store and Tickets at any time before its first tick.
func (k *Keeper) leases() *lease.Table {
	if k.table == nil && k.Store != nil {
		name := "unnamed"
		if k.Tickets != nil {
			name = k.Tickets.Server()
		}
		k.table = lease.NewTable(k.Store, name, k.log)
	}
	return k.table
}

func (k *Keeper) numberLease(s *stay) {
	k.lastLease++
	s.lease = k.lastLease
	k.byLease[s.lease] = s
}

// claim asks the store for a new stay's character.
func (k *Keeper) claim(s *stay) {
	k.numberLease(s)
	// The rest of the handshake's time is for joining, or for hearing why not.
	s.giveUpAt = k.now + k.handshakeTime()*4/5
	if table := k.leases(); table != nil {
		// A hand-over left the record free. If it is held now, the player has given up on this server and gone elsewhere.
		isHandOver := s.entry.Version != 0 && !s.entry.IsReturn
		table.Claim(s.lease, s.ID, s.entry.Version, !isHandOver)
	}
}

// claimed returns the stored character, which a new player lacks, or systems.ErrPending.
func (k *Keeper) claimed(s *stay) ([]byte, error) {
	switch {
	case s.claim != nil && s.claim.Kind == lease.Granted:
		return s.claim.Character, nil
	case s.claim != nil:
		return nil, errors.New(s.claim.Reason)
	case k.now <= s.giveUpAt:
		return nil, systems.ErrPending
	}
	return outside(k, func() ([]byte, error) {
		if k.table.CanWrite(s.lease) != nil {
			return nil, lease.ErrUnavailable
		}
		return nil, errors.New("your character is still on another server: try again in a few seconds")
	})
}

// version returns the record's version when the stay took it.
func (s *stay) version() uint64 {
	if s.claim == nil {
		return s.entry.Version
	}
	return s.claim.Version
}

// handOver stores a character and frees its record. A guest gets a record only now.
func (k *Keeper) handOver(s *stay, character []byte) {
	isNew := s.lease == 0
	if isNew {
		k.numberLease(s)
	}
	if k.table == nil {
		return
	}
	if isNew {
		k.table.Create(s.lease, s.ID)
	}
	k.table.HandOver(s.lease, character)
}

// store renews a stay's lease, with its character if it has one.
func (k *Keeper) store(s *stay, character ecs.Entity) {
	var saved []byte
	var err error
	// A character that has not been restored is a blank, and must not replace the stored one.
	if s.saved == nil && ecs.Get[components.Movement](k.app, character) != nil {
		saved, err = save.Character(k.app, character)
	}
	k.table.Save(s.lease, saved, err)
}

func (k *Keeper) endLease(s *stay, character ecs.Entity) {
	if k.table != nil && s.lease != 0 {
		k.store(s, character)
		k.table.End(s.lease)
	}
}

func (k *Keeper) tendStore(dt time.Duration) error {
	if table := k.leases(); table != nil {
		k.storeThoseDue(dt)
		table.Update(k.now, k.Blocking)
		k.publishStats()
	}
	for len(k.byLease) > 0 {
		news, ok := k.nextNews()
		if !ok {
			break
		}
		if s := k.byLease[news.ID]; s != nil {
			k.hear(s, news)
		}
	}
	return nil
}

// nextTurn gives each lease its own moment in the interval, so that players who arrived together are not saved together.
func (k *Keeper) nextTurn(id lease.ID) time.Duration {
	const goldenStep = lease.SaveEvery * 618_034 / 1_000_000
	return k.now + lease.SaveEvery - (k.now+time.Duration(id)*goldenStep)%lease.SaveEvery
}

// storeThoseDue takes up to a quarter of the interval to catch up, as after a hitch.
func (k *Keeper) storeThoseDue(dt time.Duration) {
	room := 1 + int(4*time.Duration(len(k.byLease))*min(dt, lease.SaveEvery)/lease.SaveEvery)
	for _, s := range k.stays {
		if s.lease == 0 || s.sent != nil || s.claim == nil || k.now < s.nextSave {
			continue
		}
		s.nextSave = k.nextTurn(s.lease)
		k.store(s, k.characterOf(s))
		if room--; room == 0 {
			return
		}
	}
}

func (k *Keeper) hear(s *stay, news lease.News) {
	switch news.Kind {
	case lease.Granted, lease.Refused:
		s.claim, s.nextSave = new(news), k.now+lease.SaveEvery
	case lease.Released:
		k.finishSending(s, news.Version)
	case lease.Wanted, lease.Arrived, lease.Lost:
		k.endAs(s, Gone{Player: s.Player, Stale: news.Kind == lease.Lost})
	}
}

func (k *Keeper) publishStats() {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.stats, k.hasStats = k.table.Stats(), true
}

// StoreStats is as of the last tick, and reports false without a Store. Any goroutine may call it.
// A metrics.Collector in the same app reports the stats.
func (k *Keeper) StoreStats() (store.Stats, bool) {
	k.mu.Lock()
	defer k.mu.Unlock()
	return k.stats, k.hasStats
}
