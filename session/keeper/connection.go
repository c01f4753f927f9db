package keeper

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"slices"
	"strings"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/session"
	"github.com/surefoot-go/surefoot/session/internal/message"
	"github.com/surefoot-go/surefoot/systems"
)

const (
	// maxToken is the longest that a client can have.
	maxToken   = 4 << 10
	superseded = "the player has joined by another connection"
)

// ready follows Joined, and so comes after every Left of that tick.
type ready struct{ client components.ClientID }

func (k *Keeper) joined(character ecs.Entity, joined ready) {
	s := k.byClient[joined.client]
	if s == nil {
		// These fail only if it has left, or has no character.
		_ = k.server.Despawn(character)
		_ = k.server.Disconnect(joined.client, superseded)
		return
	}
	arrived := Arrived{Player: s.Player, Client: joined.client, Back: s.hasJoined, Restored: s.saved != nil}
	if s.hasJoined {
		character = k.characterOf(s)
		if k.server.Possess(joined.client, character) != nil {
			character = ecs.Entity{} // it had none, or the game has despawned it
		}
		delete(k.byClient, s.client)
		_ = k.server.Disconnect(s.client, superseded) // there may be none
	}
	s.client = joined.client
	s.applicant = 0
	s.hasJoined = true
	s.joinedAt = k.now
	if s.saved != nil {
		if err := k.restore(s, character); err != nil {
			_ = k.server.Disconnect(joined.client, err.Error())
			return
		}
		s.saved = nil
	}
	if s.sent != nil {
		k.tellToMove(s)
		return
	}
	if ecs.Alive(k.app, character) && ecs.Get[components.Account](k.app, character) == nil {
		ecs.Set(k.app, character, accountOf(s.ID))
	}
	token := s.key
	if s.entry.IsGuest && len(token)+len(s.Data) < maxToken {
		token += " " + strings.ToValidUTF8(s.Data, "\ufffd") // with which it starts afresh, if it comes too late
	}
	_ = systems.SendToClient(k.server, s.client, message.Pass{Token: token})
	ecs.Emit(k.app, character, arrived)
}

// accountOf uses a hash for which nobody can choose a name that shares another player's limits.
func accountOf(player string) components.Account {
	sum := sha256.Sum256([]byte(player))
	return components.Account{ID: binary.LittleEndian.Uint64(sum[:])}
}

// restore leaves a character from another level where the server has spawned it, which is where Place said.
func (k *Keeper) restore(s *stay, character ecs.Entity) error {
	if state := ecs.Get[components.Movement](k.app, character); state != nil && s.saved.Elsewhere() {
		_ = s.saved.Relocate(state.Position, state.Yaw) // place has judged what the game lacks
	}
	return s.saved.Restore(character)
}

func (k *Keeper) neverJoined(_ ecs.Entity, never systems.NeverJoined) {
	if s := k.byClient[never.Client]; s != nil {
		k.forgetApplicant(s)
	}
}

// forgetApplicant gives a new stay's lease back at once, so that the player can go to another server.
func (k *Keeper) forgetApplicant(s *stay) {
	delete(k.byClient, s.applicant)
	s.applicant = 0
	if !s.hasJoined && (s.lease != 0 || !s.isPlaced) {
		k.turnAway(s)
	}
}

func (k *Keeper) left(character ecs.Entity, left systems.Left) {
	s := k.byClient[left.Client]
	if s == nil {
		return
	}
	if left.Client == s.applicant {
		k.forgetApplicant(s) // it joined and left in one tick, and has taken nothing
		return
	}
	delete(k.byClient, left.Client)
	s.client, s.character = 0, character
	if s.sent != nil {
		return
	}
	wait := k.Grace
	saidGoodbye := left.Reason == session.Goodbye
	if saidGoodbye {
		wait = 0
	}
	mayLackPass := k.byToken[s.ticket] == s && !saidGoodbye
	if s.applicant != 0 || mayLackPass {
		wait = max(wait, k.handshakeTime())
	}
	wasPutOut := strings.HasPrefix(left.Reason, "disconnected: ") // by Server.Disconnect
	if wait == 0 || wasPutOut {
		k.end(s)
		return
	}
	_ = k.server.Release(character) // a spectator has none
	s.deadline = k.now + wait
	// Joining and dropping must not fill the world.
	if k.Away() > cmp.Or(k.server.Limits.Clients, systems.DefaultClients) {
		k.end(k.stays[slices.IndexFunc(k.stays, (*stay).isAway)])
	}
}
