package keeper

import (
	"crypto/rand"
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/save"
	"github.com/surefoot-go/surefoot/session/internal/message"
	"github.com/surefoot-go/surefoot/systems"
	"github.com/surefoot-go/surefoot/ticket"
)

// transferLife is how long a player has to reach the server that it is sent to.
const transferLife = time.Minute

var errNoStore = errors.New("a hand-over goes through a store, so that it cannot lose the character: " +
	"give every server's Keeper the same Store, from package session/store/folder or session/store/postgres")

// Send hands a client's player to the server at an address, which must trust Key and have the same Store. The
// character leaves at once, and the client hears session.Moved when the character has been stored. With an error,
// as while the store is failing, the player goes on here. Sending the same player again does nothing.
func (k *Keeper) Send(client components.ClientID, address string) error {
	s := k.byClient[client]
	switch {
	case s == nil || s.client != client:
		return fmt.Errorf("sending a player on: client %d has not joined, or has left", client)
	case s.sent != nil:
		return nil
	}
	_, err := outside(k, func() (string, error) { return "", k.canSend(s, address) })
	if err != nil {
		return fmt.Errorf("sending a player on: %w", err)
	}
	character, playing := k.server.Character(client)
	var saved []byte
	if playing {
		// Releasing runs the effects that are still on their way to the owner.
		if err = k.server.Release(character); err == nil {
			saved, err = save.Character(k.app, character)
		}
		if err != nil {
			return fmt.Errorf("sending a player on: %w", errors.Join(err, k.server.Possess(client, character)))
		}
	}
	k.handOver(s, saved)
	s.sent = &message.Transfer{Address: address}
	s.character = ecs.Entity{}
	s.deadline = k.now + transferLife
	ecs.Emit(k.app, character, Gone{Player: s.Player, SentTo: address, Character: saved})
	ecs.Emit(k.app, character, cleared{})
	return nil
}

// canSend finds whatever would stop a hand-over later, when the character has left.
func (k *Keeper) canSend(s *stay, address string) error {
	if k.Store == nil {
		return errNoStore
	}
	if s.saved != nil {
		return errors.New("its character could not be restored")
	}
	if _, err := k.sign(s, address, math.MaxUint64); err != nil {
		return err
	}
	if s.lease == 0 && !s.entry.IsGuest {
		return errors.New("it joined before the Keeper had a Store")
	}
	if err := k.leases().CanWrite(s.lease); err != nil {
		return fmt.Errorf("the store is failing: %w", err)
	}
	return nil
}

func (k *Keeper) sign(s *stay, address string, version uint64) (string, error) {
	return ticket.Sign(k.Key, ticket.Ticket{Player: s.ID, Data: s.Data, Server: address, Life: transferLife, Version: version}, k.clock())
}

// finishSending gives a player its ticket, now that its character is stored. The
// ticket works here too, for a player whom the other server does not take.
func (k *Keeper) finishSending(s *stay, version uint64) {
	type tokens struct{ Ticket, Key string }
	made, err := outside(k, func() (tokens, error) {
		token, err := k.sign(s, s.sent.Address, version)
		return tokens{token, rand.Text()}, err
	})
	if err != nil { // the game has changed Key since Send
		k.end(s)
		return
	}
	s.sent.Ticket, s.deadline = made.Ticket, k.now+transferLife
	k.retries[made.Ticket] = retry{entry{Player: s.Player, IsReturn: true, Version: version, Key: made.Key}, s.deadline}
	k.tellToMove(s)
}

func (k *Keeper) tellToMove(s *stay) {
	if s.sent.Ticket != "" {
		_ = systems.SendToClient(k.server, s.client, *s.sent) // a client that is away is told when it comes back
	}
}

func (k *Keeper) clock() time.Time {
	if k.Now == nil {
		return time.Now()
	}
	return k.Now()
}
