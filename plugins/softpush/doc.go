// Package softpush eases overlapping characters apart without making them solid, so that a crowd
// spreads out and yet nobody can be trapped or kept from a doorway. It is also called soft collision.
//
// List [Plugin] on the server and on every client. Two characters push each other only if both have
// it, so leave it out of a systems.Kind that should stay in place or pass through.
//
// The push is horizontal, and grows with the overlap of the two capsules: from nothing where they
// touch, to 2 m/s for each where their centres meet. It leaves no velocity behind, follows floors and
// stairs, and stops at walls. A runner is slowed a little and turned aside, and gets through.
//
// Each character's own moves take it away from the others, as systems.Sense gives them, so a push is
// predicted and costs no correction. A character that is rooted, in a forced move or in a custom mode
// pushes others and is not pushed. A passenger does neither.
//
// The step is "softpush", in phase Motion after the motor.
package softpush
