package systems

import (
	"errors"
	"fmt"
	"reflect"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/internal/schema"
	"github.com/surefoot-go/surefoot/internal/wire"
	"github.com/surefoot-go/surefoot/net"
)

// Channel is how a type of message travels.
type Channel uint8

// The channels.
const (
	// Reliable messages arrive once and in order. One takes up to 64 KiB.
	Reliable Channel = iota
	// Unreliable messages may be lost, repeated or reordered, and never hold
	// others up. One takes up to 1,100 bytes.
	Unreliable
)

// Received is the event for a message. On the server, its entity is the
// sender's character, if it has one. Its strings are UTF-8 and its floats
// finite; all else in it is the sender's word.
type Received[T any] struct {
	// From is zero for a message from the server.
	From    components.ClientID
	Message T
}

type messageType struct {
	name, signature string
	goType          reflect.Type
	channel         Channel
	index           int
	receive         func(r *net.BitReader, from components.ClientID, who ecs.Entity) error
}

// Message declares a type of message, which either end can then send. T is made
// of numbers, bools, strings, slices, arrays and structs with exported fields.
func Message[T any](app *ecs.App, channel Channel) error {
	c, t := registering(app, "Message"), reflect.TypeFor[T]()
	signature, err := schema.MessageSignature(t)
	switch {
	case err != nil:
		return app.Fail(err)
	case channel > Unreliable:
		return app.Fail(fmt.Errorf("message %s has the unknown channel %d", t, channel))
	case c.messageOf(t) != nil:
		return app.Fail(fmt.Errorf("message %s is declared twice", t))
	}
	c.messages = append(c.messages, &messageType{
		name: t.String(), signature: signature, goType: t, channel: channel,
		receive: func(r *net.BitReader, from components.ClientID, who ecs.Entity) error {
			received := Received[T]{From: from}
			schema.ReadMessage(r, reflect.ValueOf(&received.Message).Elem())
			if err := r.End(); err != nil {
				return err
			}
			ecs.Emit(app, who, received)
			return nil
		},
	})
	return nil
}

func (c *core) messageOf(t reflect.Type) *messageType {
	for _, message := range c.messages {
		if message.goType == t {
			return message
		}
	}
	return nil
}

// SendToServer sends a message from a client that has joined.
func SendToServer[T any](client *Client, message T) error {
	if !client.Joined() {
		return errors.New("sending a message: the client has not joined a server")
	}
	return sendMessage(client.core, &message, &client.link)
}

// SendToClient sends a message to one client.
func SendToClient[T any](server *Server, to components.ClientID, message T) error {
	p, err := server.peer(to)
	if err != nil {
		return fmt.Errorf("sending a message: %w", err)
	}
	return sendMessage(server.core, &message, &p.link)
}

// SendToAll sends a message to every client that has joined.
func SendToAll[T any](server *Server, message T) error {
	var links []*link
	for _, p := range server.peers {
		if p.stage == joined {
			links = append(links, &p.link)
		}
	}
	return sendMessage(server.core, &message, links...)
}

func sendMessage[T any](c *core, message *T, links ...*link) error {
	t := reflect.TypeFor[T]()
	if c == nil || c.messageOf(t) == nil {
		return fmt.Errorf("sending %s: no plugin of this app has declared that message", t)
	}
	kind, limit := c.messageOf(t), net.MaxMessage
	if kind.channel == Unreliable {
		limit = net.MaxDatagram
	}
	var w net.BitWriter
	wire.Begin(&w, wire.KindMessage)
	w.Uint(uint64(kind.index))
	if err := schema.WriteMessage(&w, reflect.ValueOf(message).Elem()); err != nil {
		return fmt.Errorf("sending %s: %w", t, err)
	}
	if size := len(w.Data()); size > limit {
		return fmt.Errorf("sending %s: it takes %d bytes, over its channel's limit of %d", t, size, limit)
	}
	for _, l := range links {
		l.send(&w, kind.channel)
	}
	return nil
}

func (c *core) receiveMessage(r *net.BitReader, from components.ClientID, who ecs.Entity) error {
	index := r.Count(len(c.messages) - 1)
	if r.Err() != nil {
		return r.Err()
	}
	return c.messages[index].receive(r, from, who)
}
