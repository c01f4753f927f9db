package bots

import (
	"math"
	"time"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/examples/arena/internal/game"
)

const (
	sightRange = 22.0
	// aimTime is how long a bot takes over a shot, which gives its target fair warning.
	aimTime = 450 * time.Millisecond
	// aimError is the most that a shot is off, in degrees.
	aimError = 3.5
)

// fight is a bot's part in the shooting.
type fight struct {
	// rest is the time until it looks for a target, and aimed is the time spent on the present target.
	rest, aimed time.Duration
	target      ecs.Entity
	miss        float64
}

func (m *mind) holdFire() { m.fight = fight{rest: m.between(time.Second, 4*time.Second)} }

func (m *mind) shoot(want *intent, input *components.Input, dt time.Duration) {
	// Aiming slows a bot down, which would drop it short of a jump.
	if m.rest -= dt; m.rest > 0 || !m.state.Grounded() || m.state.Deck != 0 && input.Stick.Len() > 0 || len(m.ahead) > 0 && m.ahead[0].Link != nil {
		return
	}
	if m.target.IsZero() {
		m.target, m.miss = m.findTarget(), aimError*(2*m.random.Float64()-1)
	}
	line, visible := m.lineTo(m.target)
	if !visible {
		m.fight = fight{rest: 250 * time.Millisecond}
		return
	}
	want.yaw, want.pitch = exact.YawOf(line)+m.miss, exact.Atan2(line[1], flat(line).Len())
	want.gait.Aim, want.dash = true, false
	if m.aimed += dt; m.aimed > aimTime && math.Abs(exact.Turn(input.Yaw, want.yaw)) < 5 {
		want.attack = game.AttackInput{Fire: true, Weapon: game.Weapon(m.random.IntN(game.WeaponCount))}
		m.holdFire()
		m.rest += want.attack.Weapon.Cooldown()
	}
}

// findTarget returns the nearest character in sight, or the zero Entity.
func (m *mind) findTarget() (nearest ecs.Entity) {
	least := sightRange
	ecs.Each(m.app, func(e ecs.Entity, shown *components.Shown) {
		if distance := shown.Position.Sub(m.state.Position).Len(); e != m.self && distance < least {
			if _, visible := m.lineTo(e); visible {
				nearest, least = e, distance
			}
		}
	})
	return nearest
}

// lineTo returns the way from the bot's eye to the middle of a character, as it is drawn. The server
// rewinds to that same pose, so there is no need to lead.
func (m *mind) lineTo(target ecs.Entity) (line vec, visible bool) {
	player := ecs.Get[game.Player](m.app, target)
	if player == nil || player.Peaceful {
		return line, false
	}
	height := ecs.Get[components.Movement](m.app, target).Capsule.Height
	eye := game.Eye(m.state.Position, m.state.Capsule)
	line = ecs.Get[components.Shown](m.app, target).Position.Add(vec{0, 0.6 * height, 0}).Sub(eye)
	_, blocked := m.client.Level().Ray(eye, line)
	return line, !blocked && line.Len() < game.AttackRange
}
