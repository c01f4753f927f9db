// Package traverse has what mantling, sliding and wall running share: riding the body that
// a character holds on to, noticing an interruption, and handing the rest of a move to the motor.
// It uses only the public API.
package traverse

import (
	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/plugins/modifier"
	"github.com/surefoot-go/surefoot/systems"
)

// Memory is predicted state: how the last move left a character.
type Memory struct {
	// velocity is in the deck's space, so that a turning deck does not change it.
	velocity     mgl64.Vec3
	deckVelocity mgl64.Vec3
	deckYaw      float64
	knockbacks   uint8
	aboard       bool
}

// DeckTurn returns how far the character's deck has turned since the last move, in degrees.
func (memory *Memory) DeckTurn(m *systems.Move) float64 {
	if !memory.aboard || m.State.Deck == 0 || m.Settings.Plane == components.SideScrolling {
		return 0
	}
	return exact.Turn(memory.deckYaw, poseOf(m, m.State.Deck).Yaw)
}

// Watcher notices what happens to a character between two moves.
type Watcher struct {
	modifiers systems.OptionalHandle[modifier.State]
}

// Watch returns a Watcher. Call it from a plugin's Build.
func Watch(app *ecs.App) Watcher { return Watcher{systems.Optional[modifier.State](app)} }

// Remember returns the character's state for the next move to compare with.
func (w Watcher) Remember(m *systems.Move) Memory {
	deck := poseOf(m, m.State.Deck)
	return Memory{
		velocity:     exact.RotateY(m.State.Velocity, -deck.Yaw),
		deckVelocity: deck.VelocityAt(m.State.Position),
		deckYaw:      deck.Yaw,
		knockbacks:   w.knockbacks(m),
		aboard:       m.State.Deck != 0,
	}
}

// Knocked reports whether a knockback or a launch has changed the character's velocity since the last move.
func (w Watcher) Knocked(m *systems.Move, memory *Memory) bool {
	// nudge is the greatest change that is not a blow, such as a brush with another character, in m/s.
	const nudge = 1
	velocity := exact.RotateY(m.State.Velocity, -poseOf(m, m.State.Deck).Yaw)
	return m.State.ThrownLeft > 0 || w.knockbacks(m) != memory.knockbacks || exact.Distance(velocity, memory.velocity) > nudge
}

func (w Watcher) knockbacks(m *systems.Move) uint8 {
	if state := w.modifiers.Of(m); state != nil {
		return state.Knockbacks
	}
	return 0
}

// Restrained reports whether a root, a stun or an overriding forced move has taken control of the character.
func Restrained(m *systems.Move) bool {
	return m.Rooted || m.AbilitiesBlocked() || !(m.Scale.Speed > 0) || m.Override.Seconds > 0
}

// poseOf returns a body's pose at the end of the move. The static level has the zero Pose.
func poseOf(m *systems.Move, deck uint16) collision.Pose {
	if deck == 0 {
		return collision.Pose{}
	}
	level := m.Level()
	if body := level.Body(int(deck) - 1); body != nil && body.Path != nil {
		return body.Path.At(level.Time())
	}
	return collision.Pose{}
}

// VelocityAgainst returns the character's velocity relative to a surface.
func VelocityAgainst(m *systems.Move, surface *collision.Hit) mgl64.Vec3 {
	at := m.State.Position
	return m.State.Velocity.Add(poseOf(m, m.State.Deck).VelocityAt(at).Sub(poseOf(m, surface.Deck).VelocityAt(at)))
}

// Hold takes a character in a custom mode off the ground, and makes it ride a surface's body if that can move.
func Hold(m *systems.Move, surface *collision.Hit) {
	m.ClingTo(surface.Deck)
	m.Slide(mgl64.Vec3{})
}

// Drop ends a custom mode before it has moved. The character falls, and keeps its deck's velocity.
func Drop(m *systems.Move, memory *Memory) {
	m.State.Mode = components.Falling
	if m.State.Deck == 0 { // a blow may have taken it off the deck already
		m.State.Inherited = memory.deckVelocity
	}
}

// HandOver ends a custom mode that has spent some seconds of the move. The motor spends the
// rest, from the character's velocity, so that the frame rate does not decide when the mode ends.
func HandOver(m *systems.Move, mode components.Mode, spent float64) {
	m.State.Mode = mode
	m.Override = components.Override{Seconds: spent, Velocity: m.State.Velocity, Vertical: mode == components.Falling}
}

// Face turns the body towards a yaw at its turn rate. A body that follows the view stays on
// the view, since it would snap back afterwards.
func Face(m *systems.Move, yaw float64) {
	if m.Settings.Facing == components.FollowView || m.NoTurn {
		return
	}
	m.OwnFacing = true
	m.State.Yaw = TurnTowards(m.State.Yaw, yaw, float64(m.Settings.TurnRate*m.Seconds))
}

// TurnTowards returns a yaw that has turned towards a target by at most so many degrees.
func TurnTowards(yaw, target, most float64) float64 {
	return exact.WrapAngle(yaw + min(max(exact.Turn(yaw, target), -most), most))
}

// Stick returns the stick as a horizontal vector, within the character's plane.
func Stick(m *systems.Move) mgl64.Vec3 {
	if m.Settings.Plane == components.SideScrolling {
		return mgl64.Vec3{m.Input.Stick[0], 0, 0}
	}
	return mgl64.Vec3{m.Input.Stick[0], 0, m.Input.Stick[1]}
}

// Flat returns the horizontal part of a vector.
func Flat(v mgl64.Vec3) mgl64.Vec3 { return mgl64.Vec3{v[0], 0, v[2]} }

// Up returns a vertical vector.
func Up(height float64) mgl64.Vec3 { return mgl64.Vec3{0, height, 0} }

// Walkable reports whether the character could stand on a surface with a normal.
func Walkable(m *systems.Move, normal mgl64.Vec3) bool {
	// A slope that is modelled at the limit may be stored a little over it.
	const rounding = 1e-3
	_, steepest := exact.SinCos(m.Settings.SlopeLimit)
	return normal[1] >= steepest-rounding
}
