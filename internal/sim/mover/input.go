package mover

import (
	"slices"
	"unsafe"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/internal/state/catalog"
)

// InputOf returns the move's input of one type.
func InputOf[T any](r *Runner, input *catalog.Input) *T { return (*T)(r.inputs[input.Index]) }

// InputAt is InputOf, for a type that is known only by its entry.
func (r *Runner) InputAt(input *catalog.Input) unsafe.Pointer { return r.inputs[input.Index] }

// TakeInput quantizes what the game has written into a move's lanes, and uses
// up the presses. It reports whether there were any.
func (r *Runner) TakeInput(move []uint32) (pressed bool) {
	for _, input := range r.Catalog.Inputs {
		written := r.Store.Part(r.Entity, input.Component)
		if input == r.Catalog.Input {
			*r.Input = *(*components.Input)(written)
			limit(r.Input)
			input.Encode(move, unsafe.Pointer(r.Input), &r.codecs)
		} else {
			input.Encode(move, written, &r.codecs)
		}
		pressed = input.ClearPresses(written) || pressed
	}
	return pressed
}

// ReturnPresses gives the last move's presses back, for the next move to take.
func (r *Runner) ReturnPresses() {
	for _, input := range r.Catalog.Inputs {
		input.AddPresses(r.Store.Part(r.Entity, input.Component), r.inputs[input.Index])
	}
}

// limit shortens the stick as a whole: cut off axis by axis, it would change direction.
func limit(input *components.Input) {
	x, z := input.Stick[0], input.Stick[1]
	if float64(x*x)+float64(z*z) > 1 {
		unit := exact.Normalize(mgl64.Vec3{x, z, 0})
		input.Stick[0], input.Stick[1] = unit[0], unit[1]
	}
	input.Pitch = min(max(input.Pitch, -90), 90)
}

// AcceptRewrite follows a step that may have rewritten the input, and brings the result within a player's
// limits. If the result is not finite, it puts back the input from before the step and reports false.
func (r *Runner) AcceptRewrite(before *components.Input) bool {
	r.Rewritten = true
	in := r.Input
	if *in == *before {
		return true
	}
	if !Finite(mgl64.Vec3{in.Stick[0], in.Rise, in.Stick[1]}) || !Finite(mgl64.Vec3{in.Yaw, in.Pitch}) {
		*in = *before
		return false
	}
	limit(in)
	in.Rise, in.Yaw = min(max(in.Rise, -1), 1), exact.WrapAngle(in.Yaw)
	r.State.ViewYaw, r.State.ViewPitch = in.Yaw, in.Pitch
	return true
}

// LoadInput sets the move's own copies from its lanes.
func (r *Runner) LoadInput(move []uint32) {
	for _, input := range r.Catalog.Inputs {
		_ = input.Decode(r.inputs[input.Index], move, &r.codecs) // the server has checked what it received
	}
	r.Input.Pitch = min(max(r.Input.Pitch, -90), 90)
}

// CheckCodecs returns an error if a plugin's own codec refuses a move.
func (r *Runner) CheckCodecs(kind *catalog.Catalog, move []uint32) error {
	for _, input := range kind.Inputs {
		if !input.HasCodec() {
			continue
		}
		if err := input.Decode(r.inputs[input.Index], move, &r.codecs); err != nil {
			return err
		}
	}
	return nil
}

// MayCombine reports whether every plugin lets a move that began with one input take in another.
func (r *Runner) MayCombine(first, next []uint32) bool {
	for _, input := range r.Catalog.Inputs {
		if input.MayCombine == nil {
			if !slices.Equal(input.In(first), input.In(next)) {
				return false
			}
			continue
		}
		a, b := r.firstInputs[input.Index], r.inputs[input.Index]
		_ = input.Decode(a, first, &r.codecs)
		_ = input.Decode(b, next, &r.codecs)
		if !input.MayCombine(a, b) {
			return false
		}
	}
	return true
}

// LetGo centres a move's stick and clears its presses. Other held input, such as a stance, stays.
func (r *Runner) LetGo(move []uint32) {
	r.LoadInput(move)
	r.Input.Stick = mgl64.Vec2{}
	r.Input.Rise = 0
	r.encodeHeld(move)
}

// ClearPresses leaves only a move's held input.
func (r *Runner) ClearPresses(move []uint32) {
	r.LoadInput(move)
	r.encodeHeld(move)
}

func (r *Runner) encodeHeld(move []uint32) {
	for _, input := range r.Catalog.Inputs {
		input.ClearPresses(r.inputs[input.Index])
		input.Encode(move, r.inputs[input.Index], &r.codecs)
	}
}

// RestingMove fills move with one that keeps the character's view, and asks for nothing.
func (r *Runner) RestingMove(move []uint32) []uint32 {
	move = append(move[:0], r.Catalog.Moves.Zero...)
	*r.Input = components.Input{Yaw: r.State.ViewYaw, Pitch: r.State.ViewPitch}
	r.Catalog.Input.Encode(move, unsafe.Pointer(r.Input), &r.codecs)
	return move
}

// ShowInput writes the move's held input where the server's game can read it.
func (r *Runner) ShowInput() {
	for _, input := range r.Catalog.Inputs {
		shown := r.Store.Part(r.Entity, input.Component)
		input.Copy(shown, r.inputs[input.Index])
		input.ClearPresses(shown)
	}
}

// BlockAbilities makes every plugin's input read as zero for the rest of the move.
func (r *Runner) BlockAbilities() {
	r.Blocked, r.Rewritten = true, true
	for _, input := range r.Catalog.Inputs {
		if input != r.Catalog.Input {
			input.Zero(r.inputs[input.Index])
		}
	}
}

// Face turns body and view to a yaw, and resets the input to match.
func (r *Runner) Face(yaw float64) {
	r.Store.ResetInput(r.Entity, r.Catalog, yaw, 0)
	// The yaw is quantized as the input will be, so that the first move turns nothing.
	move := slices.Clone(r.Catalog.Moves.Zero)
	r.TakeInput(move)
	r.LoadInput(move)
	r.State.Yaw = r.Input.Yaw
	r.State.ViewYaw = r.Input.Yaw
	r.State.ViewPitch = 0
}
