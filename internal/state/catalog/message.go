package catalog

import (
	"errors"
	"fmt"
	"reflect"
	"unsafe"

	arche "github.com/mlange-42/arche/ecs"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/internal/netcode/link"
	"github.com/surefoot-go/surefoot/internal/netcode/wire"
	"github.com/surefoot-go/surefoot/internal/state/schema"
	"github.com/surefoot-go/surefoot/net"
)

// Message is one type of message.
type Message struct {
	Type            reflect.Type
	Name, Signature string
	Reliable        bool
	// Index is its number on the wire.
	Index int
	// receive reads the rest of a packet, and gives the game the message.
	receive func(m *Message, r *net.BitReader, from components.ClientID, who arche.Entity) error
	// Overhear, if set, is given each message that is received, for code that does not know the type.
	Overhear func(message unsafe.Pointer)
}

func (m *Message) goType() reflect.Type { return m.Type }

// write writes a whole packet, or says why the value cannot be sent.
func (m *Message) write(w *net.BitWriter, value reflect.Value) error {
	wire.Begin(w, wire.KindMessage)
	w.Uint(uint64(m.Index))
	if err := schema.WriteMessage(w, value); err != nil {
		return err
	}
	limit := net.MaxDatagram
	if m.Reliable {
		limit = net.MaxMessage
	}
	if size := len(w.Data()); size > limit {
		return fmt.Errorf("it takes %d bytes, over its channel's limit of %d", size, limit)
	}
	return nil
}

// ReceiveMessage reads the rest of a packet that holds a message of any type.
func (c *Catalog) ReceiveMessage(r *net.BitReader, from components.ClientID, who arche.Entity) error {
	index := r.Count(len(c.Messages) - 1)
	if r.Err() != nil {
		return r.Err()
	}
	return c.Messages[index].receive(c.Messages[index], r, from, who)
}

// Send sends a message of a declared type over each of the links.
func Send[T any](c *Catalog, message *T, links ...*link.Link) error {
	declared := Find[T](c.Messages)
	if declared == nil {
		return fmt.Errorf("sending %s: no plugin of this app has declared that message", reflect.TypeFor[T]())
	}
	return declared.Send(reflect.ValueOf(message).Elem(), links...)
}

// Send sends a value of the message's type over each of the links.
func (m *Message) Send(value reflect.Value, links ...*link.Link) error {
	var w net.BitWriter
	if err := m.write(&w, value); err != nil {
		return fmt.Errorf("sending %s: %w", m.Name, err)
	}
	var refused []error
	for _, l := range links {
		if err := l.SendMessage(w.Data(), m.Reliable); err != nil {
			refused = append(refused, fmt.Errorf("sending %s on the connection of client %d: %w", m.Name, l.Stats.Client, err))
		}
	}
	return errors.Join(refused...)
}
