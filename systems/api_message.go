package systems

import (
	"errors"
	"fmt"
	"reflect"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/internal/netcode/link"
	"github.com/surefoot-go/surefoot/internal/state/catalog"
)

// Channel is how a type of message travels.
type Channel uint8

// The channels.
const (
	// Reliable messages arrive once and in order. Each takes up to 64 KiB. They are
	// paced to what the connection and the other end can take, and up to 880 KiB can wait.
	Reliable Channel = iota
	// Unreliable messages may be lost, repeated or reordered, and never hold others up. Each takes up to 1,100 bytes.
	Unreliable
)

// ErrBacklog is wrapped by the error of a send that is refused for now: too many
// Reliable messages are waiting, or a client's Unreliable messages are over its
// share of Limits.PacketRate. The message was not sent, and the connection stays open.
var ErrBacklog = link.ErrBacklog

// Received is the event for a message. On the server, its entity is the sender's character, if it has
// one. Its strings are UTF-8 and its floats finite; everything else in it is untrusted.
type Received[T any] struct {
	// From is zero for a message from the server.
	From    components.ClientID
	Message T
}

// Message declares a type of message, which either end can then send. T is made
// of numbers, bools, strings, slices, arrays and structs with exported fields.
func Message[T any](app *ecs.App, channel Channel) error {
	c := declaring(app, "Message")
	if channel > Unreliable {
		return app.Fail(fmt.Errorf("message %s has the unknown channel %d", reflect.TypeFor[T](), channel))
	}
	received := func(from components.ClientID, message T) Received[T] { return Received[T]{from, message} }
	return app.Fail(catalog.DeclareMessage(app, c.catalog, channel == Reliable, received))
}

// SendToServer sends a message from a client that has joined.
func SendToServer[T any](client *Client, message T) error {
	if !client.Joined() {
		return errors.New("sending a message: the client has not joined a server")
	}
	return catalog.Send(client.core.catalog, &message, &client.link)
}

// SendToClient sends a message to one client.
func SendToClient[T any](server *Server, to components.ClientID, message T) error {
	c, err := server.joined(to)
	if err != nil {
		return fmt.Errorf("sending a message: %w", err)
	}
	return catalog.Send(server.core.catalog, &message, &c.Link)
}

// SendToAll sends a message to every client that has joined. If some clients have a backlog, the others
// still get the message, and the error names the clients that did not.
func SendToAll[T any](server *Server, message T) error {
	if server.core == nil {
		return fmt.Errorf("sending a message: %w", errNoApp)
	}
	var links []*link.Link
	for _, c := range server.connections {
		if c.Stage == link.Joined {
			links = append(links, &c.Link)
		}
	}
	return catalog.Send(server.core.catalog, &message, links...)
}
