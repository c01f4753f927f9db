package modifier

import (
	"fmt"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/systems"
)

const maxKnockback = 1e4

// KnockedBack is the event of a knockback. It reaches the owner, the server and proxies.
type KnockedBack struct{ Velocity mgl64.Vec3 }

type knockback struct{ Velocity mgl64.Vec3 }

// Knockback has the server replace a character's velocity, which takes the character off the ground if
// the velocity points up. The velocity is relative to the deck that the character rides or has left.
// See systems.Move.Throw for a custom mode.
//
// A rooted or stunned character is thrown the whole way, with no control, so one
// hit can do both, in either order, if it uses one delivery. A root that comes in
// a later move stops the flight's horizontal part, as it does any other motion.
func Knockback(app *ecs.App, e ecs.Entity, velocity mgl64.Vec3, delivery systems.Delivery) error {
	if speed := exact.Len(velocity); !(speed <= maxKnockback) {
		return fmt.Errorf("a knockback's velocity is %v, want at most %g m/s", velocity, maxKnockback)
	}
	return systems.Apply(app, e, knockback{velocity}, delivery)
}

func (r *registry) addKnockback() error {
	event := systems.Event[KnockedBack](r.app).ForProxies()
	return systems.Effect(r.app, func(m *systems.Move, k knockback) {
		state := r.state.Of(m)
		state.Knockbacks++
		state.carried = true
		m.Throw(k.Velocity)
		event.Emit(m, KnockedBack(k))
	})
}

// carry trades a root for a loss of control, and reports whether there is still
// a knockback to do that for.
func carry(m *systems.Move) bool {
	s := m.State
	own := s.OwnVelocity()
	moving := s.Mode == components.Falling || own[0] != 0 || own[2] != 0
	if s.Mode >= components.FirstCustomMode {
		moving = s.ThrownLeft > 0
	}
	if !m.Rooted || !moving {
		return false
	}
	m.Rooted = false
	m.NoJump = true
	m.Scale.Speed = 0
	m.Scale.AirControl = 0
	return true
}
