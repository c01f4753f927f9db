package systems

import (
	"errors"
	"fmt"

	"github.com/go-gl/mathgl/mgl64"
)

func finite(v mgl64.Vec3) bool { return v[0]-v[0]+(v[1]-v[1])+(v[2]-v[2]) == 0 }

// mend resets the floats of predicted state that are NaN or infinite, which
// would otherwise stay so for ever, and notes each in m.fault. The position
// goes back to lastPlace, and any other field to its default.
func (m *Move) mend(lastPlace mgl64.Vec3) {
	for i, state := range m.core.states {
		if !state.layout.AllFinite(m.states[i]) {
			m.resetNotFinite(lastPlace)
			return
		}
	}
}

func (m *Move) resetNotFinite(lastPlace mgl64.Vec3) {
	types, lost := &m.core.types, !finite(m.State.Position)
	packed := make([]byte, len(types.Spawn))
	m.save(packed)
	for field := types.State.NotFinite(packed); field != nil; field = types.State.NotFinite(packed) {
		m.fault = errors.Join(m.fault, fmt.Errorf("character %d: %s became %s, and was reset", m.ID, field.Path, field.Format(packed)))
		copy(field.In(packed), field.In(types.Spawn))
	}
	m.restore(packed)
	if lost && finite(lastPlace) {
		m.State.Position = lastPlace
	}
	m.sealed = true
}

// takeFault returns what mend has noted since the last call.
func (m *Move) takeFault() error {
	fault := m.fault
	m.fault = nil
	return fault
}
