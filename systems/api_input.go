package systems

import (
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/internal/sim/mover"
	"github.com/surefoot-go/surefoot/internal/state/catalog"
	"github.com/surefoot-go/surefoot/net"
)

// InputHandle reads a plugin's input during a move.
type InputHandle[T any] struct{ input *catalog.Input }

// Input makes T a component of every character that travels with its moves.
// The game writes it on a character that it controls.
//
// T is a struct of numbers and bools. A bool costs one bit. A float needs a range, as in
// `net:"min=0,max=1,step=0.01"`, or `net:"angle"`; an integer may have one. A value outside its range
// is clamped before anyone simulates it, and the server drops a packet that holds such a value.
//
// A bool tagged `net:"press"` is true for exactly one move, however frames fall:
// the game sets it, and the move that takes it clears it.
func Input[T any](app *ecs.App) InputHandle[T] {
	return InputHandle[T]{catalog.DeclareInput[T](app, declaring(app, "Input").catalog)}
}

// Of returns the move's input.
func (h InputHandle[T]) Of(m *Move) *T { return mover.InputOf[T](m.bound(), made(h.input)) }

// CombineWhen decides whether a frame's input may join an unsent move, which is then run again as a whole with the
// newer input. By default it may if the two inputs are equal. first is the input that the move began with.
func (h InputHandle[T]) CombineWhen(may func(first, next *T) bool) InputHandle[T] {
	catalog.SetMayCombine(made(h.input), may)
	return h
}

// Codec replaces the tags with an encoding of the plugin's own, of at most so
// many bits; any more are cut off. The owner too simulates what read returns.
// read must call r.Fail on a value that no honest client sends.
func (h InputHandle[T]) Codec(bits int, write func(w *net.BitWriter, input *T), read func(r *net.BitReader, input *T)) InputHandle[T] {
	catalog.SetCodec(made(h.input), bits, write, read)
	return h
}
