package components

import (
	"cmp"
	"fmt"

	"github.com/surefoot-go/surefoot/internal/valid"
)

// Facing says how the motor turns a character's body.
type Facing uint8

const (
	// FollowView keeps the body on the view's yaw.
	FollowView Facing = iota
	// TurnToView turns the body towards the view at TurnRate.
	TurnToView
	// TurnToMovement turns the body towards the stick at TurnRate.
	TurnToMovement
)

// Plane confines a character to two dimensions.
type Plane uint8

const (
	// NoPlane is free movement in three dimensions.
	NoPlane Plane = iota
	// SideScrolling keeps Z as it is.
	SideScrolling
	// TopDown keeps Y as it is. The character needs no floor and cannot jump.
	TopDown
)

// Settings are one character's movement parameters, in metres, seconds and
// degrees. They are predicted state, so the server may change them during play.
// Start from DefaultSettings: here a zero means zero.
type Settings struct {
	// Gait applies on the ground and in the air, Fly and Swim in those modes.
	Gait, Fly, Swim Gait
	Capsule         Capsule
	// TurnRate is in degrees a second.
	TurnRate float64
	// IdleTurnRate replaces TurnRate while the character stands still, unless it is zero.
	IdleTurnRate float64

	// Friction is the rate, per second, at which velocity swings towards the stick.
	Friction float64
	// BrakingFriction is the share of its speed, per second, that a braking
	// character loses on top of the gait's Braking.
	BrakingFriction float64
	// FluidFriction replaces Friction and BrakingFriction while flying or swimming.
	FluidFriction float64
	// Buoyancy is the speed at which water lifts a swimmer, on top of its own swimming. A negative value
	// sinks the swimmer.
	Buoyancy float64

	Gravity       float64
	TerminalSpeed float64
	// AirControl is the share of the gait's acceleration that works in the air.
	AirControl float64
	StepHeight float64
	// SlopeLimit is the steepest floor, in degrees.
	SlopeLimit float64

	JumpSpeed float64
	// SlopeJump is the share of its upward speed that a character running up a
	// slope adds to a jump. Stairs add nothing.
	SlopeJump float64
	// WaterJumpSpeed is the speed of a leap from the water's surface.
	WaterJumpSpeed float64
	// CoyoteTime is how long after walking off an edge a jump still works.
	CoyoteTime float64
	// JumpBuffer is how long a jump pressed too early waits for a floor.
	JumpBuffer float64
	// JumpCut makes jump height variable: it is the share of upward speed lost
	// when Input.JumpHeld ends during the rise.
	JumpCut float64
	// AirJumps is how many more jumps the character has before it must land.
	AirJumps uint8

	// FlatFoot lets a ledge under any part of the capsule hold it at full height.
	FlatFoot bool

	Facing Facing
	Plane  Plane
	// Blocks makes the character stop, and be stopped by, others that have it.
	Blocks bool `net:"proxy"`
	// Standable lets the characters that it blocks stand on its head.
	Standable bool `net:"proxy"`
	// Layers are the layers that the character is on. It goes through materials on any layer in Passes,
	// and two characters go through each other if either passes the other.
	Layers Layers `net:"proxy"`
	Passes Layers `net:"proxy"`
	// Mass lets a character that blocks shoulder lighter characters aside. With zero it neither pushes nor is pushed.
	Mass float64 `net:"proxy"`
}

// DefaultSettings returns the parameters of a running adult.
func DefaultSettings() Settings {
	return Settings{
		Gait:            Gait{Speed: 5, Acceleration: 16, Braking: 16.8},
		Fly:             Gait{Speed: 6, Acceleration: 16, Braking: 8},
		Swim:            Gait{Speed: 3, Acceleration: 8, Braking: 4},
		Capsule:         Capsule{Radius: 0.34, Height: 1.76},
		TurnRate:        500,
		Friction:        12,
		BrakingFriction: 4,
		FluidFriction:   3,
		Gravity:         9.8,
		TerminalSpeed:   60,
		AirControl:      0.35,
		StepHeight:      0.45,
		SlopeLimit:      45,
		JumpSpeed:       4.2,
		WaterJumpSpeed:  5.5,
	}
}

// TurnRateWhile returns the rate at which the body turns, standing still or not.
func (s *Settings) TurnRateWhile(idle bool) float64 {
	if idle && s.IdleTurnRate > 0 {
		return s.IdleTurnRate
	}
	return s.TurnRate
}

// Validate reports the first field that is out of range.
func (s *Settings) Validate() error {
	const speed, rate = 1e4, 1e6
	if err := s.Capsule.Validate(); err != nil {
		return fmt.Errorf("settings: %w", err)
	}
	err := cmp.Or(
		valid.Range("Gait.Speed", s.Gait.Speed, 0, speed),
		valid.Range("Gait.Acceleration", s.Gait.Acceleration, 0, rate),
		valid.Range("Gait.Braking", s.Gait.Braking, 0, rate),
		valid.Range("Fly.Speed", s.Fly.Speed, 0, speed),
		valid.Range("Fly.Acceleration", s.Fly.Acceleration, 0, rate),
		valid.Range("Fly.Braking", s.Fly.Braking, 0, rate),
		valid.Range("Swim.Speed", s.Swim.Speed, 0, speed),
		valid.Range("Swim.Acceleration", s.Swim.Acceleration, 0, rate),
		valid.Range("Swim.Braking", s.Swim.Braking, 0, rate),
		valid.Range("TurnRate", s.TurnRate, 0, rate),
		valid.Range("IdleTurnRate", s.IdleTurnRate, 0, rate),
		valid.Range("Friction", s.Friction, 0, rate),
		valid.Range("BrakingFriction", s.BrakingFriction, 0, rate),
		valid.Range("FluidFriction", s.FluidFriction, 0, rate),
		valid.Range("Buoyancy", s.Buoyancy, -speed, speed),
		valid.Range("Gravity", s.Gravity, 0, rate),
		valid.Range("TerminalSpeed", s.TerminalSpeed, 0, speed),
		valid.Range("AirControl", s.AirControl, 0, rate),
		valid.Range("StepHeight", s.StepHeight, 0, 100),
		valid.Range("SlopeLimit", s.SlopeLimit, 0, 85),
		valid.Range("JumpSpeed", s.JumpSpeed, 0, speed),
		valid.Range("SlopeJump", s.SlopeJump, 0, 1),
		valid.Range("WaterJumpSpeed", s.WaterJumpSpeed, 0, speed),
		valid.Range("CoyoteTime", s.CoyoteTime, 0, 10),
		valid.Range("JumpBuffer", s.JumpBuffer, 0, 10),
		valid.Range("JumpCut", s.JumpCut, 0, 1),
		valid.Range("Mass", s.Mass, 0, 1e6),
		valid.Range("Facing", float64(s.Facing), 0, float64(TurnToMovement)),
		valid.Range("Plane", float64(s.Plane), 0, float64(TopDown)),
	)
	if err != nil {
		return fmt.Errorf("settings: %w", err)
	}
	return nil
}

// Validate reports a size that the motor cannot move.
func (c Capsule) Validate() error {
	return cmp.Or(
		valid.Range("Capsule.Radius", c.Radius, 0.01, 100),
		valid.Range("Capsule.Height", c.Height, 2*c.Radius, 1000),
	)
}

// Validate reports a gait that could not move a character.
func (g Gait) Validate() error {
	return cmp.Or(
		valid.Range("Speed", g.Speed, 0.001, 1e4),
		valid.Range("Acceleration", g.Acceleration, 0.001, 1e6),
		valid.Range("Braking", g.Braking, 0, 1e6),
	)
}
