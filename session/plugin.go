package session

import (
	"errors"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/session/internal/message"
	"github.com/surefoot-go/surefoot/systems"
)

// Goodbye is the reason with which a client closes, if it will not come back.
const Goodbye = "the player left"

// Draining is the reason with which a keeper refuses newcomers while its server drains.
const Draining = "the server is taking no new connections"

// Moved tells a client that it has been sent to another server. Its Token is now the ticket.
type Moved struct {
	// Address is the new server's address, as the old server gave it.
	Address string
}

// Plugin is what server and clients share.
type Plugin struct{}

// Build implements ecs.Plugin.
func (Plugin) Build(app *ecs.App) error {
	ecs.On(app, func(_ ecs.Entity, got systems.Received[message.Pass]) {
		if client := systems.ClientOf(app); client != nil {
			client.Token = got.Message.Token
			_ = systems.SendToServer(client, message.Receipt{Kept: true}) // the connection may have ended
		}
	})
	ecs.On(app, func(_ ecs.Entity, got systems.Received[message.Transfer]) {
		if client := systems.ClientOf(app); client != nil {
			client.Token = got.Message.Ticket
			ecs.Emit(app, ecs.Entity{}, Moved{got.Message.Address})
		}
	})
	return errors.Join(
		systems.Message[message.Pass](app, systems.Reliable),
		systems.Message[message.Receipt](app, systems.Reliable),
		systems.Message[message.Transfer](app, systems.Reliable),
	)
}
