package keeper

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"
)

// closeTime is how long Close waits for the store.
const closeTime = 5 * time.Second

// errStoreFailing has no details, since /healthz may be on the game's port.
var errStoreFailing = errors.New("store failing")

// Health returns an error while characters are not being stored in time. StoreStats has
// the cause, and so has the server's log. Any goroutine may call it.
func (k *Keeper) Health() error {
	if stats, _ := k.StoreStats(); stats.Err != nil {
		return errStoreFailing
	}
	return nil
}

// Drain makes Admit refuse newcomers. It reports whether any player may yet come back: within Grace
// after a dropped connection, or after Send to a server that does not take the player.
func (k *Keeper) Drain() (mayComeBack bool) {
	k.draining = true
	return len(k.stays) > 0 && (k.Grace > 0 || k.Store != nil)
}

// Drained reports whether nobody is here or may come back, and every character that has left is stored.
func (k *Keeper) Drained() bool {
	// A stay that nobody has joined holds nothing, unless a client is joining now.
	isAwaited := func(s *stay) bool { return s.hasJoined || s.applicant != 0 }
	return !slices.ContainsFunc(k.stays, isAwaited) && (k.table == nil || !k.table.HasUnwritten())
}

// Close stores every character, and frees it for other servers. Call it after the last tick.
// It waits up to 5 s for the store, and its error names the players whose last play was not stored.
func (k *Keeper) Close() error {
	k.draining = true
	if k.table == nil {
		return nil
	}
	for _, s := range k.stays {
		k.endLease(s, k.characterOf(s))
	}
	ctx, cancel := context.WithTimeout(context.Background(), closeTime)
	defer cancel()
	players, cause := k.table.Flush(ctx)
	k.publishStats()
	if len(players) > 0 {
		return fmt.Errorf("the store keeps older saves of %d players, %q: %w", len(players), players, cause)
	}
	return nil
}
