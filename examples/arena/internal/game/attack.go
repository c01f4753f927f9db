package game

import (
	"errors"
	"fmt"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/plugins/lagcomp"
	"github.com/surefoot-go/surefoot/systems"
)

// Weapon is what an attack does to the character that it hits.
type Weapon uint8

// The weapons.
const (
	Snare Weapon = iota
	Root
	Stun
	Knockback
	Fear
	// WeaponCount is the number of weapons.
	WeaponCount = iota
)

var weapons = [WeaponCount]struct {
	name     string
	cooldown time.Duration
}{
	Snare:     {"snare", 600 * time.Millisecond},
	Root:      {"root", 1200 * time.Millisecond},
	Stun:      {"stun", 1800 * time.Millisecond},
	Knockback: {"knockback", 1000 * time.Millisecond},
	Fear:      {"fear", 2000 * time.Millisecond},
}

func (w Weapon) String() string {
	if w >= WeaponCount {
		return fmt.Sprintf("weapon %d", uint8(w))
	}
	return weapons[w].name
}

// Cooldown is how long after firing this weapon a character can fire any.
func (w Weapon) Cooldown() time.Duration { return weapons[w%WeaponCount].cooldown }

// AttackRange is how far a shot reaches, in metres.
const AttackRange = 30.0

// AttackInput is written by the game on its own character.
type AttackInput struct {
	// Fire shoots from Eye along Aim. It does nothing during the cooldown.
	Fire   bool   `net:"press"`
	Weapon Weapon `net:"min=0,max=4"`
}

// AttackState is predicted, so the owner knows at once when it can fire.
type AttackState struct {
	// Cooldown is the time left.
	Cooldown time.Duration
}

// Shot is an event about the shooter. Its owner hears it at once, and so do the
// server and, in their own time, proxies.
type Shot struct {
	// To is where the shot hits the level or runs out. Characters do not shorten it.
	From, To mgl64.Vec3
	Weapon   Weapon
}

// Fired is the same shot as the server's rules judge it.
type Fired struct {
	Shot   lagcomp.Shot
	Weapon Weapon
}

// Hit is an event about a character that a shot has hit. Its owner, the server
// and proxies each hear it as the weapon takes effect there.
type Hit struct {
	Point mgl64.Vec3
	// Shooter is zero for the lab's snare.
	Shooter components.NetID
	Weapon  Weapon
}

// HitConfirmed is a message that tells a shooter of its hit, sooner than Hit can.
type HitConfirmed struct {
	Point  mgl64.Vec3
	Target components.NetID
	Weapon Weapon
}

// Eye returns where a character's shots start.
func Eye(position mgl64.Vec3, capsule components.Capsule) mgl64.Vec3 {
	return position.Add(mgl64.Vec3{0, eyeHeight(capsule), 0})
}

func eyeHeight(capsule components.Capsule) float64 { return exact.Mul(0.85, capsule.Height) }

// Aim returns the unit vector along a view.
func Aim(yaw, pitch float64) mgl64.Vec3 {
	sin, cos := exact.SinCos(pitch)
	return exact.AddScaled(mgl64.Vec3{0, sin, 0}, exact.Forward(yaw), cos)
}

func buildAttack(app *ecs.App) error {
	input, state := systems.Input[AttackInput](app), systems.Predicted[AttackState](app)
	aim, fired := lagcomp.Use(app), systems.Event[Fired](app)
	shot, hit := systems.Event[Shot](app).ForProxies(), systems.Event[Hit](app).ForProxies()
	fire := func(m *systems.Move) {
		in, s := input.Of(m), state.Of(m)
		s.Cooldown = max(0, s.Cooldown-m.Delta)
		if !in.Fire || s.Cooldown > 0 {
			return
		}
		s.Cooldown = in.Weapon.Cooldown()
		line := aim.Shot(m, eyeHeight(m.State.Capsule))
		fired.Emit(m, Fired{line, in.Weapon})

		from, reach := line.Origin, exact.Scale(line.Direction, AttackRange)
		to := from.Add(reach)
		if wall, ok := m.Level().Ray(from, reach); ok {
			to = wall.Point
		}
		shot.Emit(m, Shot{From: from, To: to, Weapon: in.Weapon})
	}
	return errors.Join(
		systems.OnMove(app, systems.Abilities, "attack", fire),
		systems.Effect(app, hit.Emit),
		systems.Message[HitConfirmed](app, systems.Reliable),
	)
}
