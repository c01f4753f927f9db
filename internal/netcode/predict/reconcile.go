package predict

import (
	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/internal/netcode/wire"
	"github.com/surefoot-go/surefoot/internal/sim/world"
)

const maxDifferences = 8

// corrections is the owner's record of the server's corrections.
type corrections struct {
	// applied is the number of the last correction applied. justApplied says that no move has followed the
	// correction.
	applied     uint16
	justApplied bool
	// gameWrote says that the game has written to the character since the last correction.
	gameWrote bool
	// waiting is the newest correction received in this frame, if hasWaiting.
	waiting    wire.Correction
	hasWaiting bool
}

// Hooks are the plugins' part in a correction. Each call is about the character
// that the runner is bound to.
type Hooks interface {
	// Corrected runs the OnCorrection hooks, with the server's responses.
	Corrected(responses []wire.Payload)
	// Replayed runs the AfterReplay hooks.
	Replayed(before mgl64.Vec3)
}

// Difference is a field that differed: its path, and its two values as text.
type Difference struct{ Field, Owner, Server string }

// Result describes a correction that has been applied.
type Result struct {
	Move        int64
	Cause       wire.Cause
	Differences []Difference
	// From and To are the character's place before and after the correction.
	From, To world.Place
	// Teleported says that the jump from From to To must not be smoothed.
	Teleported bool
}

// HearCorrection keeps the newest correction of the frame. It takes the argument's memory, and leaves
// spare memory in exchange. Further copies of a correction that has been applied are ignored.
func (o *Owner) HearCorrection(in *wire.Correction) {
	k := &o.corrections
	if in.Epoch != o.epoch || in.Kind != o.Kind.Kind || !wire.Later(in.Number, k.applied) {
		return
	}
	saved := o.saved()
	in.Move = wire.Unwrap(in.Move, wire.MoveBits, saved.Sent)
	if in.Move < saved.Moves[0].Number || in.Move > saved.Sent {
		return // a later copy will name a move that is still saved
	}
	newer := wire.Later(in.Number, k.waiting.Number) || in.Number == k.waiting.Number && in.Move > k.waiting.Move
	if !k.hasWaiting || newer {
		k.waiting, *in = *in, k.waiting
		k.hasWaiting = true
	}
}

// HasCorrection reports whether a correction is waiting for Reconcile.
func (o *Owner) HasCorrection() bool { return o.corrections.hasWaiting }

// Reconcile rewinds to the server's state, and runs the later moves again. The store must be locked.
func (o *Owner) Reconcile(hooks Hooks) Result {
	r, saved, correction := o.runner, o.saved(), &o.corrections.waiting
	o.bind()
	before, worldBefore := *r.State, r.Clock.World
	moves := saved.Moves[correction.Move-saved.Moves[0].Number:]
	result := o.describe(correction, &moves[0])

	o.rewind(correction, &moves[0])
	hooks.Corrected(correction.Responses)
	for i := range moves[1:] {
		o.run(&moves[i], &moves[i+1])
	}
	// If world time has jumped, so has a rider's deck, and there is nothing to hide.
	result.From = world.Place{Position: r.World.Carried(&before, worldBefore, r.Clock.World), Yaw: before.Yaw}
	result.Teleported = r.State.Teleports != before.Teleports
	if !result.Teleported {
		hooks.Replayed(result.From.Position)
	}
	r.Save(newest(saved).After)
	result.To = world.Place{Position: r.State.Position, Yaw: r.State.Yaw}

	_ = r.TakeFault() // the first run of these moves has reported it
	o.SettleEvents(r.Emitted, r.Store.EventCounts(o.Entity))
	r.Emitted = r.Emitted[:0]
	saved.Acknowledged = max(saved.Acknowledged, correction.Move)
	o.pending.open = false
	o.corrections.finish()
	return result
}

func (o *Owner) rewind(correction *wire.Correction, move *components.SavedMove) {
	r := o.runner
	copy(move.After, correction.State)
	r.Restore(correction.State)
	r.Emitted = append(r.Emitted, correction.Events...)
	if wire.Later(r.Books.Effects, o.effects.Newest) {
		o.effects.Newest = r.Books.Effects
	}
}

func (k *corrections) finish() {
	k.applied = k.waiting.Number
	k.justApplied = true
	k.hasWaiting = false
	k.gameWrote = false
}

// describe names the fields that differed. The owner still holds its own state for the corrected move, so
// the comparison costs no bandwidth.
func (o *Owner) describe(correction *wire.Correction, own *components.SavedMove) Result {
	result := Result{Move: correction.Move, Cause: correction.Cause}
	if o.corrections.gameWrote {
		result.Cause |= wire.CauseOwnerWrite
	}
	for _, field := range o.runner.Catalog.Reported {
		if len(result.Differences) < maxDifferences && field.Differs(own.After, correction.State) {
			result.Differences = append(result.Differences, Difference{field.Path, field.Format(own.After), field.Format(correction.State)})
		}
	}
	return result
}
