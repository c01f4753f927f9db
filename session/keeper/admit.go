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
	"github.com/surefoot-go/surefoot/systems"
	"github.com/surefoot-go/surefoot/ticket"
)

const (
	// backMark begins a pass. The key follows and then, for a guest, a space and its first token.
	backMark = "back:"
	// receiptTime is how long a working connection may take to confirm its pass.
	receiptTime = time.Second
)

// entry is what a token has been found to be.
type entry struct {
	Player
	IsGuest    bool
	IsHandOver bool
	Character  []byte
	Key        string
}

// refusal keeps a good ticket whose player was turned away, so that it can try again.
type refusal struct {
	entry
	deadline time.Duration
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
	if s := k.byToken[token]; s != nil && (s.client == 0 || k.now > s.joinedAt+receiptTime) {
		return k.expect(s, a.Client), nil
	}
	e, isRetry := k.refused[token]
	var err error
	if !isRetry {
		e.deadline = k.now + transferLife
		if e.entry, err = outside(k, func() (entry, error) { return k.check(token) }); err != nil {
			return systems.Admission{}, err
		}
	}
	s := k.byID[e.ID]
	if s == nil || s.sent != nil || e.IsHandOver {
		if s, err = k.begin(&e.entry, a); err != nil {
			if !e.IsGuest {
				k.refused[token] = e
			}
			return systems.Admission{}, err
		}
	}
	delete(k.refused, token)
	// A new ticket shuts out whoever had the stay before.
	delete(k.byToken, s.key)
	delete(k.byToken, s.ticket)
	s.key = backMark + e.Key
	k.byToken[s.key] = s
	if !e.IsGuest {
		s.ticket = token
		k.byToken[token] = s
		if !s.hasJoined {
			s.deadline = e.deadline
		}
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
	return entry{Player: Player{t.Player, t.Data}, IsHandOver: t.HandOver, Character: t.Character, Key: guest.Key}, err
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
	if older := k.byID[s.ID]; older != nil {
		k.end(older)
	}
	k.stays = append(k.stays, s)
	k.byID[s.ID] = s
	return s, nil
}

// expect makes a client the one that a stay waits for.
func (k *Keeper) expect(s *stay, client components.ClientID) systems.Admission {
	delete(k.byClient, s.applicant)
	s.applicant = client
	k.byClient[client] = s
	if s.sent == nil {
		s.deadline = max(s.deadline, k.now+k.handshakeTime())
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

func (k *Keeper) handshakeTime() time.Duration {
	const usual = 10 * time.Second
	return cmp.Or(k.server.Limits.HandshakeTimeout, usual)
}

func (k *Keeper) characterOf(s *stay) ecs.Entity {
	if s.client == 0 {
		return s.character
	}
	character, _ := k.server.Character(s.client)
	return character
}
