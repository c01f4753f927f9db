package mover

import (
	"unsafe"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/internal/catalog"
	"github.com/surefoot-go/surefoot/internal/schema"
)

// StateOf returns the bound character's state of one type.
func StateOf[T any](r *Runner, state *catalog.State) *T { return (*T)(r.states[state.Index]) }

// Save packs all of the character's predicted state.
func (r *Runner) Save(packed []byte) {
	for _, state := range r.Catalog.States {
		state.Layout.Pack(packed[state.Offset:], r.states[state.Index])
	}
}

// Saved is Save into the runner's own memory, which lasts until its next use.
func (r *Runner) Saved() []byte {
	r.Save(r.packed)
	return r.packed
}

// Restore is the reverse of Save.
func (r *Runner) Restore(packed []byte) {
	for _, state := range r.Catalog.States {
		state.Layout.Unpack(r.states[state.Index], packed[state.Offset:])
	}
}

// Hash returns what catalog.Hash would for the saved state, without saving it.
func (r *Runner) Hash() uint32 {
	var h schema.Hash
	for _, state := range r.Catalog.States {
		p := r.states[state.Index]
		if !h.AddIfUsual(&state.Usual, p) {
			h.AddValue(state.Layout, p, r.packed)
		}
	}
	return h.Sum()
}

// SettingsAre reports whether the character's settings have just these bits.
func (r *Runner) SettingsAre(settings *components.Settings) bool {
	type raw = [unsafe.Sizeof(*settings)]byte
	return *(*raw)(unsafe.Pointer(r.Settings)) == *(*raw)(unsafe.Pointer(settings))
}

// ResetState gives the character the state that it would spawn with, but for its
// Settings and what counts its past: clock, events and teleports.
func (r *Runner) ResetState() {
	settings := *r.Settings
	clock := *r.Clock
	counts := *r.Counts
	teleports := r.State.Teleports
	r.Restore(r.Catalog.Types.Spawn)
	*r.Settings = settings
	*r.Clock = clock
	*r.Counts = counts
	r.State.Teleports = teleports
	r.State.Capsule = settings.Capsule
}
