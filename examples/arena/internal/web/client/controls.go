package client

import (
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/examples/arena/internal/game"
	"github.com/surefoot-go/surefoot/examples/dash"
	"github.com/surefoot-go/surefoot/plugins/gait"
	"github.com/surefoot-go/surefoot/plugins/modifier"
	"github.com/surefoot-go/surefoot/plugins/sprint"
	"github.com/surefoot-go/surefoot/plugins/stance"
	"github.com/surefoot-go/surefoot/systems"
)

// Buttons is a set of buttons.
type Buttons uint32

// The buttons. The weapons' follow Weapon1 in order.
const (
	Jump Buttons = 1 << iota
	Sprint
	Crouch
	Prone
	Walk
	Dash
	Fire
	Aim
	NextWeapon
	SwitchKind
	RaiseWall
	Weapon1
)

var buttonNames = []string{"jump", "sprint", "crouch", "prone", "walk", "dash", "fire", "aim", "nextWeapon", "switchKind", "raiseWall", "weapon1", "weapon2", "weapon3", "weapon4", "weapon5"}

func (b Buttons) has(button Buttons) bool { return b&button != 0 }

// Input is what the player did since the last Advance.
type Input struct {
	// Stick is (right, forward), and Look is (right, up) in degrees.
	Stick, Look mgl64.Vec2
	// Pressed has the buttons that went down, though they may be up again.
	Held, Pressed Buttons
}

const startPitch, steepestPitch = -10, 80

// controls are the player's wishes, which last from frame to frame.
type controls struct {
	stick         mgl64.Vec2
	held, pressed Buttons
	yaw, pitch    float64
	stance        stance.Stance
	// fired is the weapon whose cooldown runs.
	weapon, fired game.Weapon
}

func (c *controls) reset(yaw float64) {
	c.yaw = yaw
	c.pitch = startPitch
	c.stance = stance.Stand
	c.pressed = 0
}

func (c *controls) gather(input Input) {
	c.stick = input.Stick.Mul(1 / max(1, input.Stick.Len()))
	c.held = input.Held
	c.pressed = c.pressed | input.Pressed
	c.yaw = exact.WrapAngle(c.yaw - input.Look[0])
	c.pitch = mgl64.Clamp(c.pitch+input.Look[1], -steepestPitch, steepestPitch)
}

func (c *controls) choose(pressed Buttons, swimming bool) {
	toggle := func(to stance.Stance) {
		if c.stance == to {
			to = stance.Stand
		}
		c.stance = to
	}
	switch {
	case swimming, pressed.has(Sprint | Jump):
		c.stance = stance.Stand
	case pressed.has(Crouch):
		toggle(stance.Crouch)
	case pressed.has(Prone):
		toggle(stance.Prone)
	}
	if pressed.has(NextWeapon) {
		c.weapon = (c.weapon + 1) % game.WeaponCount
	}
	for weapon := range game.Weapon(game.WeaponCount) {
		if pressed.has(Weapon1 << weapon) {
			c.weapon = weapon
		}
	}
}

// rise lets a swimmer drift up unless it dives.
func (c *controls) rise() float64 {
	switch {
	case c.held.has(Jump):
		return 1
	case c.held.has(Crouch):
		return -1
	}
	return 0.3
}

// steer writes the player's wishes to each plugin's input.
func (s *Session) steer(time.Duration) error {
	c, app := &s.controls, s.app
	pressed := c.pressed
	c.pressed = 0
	own, ok := s.client.Character()
	if !ok {
		return nil
	}
	swimming := ecs.Get[components.Movement](app, own).Mode == components.Swimming
	c.choose(pressed, swimming)

	way := exact.RotateY(mgl64.Vec3{c.stick[0], 0, -c.stick[1]}, c.yaw)
	input := ecs.Get[components.Input](app, own)
	input.Stick = mgl64.Vec2{way[0], way[2]}
	input.Yaw = c.yaw
	input.Pitch = c.pitch
	input.Rise = 0
	input.Jump, input.JumpHeld = input.Jump || pressed.has(Jump), c.held.has(Jump)
	if swimming {
		input.Rise = c.rise()
	}
	ecs.Get[stance.Input](app, own).Stance = c.stance
	ecs.Get[sprint.Input](app, own).Level = flag[uint8](c.held.has(Sprint))
	pace := gait.Input{Aim: c.held.has(Aim)}
	if c.held.has(Walk) {
		pace.Gait = gait.Walk
	}
	*ecs.Get[gait.Input](app, own) = pace

	if pressed.has(Dash) {
		ecs.Get[dash.Input](app, own).Dash = true
	}

	if pressed.has(SwitchKind) {
		_ = systems.SendToServer(s.client, game.SwitchKind{}) // the link may have just closed
	}

	if pressed.has(RaiseWall) {
		ecs.Get[game.WallInput](app, own).Raise = true
	}

	attack := ecs.Get[game.AttackInput](app, own)
	attack.Weapon = c.weapon
	ready := ecs.Get[game.AttackState](app, own).Cooldown <= 0 && modifier.Stun.Level(app, own) == 0
	if ready && (pressed | c.held).has(Fire) {
		// The camera is beside the character, so the move that fires looks at what is under the crosshair.
		attack.Fire, c.fired = true, c.weapon
		input.Yaw, input.Pitch = anglesOf(s.takeAim(own).direction)
	}
	return nil
}

func flag[T uint8 | float32 | float64](on bool) T {
	if on {
		return 1
	}
	return 0
}
