package catalog

import (
	"fmt"
	"reflect"
	"unsafe"

	arche "github.com/mlange-42/arche/ecs"

	"github.com/surefoot-go/surefoot/internal/netcode/wire"
	"github.com/surefoot-go/surefoot/internal/state/schema"
)

// Payload is one type of event, effect or response.
type Payload struct {
	Layout *schema.Layout
	// Index is its place among the events, the effects or the responses.
	Index uint16
}

// Event is one type of event.
type Event struct {
	Payload
	ForProxies bool
	// Deliver gives the game an event, and Retract takes one back.
	Deliver, Retract func(who arche.Entity, event *wire.Payload)
	// Listen is ecs.On for code that does not know the type: 1 is an event, and -1 one taken back.
	// The value is valid until hear returns.
	Listen func(hear func(who arche.Entity, value unsafe.Pointer, count int))
}

// newPayload describes a type. It is usable even with an error.
func newPayload(t reflect.Type) (Payload, error) {
	layout, err := schema.Of(t)
	if err == nil && layout.Size > wire.MaxPayload {
		err = fmt.Errorf("%s takes %d bytes, over the limit of %d for an event, effect or response", layout.Name, layout.Size, wire.MaxPayload)
	}
	return Payload{Layout: layout}, err
}

func (t *Payload) goType() reflect.Type { return t.Layout.Type }

func (t *Payload) payload() *Payload { return t }

// numberPayloads numbers a list by name, and returns its layouts.
func numberPayloads[P interface{ payload() *Payload }](list []P) (layouts []*schema.Layout) {
	sortByName(list, func(entry P) string { return entry.payload().Layout.Name })
	for i, entry := range list {
		entry.payload().Index = uint16(i)
		layouts = append(layouts, entry.payload().Layout)
	}
	return layouts
}

// Pack fills a payload. It zeroes floats that are not finite, since a peer would
// refuse every packet that held one, and returns the last of them.
func Pack[T any](t *Payload, value *T, payload *wire.Payload) (zeroed *schema.Field) {
	data := payload.Data[:]
	payload.Type = t.Index
	t.Layout.Pack(data, unsafe.Pointer(value))
	for field := t.Layout.NotFinite(data); field != nil; field = t.Layout.NotFinite(data) {
		clear(field.In(data))
		zeroed = field
	}
	return zeroed
}

// Unpack returns the value in a payload.
func Unpack[T any](t *Payload, payload *wire.Payload) (value T) {
	t.Layout.Unpack(unsafe.Pointer(&value), payload.Data[:])
	return value
}
