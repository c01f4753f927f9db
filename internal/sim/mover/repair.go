package mover

import (
	"errors"
	"fmt"

	"github.com/go-gl/mathgl/mgl64"
)

// Finite reports whether no part of a vector is NaN or infinite.
func Finite(v mgl64.Vec3) bool { return v[0]-v[0]+(v[1]-v[1])+(v[2]-v[2]) == 0 }

// Repair resets the floats of predicted state that are NaN or infinite, which
// would otherwise stay so for ever, and notes each for TakeFault. The position
// goes back to lastPlace, and any other field to its default.
func (r *Runner) Repair(lastPlace mgl64.Vec3) {
	for _, state := range r.Catalog.WithFloats {
		// Settings are most of the floats, and seldom differ from the last character's.
		isSettings := state == r.Catalog.Settings
		if isSettings && r.SettingsAre(&r.finiteSettings) {
			continue
		}
		if !state.Layout.AllFinite(r.states[state.Index]) {
			r.resetNotFinite(lastPlace)
			return
		}
		if isSettings {
			r.finiteSettings = *r.Settings
		}
	}
}

func (r *Runner) resetNotFinite(lastPlace mgl64.Vec3) {
	types := &r.Catalog.Types
	lost := !Finite(r.State.Position)
	packed := r.Saved()
	for field := types.State.NotFinite(packed); field != nil; field = types.State.NotFinite(packed) {
		r.fault = errors.Join(r.fault, fmt.Errorf("character %d: %s became %s, and was reset", r.ID, field.Path, field.Format(packed)))
		copy(field.In(packed), field.In(types.Spawn))
	}
	r.Restore(packed)
	if lost && Finite(lastPlace) {
		r.State.Position = lastPlace
	}
	r.Sealed = true
}

// Fail notes a mistake of the game's for TakeFault. It seals the move, so that the mistake is reported once.
func (r *Runner) Fail(err error) {
	r.fault = errors.Join(r.fault, fmt.Errorf("character %d: %w", r.ID, err))
	r.Sealed = true
}

// TakeFault returns what Repair and Fail have noted since the last call.
func (r *Runner) TakeFault() error {
	fault := r.fault
	if fault != nil {
		r.fault = nil
	}
	return fault
}
