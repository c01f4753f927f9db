package systems

import (
	"fmt"
	"reflect"
	"unsafe"

	arche "github.com/mlange-42/arche/ecs"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/internal/schema"
	"github.com/surefoot-go/surefoot/net"
)

const maxCodecBits = 512

type inputType struct {
	layout      *schema.Layout
	component   arche.ID
	index, size int
	// first and end are its place among a move's lanes.
	first, end int
	lanes      []schema.Lane
	presses    []int // offsets in the struct
	combine    func(first, next unsafe.Pointer) bool
	codec      *inputCodec
}

type inputCodec struct {
	bits  int
	write func(*net.BitWriter, unsafe.Pointer)
	read  func(*net.BitReader, unsafe.Pointer)
}

// InputHandle reads a plugin's input during a move.
type InputHandle[T any] struct{ input *inputType }

// Input makes T a component of every character that travels with its moves.
// The game writes it on a character that it controls.
//
// T is a struct of numbers and bools. A bool costs one bit. A float needs a
// range, as in `net:"min=0,max=1,step=0.01"`, or `net:"angle"`; an integer may
// have one. A value outside it becomes the nearest inside before anyone
// simulates it, and the server drops a packet that holds one.
//
// A bool tagged `net:"press"` is true for exactly one move, however frames fall:
// the game sets it, and the move that takes it clears it.
func Input[T any](app *ecs.App) InputHandle[T] {
	c := registering(app, "Input")
	for _, input := range c.inputs {
		if input.layout.Type == reflect.TypeFor[T]() {
			return InputHandle[T]{input}
		}
	}
	layout, err := schema.Of(reflect.TypeFor[T]())
	_ = app.Fail(err)
	input := &inputType{layout: layout, size: int(layout.Type.Size()), component: arche.ComponentID[T](app.World())}
	c.inputs = append(c.inputs, input)
	c.attach(input.component)
	// Whether floats need ranges depends on a Codec that may yet be set.
	app.AtStart(input.quantize)
	refuseTags[T](app, "in an input, which only the server is sent: have a step copy it into predicted state", "proxy", "owner", "position")
	app.AtStart(func() error {
		if c.stateOf(layout.Type) != nil || c.replicatedOf(layout.Type) != nil {
			return fmt.Errorf("%s is both input and state, so the server would overwrite what the player asks for: declare two types", layout.Name)
		}
		return nil
	})
	return InputHandle[T]{input}
}

// Of returns the move's input.
func (h InputHandle[T]) Of(m *Move) *T { return (*T)(m.bound().inputs[made(h.input).index]) }

// CombineWhen decides whether a frame's input may join an unsent move, which
// is then run again as a whole with the newer input. By default it may if the
// two are equal. first is the input that the move began with.
func (h InputHandle[T]) CombineWhen(may func(first, next *T) bool) InputHandle[T] {
	made(h.input).combine = func(first, next unsafe.Pointer) bool { return may((*T)(first), (*T)(next)) }
	return h
}

// Codec replaces the tags with an encoding of the plugin's own, of at most so
// many bits; any more are cut off. The owner too simulates what read returns.
// read must call r.Fail on a value that no honest client sends.
func (h InputHandle[T]) Codec(bits int, write func(w *net.BitWriter, input *T), read func(r *net.BitReader, input *T)) InputHandle[T] {
	made(h.input).codec = &inputCodec{
		bits:  bits,
		write: func(w *net.BitWriter, p unsafe.Pointer) { write(w, (*T)(p)) },
		read:  func(r *net.BitReader, p unsafe.Pointer) { read(r, (*T)(p)) },
	}
	return h
}

func (t *inputType) quantize() error {
	if t.codec != nil && (t.codec.bits < 1 || t.codec.bits > maxCodecBits) {
		return fmt.Errorf("the codec of %s takes %d bits, want 1 to %d", t.layout.Name, t.codec.bits, maxCodecBits)
	}
	for i := range t.layout.Fields {
		field := &t.layout.Fields[i]
		if field.Press {
			t.presses = append(t.presses, field.Offset)
		}
		if t.codec != nil {
			continue
		}
		if field.IsFloat() && !field.Angle && !field.HasMax {
			return fmt.Errorf("%s.%s is a float input with no range: tag it `net:\"min=0,max=1\"` or `net:\"angle\"`", t.layout.Name, field.Path)
		}
		lanes, err := schema.Lanes(field)
		if err != nil {
			return fmt.Errorf("%s.%s: %w", t.layout.Name, field.Path, err)
		}
		t.lanes = append(t.lanes, lanes...)
	}
	return nil
}

// release clears the presses of the value at p, and reports whether any was set.
func (t *inputType) release(p unsafe.Pointer) (pressed bool) {
	for _, offset := range t.presses {
		press := (*bool)(unsafe.Add(p, offset))
		pressed, *press = pressed || *press, false
	}
	return pressed
}
