package components

import "github.com/go-gl/mathgl/mgl64"

// Input is what a player asks of the motor. The game writes it on characters
// that it controls, and every value but a press holds until changed.
type Input struct {
	// Stick is the wished direction in world space as (x, z). Its length, up
	// to 1, scales top speed.
	Stick mgl64.Vec2 `net:"min=-1,max=1,step=0.001"`
	// Rise is the wish to go up or down while flying or swimming.
	Rise float64 `net:"min=-1,max=1,step=0.01"`
	// Yaw and Pitch are the view, in degrees. Positive pitch looks up.
	Yaw   float64 `net:"angle"`
	Pitch float64 `net:"angle"`
	// Jump is cleared by the one move that takes it, however frames fall.
	Jump bool `net:"press"`
	// JumpHeld matters only where jump height is variable.
	JumpHeld bool
	// Drop is a press, as Jump is. It takes a walker through the one-way floor that it stands on.
	Drop bool `net:"press"`
}
