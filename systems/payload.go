package systems

import (
	"fmt"
	"reflect"
	"unsafe"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/internal/schema"
	"github.com/surefoot-go/surefoot/internal/wire"
)

// payloadType is what types of event, effect and response have in common.
type payloadType struct {
	layout *schema.Layout
	index  uint16
}

func (t *payloadType) base() *payloadType { return t }

type payloadKind interface{ base() *payloadType }

func newPayloadType[T any](app *ecs.App) payloadType {
	layout, err := schema.Of(reflect.TypeFor[T]())
	if err == nil && layout.Size > wire.MaxPayload {
		err = fmt.Errorf("%s takes %d bytes, over the limit of %d for an event, effect or response", layout.Name, layout.Size, wire.MaxPayload)
	}
	_ = app.Fail(err)
	return payloadType{layout: layout}
}

// findPayload returns the first of a list to carry a T, or nil.
func findPayload[T any, K payloadKind](list []K) (found K) {
	for _, kind := range list {
		if kind.base().layout.Type == reflect.TypeFor[T]() {
			return kind
		}
	}
	return found
}

// indexPayloads numbers a list by name, and returns its layouts.
func indexPayloads[K payloadKind](list []K) (layouts []*schema.Layout) {
	sortByName(list, func(kind K) string { return kind.base().layout.Name })
	for i, kind := range list {
		kind.base().index = uint16(i)
		layouts = append(layouts, kind.base().layout)
	}
	return layouts
}

// packPayload zeroes floats that are not finite, and returns one of them. A peer
// would refuse every packet that repeated it.
func packPayload[T any](t *payloadType, value *T, payload *wire.Payload) (zeroed *schema.Field) {
	data := payload.Data[:]
	payload.Type = t.index
	t.layout.Pack(data, unsafe.Pointer(value))
	for field := t.layout.NotFinite(data); field != nil; field = t.layout.NotFinite(data) {
		clear(field.In(data))
		zeroed = field
	}
	return zeroed
}

func unpackPayload[T any](t *payloadType, payload *wire.Payload) (value T) {
	t.layout.Unpack(unsafe.Pointer(&value), payload.Data[:])
	return value
}
