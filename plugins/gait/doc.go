// Package gait lets a character stroll, walk, run or strafe, and aim at any of those gaits.
//
// List [Plugin], and write what the player wants to the character's [Input].
// [State] has what is in force, on the owner, the server and proxies. [AtSpeed] says
// whether the character really moves as fast as a gait.
//
//	Gait    Speed m/s  Acceleration m/s²  Braking m/s²
//	Stroll  1.2        5.12               5.12
//	Walk    2.6        13                 5.12
//	Strafe  4          10.24              5.12
//	aiming  x 0.333    x 0.666            x 0.75
//
// Run is the gait in the character's own components.Settings, and its Facing says
// which way the body points at any gait. A sprint takes the place of a gait, but
// aiming forbids sprinting. A stun ends aiming and leaves the gait as it is.
// No gait is faster than the character's run.
//
// The step is "gait", in phase Abilities before "sprint", and sets its gait with priority 10.
package gait
