package client

import "github.com/go-gl/mathgl/mgl32"

// Frame is what the page draws, besides the level and the scenery that the bridge gives it. A flag is 0 or 1.
type Frame struct {
	View    View
	Figures []Figure
	Pickups []Pickup
	Timers  []Timer
	Tries   []Try
}

// View is the camera, the HUD and the lab's counters.
type View struct {
	Eye                   mgl32.Vec3
	Yaw, Pitch, Submerged float32

	// Impact is where a shot would end. It is under the crosshair unless Blocked.
	Impact            mgl32.Vec3
	OnTarget, Blocked float32
	// Stamina and the cooldowns are the shares left.
	Stamina, Drained, Cooldown, DashCooldown, Weapon float32

	// RoundTrip is in milliseconds.
	RoundTrip float32
	// These count since the last Frame. Travel is how far the character was drawn
	// moving the way that it is going, and is negative where it was pulled back.
	Seconds, Frames, Moves, BytesIn, BytesOut, Travel float32
}

// Figure is a character, or the server's ghost of the player's own.
type Figure struct {
	Position, Velocity              mgl32.Vec3
	Yaw, ViewYaw, ViewPitch, Height float32
	ID, Own, Ghost, InSight, Health float32
	Heavy, Sliding                  float32

	Airborne, Climbing, Swimming, WaterLine float32
	Crouching, Prone, Sprinting, Turning    float32
	Snared, Rooted, Stunned, Boosted, Muddy float32
	Feared                                  float32
}

// Pickup is a place where a boost appears.
type Pickup struct {
	Position mgl32.Vec3
	Ready    float32
}

// Timer is the time left of a Buff, in seconds and as a share of the whole.
// Left is zero for one that has no end in sight, such as mud.
type Timer struct {
	Left, Share float32
}

// Try is how long the player has done one thing that the lab suggests, and what that cost.
type Try struct {
	Seconds, Corrections float32
	// Times is for what is counted and not timed.
	Times float32
	// Unlagged says that it was last done with too little latency to count.
	Unlagged float32
}
