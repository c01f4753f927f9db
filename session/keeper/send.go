package keeper

import (
	"encoding/json"
	"errors"
	"fmt"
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

// Send hands a client's player to the server at an address, with its character. That
// server must trust Key. With an error, the player goes on here. Sending one again does nothing.
func (k *Keeper) Send(client components.ClientID, address string) error {
	s := k.byClient[client]
	switch {
	case s == nil || s.client != client:
		return fmt.Errorf("sending a player on: client %d has not joined, or has left", client)
	case s.sent != nil:
		return nil
	}
	character, playing := k.server.Character(client)
	said := ticket.Ticket{Player: s.ID, Data: s.Data, Server: address, Life: transferLife, HandOver: true}
	var token string
	var err error
	if playing {
		// Releasing runs the effects that are still on their way to the owner.
		if err = k.server.Release(character); err == nil {
			said.Character, err = save.Character(k.app, character)
		}
	}
	if err == nil {
		token, err = outside(k, func() (string, error) { return ticket.Sign(k.Key, said, k.clock()) })
	}
	if err == nil {
		err = systems.SendToClient(k.server, client, message.Transfer{Address: address, Ticket: token})
	}
	if err != nil {
		if playing {
			err = errors.Join(err, k.server.Possess(client, character))
		}
		return fmt.Errorf("sending a player on: %w", err)
	}
	s.sent = &message.Transfer{Address: address, Ticket: token}
	s.character = ecs.Entity{}
	s.deadline = k.now + transferLife
	k.dismiss(character, Gone{Player: s.Player, SentTo: address, Character: said.Character})
	return nil
}

func (k *Keeper) clock() time.Time {
	if k.Now == nil {
		return time.Now()
	}
	return k.Now()
}

// asker is a record.Recorder or a record.Player.
type asker interface {
	Ask(question func() []byte) []byte
}

// outside runs what a replay could not, and has a recording keep the result.
func outside[T any](k *Keeper, work func() (T, error)) (T, error) {
	recording, isRecorded := k.server.Listener.(asker)
	if !isRecorded {
		return work()
	}
	var answer struct {
		Value T
		Error string
	}
	text := recording.Ask(func() []byte {
		result := answer
		var err error
		if result.Value, err = work(); err != nil {
			result.Error = err.Error()
		}
		text, _ := json.Marshal(result) // it is only text and bytes
		return text
	})
	// The match too goes by what was written down, so that it cannot differ from its replay.
	if err := json.Unmarshal(text, &answer); err != nil {
		return answer.Value, errors.New("the recording has no answer here")
	}
	if answer.Error != "" {
		return answer.Value, errors.New(answer.Error)
	}
	return answer.Value, nil
}
