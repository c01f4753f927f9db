package keeper

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/save"
	"github.com/surefoot-go/surefoot/session"
	"github.com/surefoot-go/surefoot/session/store"
	"github.com/surefoot-go/surefoot/systems"
	"github.com/surefoot-go/surefoot/ticket"
)

const (
	// backMark begins a pass, which is the token that a client reconnects with. The stay's key follows and
	// then, for a guest, a space and the guest's first token.
	backMark = "back:"
	// receiptTime is how long a working connection may take to confirm its pass.
	receiptTime = time.Second
)

var errDraining = errors.New(session.Draining)

// entry is what a token has been found to be.
type entry struct {
	Player
	IsGuest    bool
	IsHandOver bool
	// IsReturn is for the ticket of a player who was sent on from here.
	IsReturn  bool
	Character []byte
	Version   uint64
	Key       string
}

// retry keeps a good ticket whose player was turned away or sent on, so that the ticket works here again.
type retry struct {
	entry
	deadline time.Duration
}

// Admit is for Server.Admit.
func (k *Keeper) Admit(a systems.Applicant) (systems.Admission, error) {
	if k.server == nil {
		return systems.Admission{}, errors.New("the server's keeper.Keeper is not among its plugins")
	}
	s, err := k.stayFor(a)
	if err != nil {
		return systems.Admission{}, err
	}
	k.expect(s, a.Client)
	if !s.isPlaced {
		if err := k.place(s, a); err != nil {
			if !errors.Is(err, systems.ErrPending) {
				k.turnAway(s)
			}
			return systems.Admission{}, err
		}
	}
	if !s.hasJoined {
		return s.admission, nil
	}
	// It takes its character when it has joined.
	back := systems.Admission{Spectator: true, Position: s.admission.Position}
	if state := ecs.Get[components.Movement](k.app, k.characterOf(s)); state != nil {
		back.Position = state.Position
	}
	return back, nil
}

// stayFor finds or begins the stay that a token leads to.
func (k *Keeper) stayFor(a systems.Applicant) (s *stay, err error) {
	// A client that is waiting keeps its stay: a guest's token would begin another.
	if s := k.byClient[a.Client]; s != nil {
		return s, nil
	}
	token := a.Token
	if strings.HasPrefix(token, backMark) {
		key, first, wasGuest := strings.Cut(token, " ")
		if s := k.byToken[key]; s != nil {
			return s, nil
		}
		if !wasGuest {
			return nil, errors.New("it is too late to come back: join with a new ticket")
		}
		token = first
	}
	if s := k.byToken[token]; s != nil {
		// If the first connection works, its receipt will soon end the ticket. If not, this is the player redialling.
		if s.client != 0 && k.now <= s.joinedAt+receiptTime {
			return nil, systems.ErrPending
		}
		return s, nil
	}
	e, isRetry := k.retries[token]
	if !isRetry {
		e.deadline = k.now + transferLife
		if e.entry, err = outside(k, func() (entry, error) { return k.check(token) }); err != nil {
			return nil, err
		}
	}
	if s = k.byID[e.ID]; s == nil || s.sent != nil || e.IsHandOver || e.Version > s.version() {
		if s, err = k.begin(e, a); err != nil {
			if !e.IsGuest {
				k.retries[token] = e
			}
			return nil, err
		}
	}
	delete(k.retries, token)
	// A new ticket shuts out whoever had the stay before.
	delete(k.byToken, s.key)
	delete(k.byToken, s.ticket)
	if !s.hasJoined {
		s.entry = e
	}
	s.key = backMark + e.Key
	k.byToken[s.key] = s
	if !e.IsGuest {
		s.ticket = token
		k.byToken[token] = s
		if !s.hasJoined {
			s.deadline = e.deadline
		}
	}
	return s, nil
}

func (k *Keeper) check(token string) (entry, error) {
	guest := entry{Player: Player{ID: "guest " + rand.Text(), Data: token}, IsGuest: true, Key: rand.Text()}
	if k.Tickets == nil && ticket.LooksStored(token) {
		return entry{}, errors.New("the player was sent here with a ticket, and this server has no key to check tickets with")
	}
	if k.Tickets == nil {
		return guest, nil
	}
	t, err := k.Tickets.Use(token, k.clock())
	if k.Guests && errors.Is(err, ticket.ErrNoTicket) {
		return guest, nil
	}
	return entry{Player: Player{t.Player, t.Data}, IsHandOver: t.HandOver, Character: t.Character, Version: t.Version, Key: guest.Key}, err
}

// begin makes a stay, and asks the store for its character.
func (k *Keeper) begin(e retry, a systems.Applicant) (*stay, error) {
	older := k.byID[e.ID]
	isStored, err := outside(k, func() (bool, error) {
		switch {
		case k.draining && older == nil && !e.IsReturn:
			return false, errDraining
		case k.Store == nil && e.Version != 0:
			return false, errors.New("the player's character is in a store, and this server has none")
		case k.Store == nil || e.IsGuest:
			return false, nil
		}
		return true, store.CheckPlayer(e.ID)
	})
	if err != nil {
		return nil, err
	}
	s := &stay{Player: e.Player, entry: e}
	// With no store to keep the older stay's character, a refusal must leave that stay alone.
	if older != nil && !isStored {
		if err := k.place(s, a); err != nil {
			return nil, err
		}
	}
	if older != nil {
		k.end(older)
	}
	k.stays = append(k.stays, s)
	k.byID[s.ID] = s
	if isStored {
		k.claim(s)
	}
	return s, nil
}

// place decides on a new stay's character and where it starts, once the store has answered.
func (k *Keeper) place(s *stay, a systems.Applicant) (err error) {
	character, source := s.entry.Character, "the ticket's character"
	if s.lease != 0 {
		stored, err := k.claimed(s)
		if err != nil {
			return err
		}
		if len(stored) > 0 && (character == nil || !s.entry.IsHandOver) {
			character, source = stored, fmt.Sprintf("the stored character of %q", s.ID)
		}
	}
	var unfit error
	if character != nil {
		s.saved, unfit = save.Open(k.app, character)
	}
	if s.saved != nil && s.saved.Elsewhere() {
		unfit = s.saved.Relocate(mgl64.Vec3{}, 0) // to learn what it still lacks, before Place reserves anything
	}
	if _, isPartial := errors.AsType[*save.MissingError](unfit); unfit != nil && (!isPartial || !k.Partial) {
		return k.refuseCharacter(s, source, unfit)
	}
	if k.Place != nil {
		if s.admission, err = k.Place(s.Player, a); err != nil {
			return err
		}
	}
	if s.saved != nil {
		if s.saved.Elsewhere() {
			s.admission.Kind, s.admission.Spectator = s.saved.Admission().Kind, false
		} else {
			s.admission = s.saved.Admission()
		}
	}
	s.isPlaced = true
	return nil
}

func (k *Keeper) refuseCharacter(s *stay, source string, cause error) error {
	if k.table != nil && s.lease != 0 {
		k.table.NoteDamaged()
		k.log.Error("a character cannot be opened, and is kept as it is", "player", s.ID, "error", cause)
	}
	return fmt.Errorf("%s cannot be opened: %w", source, cause)
}

// turnAway ends a stay that nobody has joined, and lets its ticket be tried again.
func (k *Keeper) turnAway(s *stay) {
	k.end(s)
	if !s.entry.IsGuest {
		k.retries[s.ticket] = s.entry
	}
}

// expect makes a stay wait for a client.
func (k *Keeper) expect(s *stay, client components.ClientID) {
	delete(k.byClient, s.applicant)
	s.applicant = client
	k.byClient[client] = s
	if s.sent == nil {
		s.deadline = max(s.deadline, k.now+k.handshakeTime())
	}
	if !s.hasJoined {
		s.deadline = max(s.deadline, k.now+k.Grace)
	}
}

func (k *Keeper) handshakeTime() time.Duration {
	return cmp.Or(k.server.Limits.HandshakeTimeout, systems.DefaultHandshakeTimeout)
}

func (k *Keeper) characterOf(s *stay) ecs.Entity {
	if s.client == 0 {
		return s.character
	}
	character, _ := k.server.Character(s.client)
	return character
}
