package mover

import (
	"fmt"
	"unsafe"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/internal/state/catalog"
	"github.com/surefoot-go/surefoot/internal/state/schema"
)

// StateOf returns the bound character's state of one type, or nil if its kind lacks that.
func StateOf[T any](r *Runner, state *catalog.State) *T { return (*T)(r.states[state.Index]) }

// MustStateOf is StateOf for a caller that cannot do without.
func MustStateOf[T any](r *Runner, state *catalog.State) *T {
	p := r.states[state.Index]
	if p == nil {
		r.panicWithout(state)
	}
	return (*T)(p)
}

func (r *Runner) panicWithout(state *catalog.State) {
	panic(fmt.Sprintf("systems: kind %q has no %s: list its plugin in the kind, or read it with Optional", r.Catalog.Name, state.Layout.Name))
}

// Save packs all of the character's predicted state.
func (r *Runner) Save(packed []byte) {
	for _, state := range r.Catalog.States {
		state.Layout.Pack(packed[state.Offset:], r.states[state.Index])
	}
}

// Saved is Save into the runner's own memory, which lasts until its next use.
func (r *Runner) Saved() []byte {
	r.Save(r.packed)
	return r.packed[:len(r.Catalog.Types.Spawn)]
}

// Restore is the reverse of Save.
func (r *Runner) Restore(packed []byte) {
	for _, state := range r.Catalog.States {
		state.Layout.Unpack(r.states[state.Index], packed[state.Offset:])
	}
}

// copyStates is a quicker Save or Restore, between two lists of values by the index of their state.
func (r *Runner) copyStates(to, from []unsafe.Pointer) {
	for _, state := range r.Catalog.States {
		state.Layout.Copy(to[state.Index], from[state.Index])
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

// ResetState gives the character the defaults that reset writes, except for
// the state that outlasts a respawn and its count of teleports.
func (r *Runner) ResetState(reset func(state *catalog.State, p unsafe.Pointer)) {
	teleports, wraps := r.State.Teleports, r.State.Wraps
	for _, state := range r.Catalog.States {
		if !state.Lasting {
			reset(state, r.states[state.Index])
		}
	}
	r.State.Teleports = teleports
	r.State.Wraps = wraps
	r.State.Capsule = r.Settings.Capsule
}

// Uint64 makes a runner a random source: SplitMix64 over the bound character's clock.
func (r *Runner) Uint64() uint64 {
	r.Clock.Random += 0x9e3779b97f4a7c15
	return scramble(r.Clock.Random)
}

// Seed returns the first state of a character's random source.
func Seed(server uint64, id components.NetID) uint64 { return scramble(server) ^ scramble(uint64(id)) }

func scramble(z uint64) uint64 {
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return z ^ z>>31
}
