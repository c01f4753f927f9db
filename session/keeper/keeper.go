package keeper

import (
	"cmp"
	"crypto/ed25519"
	"errors"
	"fmt"
	"iter"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/save"
	"github.com/surefoot-go/surefoot/session"
	"github.com/surefoot-go/surefoot/session/internal/lease"
	"github.com/surefoot-go/surefoot/session/internal/message"
	"github.com/surefoot-go/surefoot/session/store"
	"github.com/surefoot-go/surefoot/systems"
	"github.com/surefoot-go/surefoot/ticket"
)

// Player identifies the person behind a stay: one session on this server, which lasts across reconnections.
type Player struct {
	// ID is the ticket's Player. A guest has a random ID.
	ID string
	// Data is the ticket's Data. For a guest it is the client's token, which is untrusted.
	Data string
}

// Events on the server. Their entity is the player's character, if it has one.
type (
	// Arrived follows a player's joining, once it has its character.
	Arrived struct {
		Player
		Client components.ClientID
		// Back says that the player has reconnected to a stay that had not ended, and Restored that its
		// character is from the store or its ticket.
		Back, Restored bool
	}
	// Gone says that a player's stay on this server has ended. The character is despawned after the handlers have run.
	Gone struct {
		Player
		// SentTo is the address that Send was given, and Character what it saved.
		SentTo    string
		Character []byte
		// Stale says that another server took the character while this one could not reach the store.
		Stale bool
	}
)

// cleared follows Gone. It has the stay, if that has a lease to end.
type cleared struct{ stay *stay }

// Keeper is the server's plugin. Keep the pointer. It is a host.Service, so a host.Host calls Health,
// Drain, Drained and Close. A game with its own loop calls them itself.
type Keeper struct {
	// Place admits or refuses a player who is new here, and says where it starts, as Server.Admit would. A
	// saved character keeps its own kind, and its place too if it was saved in this level. By default all
	// start at the origin.
	Place func(Player, systems.Applicant) (systems.Admission, error)
	// Grace is how long the character of a dropped player waits, standing still. With zero, the character
	// does not wait.
	Grace time.Duration
	// Tickets checks tickets. Without it, every player is a guest.
	Tickets *ticket.Checker
	// Guests also admits players who have no ticket.
	Guests bool
	// Store keeps the characters of players who join by ticket, and Send needs it. Without a Store, a
	// character ends with its stay. The game must close the Store itself, after Keeper.Close.
	Store store.Store
	// Blocking makes a tick wait for the Store. It is for a test on a simulated clock, which would outrun the Store.
	Blocking bool
	// Key signs the tickets of Send.
	Key ed25519.PrivateKey
	// Partial admits a saved character that has things which this game lacks, and drops those things. By
	// default such a character is refused.
	Partial bool
	// Now is the clock for tickets. Default time.Now.
	Now func() time.Time

	app    *ecs.App
	server *systems.Server
	// now is the sum of the frames.
	now time.Duration
	// stays is in order of arrival. byToken has each by its key, and by its ticket until the receipt.
	stays         []*stay
	byToken, byID map[string]*stay
	byClient      map[components.ClientID]*stay
	// retries is by ticket.
	retries map[string]retry

	// table is nil without a Store, as in a replay. byLease has the stays that wait for its news.
	table     *lease.Table
	byLease   map[lease.ID]*stay
	lastLease lease.ID
	draining  bool
	log       *slog.Logger

	// mu guards the stats, which other goroutines read.
	mu       sync.Mutex
	stats    store.Stats
	hasStats bool
}

// stay is one player's time on this server.
type stay struct {
	Player
	key, ticket string
	// entry is what its newest ticket said.
	entry     retry
	admission systems.Admission
	isPlaced  bool
	// saved is the character that it came with, until that is restored.
	saved *save.Saved
	// client is the client that plays, and applicant is the last client that was admitted. Either may be zero.
	client, applicant components.ClientID
	hasJoined         bool
	joinedAt          time.Duration
	// character is kept while no client has it.
	character ecs.Entity
	// deadline is when it ends, unless a client is playing.
	deadline time.Duration
	// sent has no Ticket until the character is stored.
	sent *message.Transfer

	// lease is zero for a player who is not stored. claim is nil until the store has answered.
	lease    lease.ID
	claim    *lease.News
	giveUpAt time.Duration
	nextSave time.Duration
}

// Build implements ecs.Plugin.
func (k *Keeper) Build(app *ecs.App) error {
	if k.Grace < 0 {
		return fmt.Errorf("its Grace is %v, want none below zero", k.Grace)
	}
	k.app = app
	k.byToken = map[string]*stay{}
	k.byID = map[string]*stay{}
	k.byClient = map[components.ClientID]*stay{}
	k.retries = map[string]retry{}
	k.byLease = map[lease.ID]*stay{}
	app.Include(session.Plugin{})
	app.AtStart(func() error {
		if k.server = systems.ServerOf(app); k.server == nil || k.server.Admit == nil {
			return errors.New("a keeper.Keeper needs a systems.Server whose Admit is the Keeper's")
		}
		logger, _ := any(k.server.Logger).(*slog.Logger) // in a browser, Logger is an interface
		k.log = cmp.Or(logger, slog.Default())           // trouble with the store is never passed over in silence
		return nil
	})
	ecs.On(app, func(character ecs.Entity, joined systems.Joined) { ecs.Emit(app, character, ready{joined.Client}) })
	ecs.On(app, k.joined)
	ecs.On(app, k.left)
	ecs.On(app, k.neverJoined)
	ecs.On(app, func(_ ecs.Entity, got systems.Received[message.Receipt]) {
		if s := k.byClient[got.From]; s != nil && k.byToken[s.ticket] == s {
			delete(k.byToken, s.ticket)
			s.nextSave = k.now // which tells the server that sent the player that it has arrived
		}
	})
	ecs.On(app, func(character ecs.Entity, c cleared) {
		if c.stay != nil {
			k.endLease(c.stay, character)
		}
		_ = k.server.Despawn(character) // it may have none
	})
	return errors.Join(
		app.AddSystem(ecs.Logic, "session.expire", k.expire),
		app.AddSystem(ecs.Logic, "session.store", k.tendStore, ecs.After("session.expire")),
	)
}

// Players lists the players who are here, playing or away, each with its character if it has one.
// Stopping a server ends no stay, so the list is still there after Close.
func (k *Keeper) Players() iter.Seq2[Player, ecs.Entity] {
	return func(yield func(Player, ecs.Entity) bool) {
		for _, s := range k.stays {
			if s.isHere() && !yield(s.Player, k.characterOf(s)) {
				return
			}
		}
	}
}

// Away counts the characters that wait for their players.
func (k *Keeper) Away() (count int) {
	for _, s := range k.stays {
		if s.isAway() {
			count++
		}
	}
	return count
}

func (s *stay) isHere() bool { return s.hasJoined && s.sent == nil }

func (s *stay) isAway() bool { return s.isHere() && s.client == 0 }

func (k *Keeper) expire(dt time.Duration) error {
	k.now += dt
	maps.DeleteFunc(k.retries, func(_ string, r retry) bool { return k.now > r.deadline })
	for i := len(k.stays) - 1; i >= 0; i-- {
		if s := k.stays[i]; k.now > s.deadline && (s.client == 0 || s.sent != nil) {
			k.end(s)
		}
	}
	return nil
}

func (k *Keeper) end(s *stay) { k.endAs(s, Gone{Player: s.Player}) }

func (k *Keeper) endAs(s *stay, gone Gone) {
	reason := superseded
	if s.isHere() {
		character := k.characterOf(s)
		ecs.Emit(k.app, character, gone)
		ecs.Emit(k.app, character, cleared{s})
	} else {
		k.endLease(s, ecs.Entity{})
	}
	if s.sent != nil {
		reason = "the player was sent to another server"
		if s.sent.Ticket == "" {
			reason = "the hand-over could not be finished: join with a new ticket"
		}
		delete(k.retries, s.sent.Ticket)
	}
	_ = k.server.Disconnect(s.client, reason) // it may have left
	k.stays = slices.DeleteFunc(k.stays, func(other *stay) bool { return other == s })
	delete(k.byToken, s.key)
	delete(k.byToken, s.ticket)
	delete(k.byID, s.ID)
	delete(k.byClient, s.client)
	delete(k.byClient, s.applicant)
	delete(k.byLease, s.lease)
}
