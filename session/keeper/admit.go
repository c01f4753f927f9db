package keeper

import (
	"cmp"
	"crypto/rand"
	"errors"
	"strings"
	"time"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/save"
	"github.com/surefoot-go/surefoot/session/internal/message"
	"github.com/surefoot-go/surefoot/systems"
	"github.com/surefoot-go/surefoot/ticket"
)

const (
	// backMark begins a pass. The key follows and then, for a guest, a space and its first token.
	backMark = "back:"
	// maxToken is the longest that a client can have.
	maxToken = 4 << 10
)

// entry is what a token has been found to be.
type entry struct {
	Player
	IsGuest   bool
	Character []byte
	Key       string
}

// Admit is for Server.Admit.
func (k *Keeper) Admit(a systems.Applicant) (systems.Admission, error) {
	if k.server == nil {
		return systems.Admission{}, errors.New("the server's keeper.Keeper is not among its plugins")
	}
	token := a.Token
	if strings.HasPrefix(token, backMark) {
		key, first, wasGuest := strings.Cut(token, " ")
		if s := k.byToken[key]; s != nil {
			return k.expect(s, a.Client), nil
		}
		if !wasGuest {
			return systems.Admission{}, errors.New("it is too late to come back: join with a new ticket")
		}
		token = first
	}
	if s := k.byToken[token]; s != nil && s.client == 0 {
		return k.expect(s, a.Client), nil
	}
	e, err := outside(k, func() (entry, error) { return k.check(token) })
	if err != nil {
		return systems.Admission{}, err
	}
	s := k.byID[e.ID]
	if s != nil && s.sent != nil {
		k.end(s)
		s = nil
	}
	if s == nil {
		if s, err = k.begin(&e, a); err != nil {
			return systems.Admission{}, err
		}
	}
	// A new ticket shuts out whoever had the stay before.
	delete(k.byToken, s.key)
	delete(k.byToken, s.ticket)
	s.key = backMark + e.Key
	k.byToken[s.key] = s
	if !e.IsGuest {
		s.ticket = token
		k.byToken[token] = s
	}
	return k.expect(s, a.Client), nil
}

func (k *Keeper) check(token string) (entry, error) {
	guest := entry{Player: Player{ID: "guest " + rand.Text(), Data: token}, IsGuest: true, Key: rand.Text()}
	if k.Tickets == nil {
		return guest, nil
	}
	t, err := k.Tickets.Use(token, k.clock())
	if k.Guests && errors.Is(err, ticket.ErrNoTicket) {
		return guest, nil
	}
	return entry{Player: Player{t.Player, t.Data}, Character: t.Character, Key: guest.Key}, err
}

func (k *Keeper) begin(e *entry, a systems.Applicant) (s *stay, err error) {
	s = &stay{Player: e.Player, isGuest: e.IsGuest}
	if e.Character != nil {
		s.saved, err = save.Open(k.app, e.Character)
		if s.saved == nil || err != nil && !k.Partial {
			return nil, err
		}
	}
	if k.Place != nil {
		if s.admission, err = k.Place(s.Player, a); err != nil {
			return nil, err
		}
	}
	if s.saved != nil {
		s.admission = s.saved.Admission()
	}
	k.stays = append(k.stays, s)
	k.byID[s.ID] = s
	return s, nil
}

// expect makes a client the one that a stay waits for.
func (k *Keeper) expect(s *stay, client components.ClientID) systems.Admission {
	const usualHandshake = 10 * time.Second
	delete(k.byClient, s.applicant)
	s.applicant = client
	k.byClient[client] = s
	if s.sent == nil {
		s.deadline = max(s.deadline, k.now+cmp.Or(k.server.Limits.HandshakeTimeout, usualHandshake))
	}
	if !s.hasJoined {
		s.deadline = max(s.deadline, k.now+k.Grace)
		return s.admission
	}
	// It takes its character when it has joined.
	back := systems.Admission{Spectator: true, Position: s.admission.Position}
	if state := ecs.Get[components.Movement](k.app, k.characterOf(s)); state != nil {
		back.Position = state.Position
	}
	return back
}

func (k *Keeper) characterOf(s *stay) ecs.Entity {
	if s.client == 0 {
		return s.character
	}
	character, _ := k.server.Character(s.client)
	return character
}

func (k *Keeper) joined(character ecs.Entity, joined systems.Joined) {
	const superseded = "the player has joined by another connection"
	s := k.byClient[joined.Client]
	if s == nil {
		// These fail only if it has left, or has no character.
		_ = k.server.Despawn(character)
		_ = k.server.Disconnect(joined.Client, superseded)
		return
	}
	arrived := Arrived{Player: s.Player, Client: joined.Client, Back: s.hasJoined, Restored: s.saved != nil}
	if s.hasJoined {
		character = k.characterOf(s)
		if k.server.Possess(joined.Client, character) != nil {
			character = ecs.Entity{} // it had none, or the game has despawned it
		}
		delete(k.byClient, s.client)
		_ = k.server.Disconnect(s.client, superseded) // there may be none
	}
	s.client = joined.Client
	s.applicant = 0
	s.hasJoined = true
	if s.saved != nil {
		if err := s.saved.Restore(character); err != nil {
			_ = k.server.Disconnect(joined.Client, err.Error())
			return
		}
		s.saved = nil
	}
	if s.sent != nil {
		_ = systems.SendToClient(k.server, s.client, *s.sent)
		return
	}
	token := s.key
	if s.isGuest && len(token)+len(s.Data) < maxToken {
		token += " " + strings.ToValidUTF8(s.Data, "\ufffd") // with which it starts afresh, if it comes too late
	}
	_ = systems.SendToClient(k.server, s.client, message.Pass{Token: token})
	ecs.Emit(k.app, character, arrived)
}
