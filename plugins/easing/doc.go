// Package easing draws characters gliding over steps and into stances, where the
// simulation has them jump.
//
// It changes the height of components.Shown alone, and only while a character
// walks by a step. Ramps, lifts, jumps and teleports are drawn as they happen.
// Nothing is predicted or sent, so any client or hosted server may list [Plugin]
// by itself. Its system is "easing".
//
// Put a camera at Shown.Position plus Drawn.Height, which follows the capsule's height, less the
// depth of the eyes.
//
//	Largest vertical move in a frame at 60 fps  Owner  Eased   Proxy   Eased
//	A 0.4 m step at 5 m/s                       25 cm  6.6 cm  13 cm   5.6 cm
//	Stairs of 0.2 m at 5 m/s                    11 cm  5.9 cm  6.4 cm  5.7 cm
//	The head, in a crouch                       56 cm  8.6 cm  19 cm   6.9 cm
//
// "go test -v ./plugins/easing" prints these. Raise Step (80 ms) or Stance (100 ms) for a softer
// ride.
//
// A proxy that takes a running jump beside a step is eased until its first snapshot in the air. The
// server judges a shot by the real capsule, which on stairs is Drawn.Lift away from the drawn capsule.
package easing
