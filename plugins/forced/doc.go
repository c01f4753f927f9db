// Package forced moves a character along a path that it does not steer: a dash,
// a leap, a hook's pull, a blast, or root motion baked from an animation,
// which as a [Clip] can turn the body too.
//
// A forced move is a chain of up to 4 legs: [Constant], [MoveTo], [Arc], [ArcTo], [Radial] and [Along].
// Each leg begins at the instant that the previous leg ends, so distances are the same at any frame
// rate. A forced move is swept like all other motion: it climbs steps and slides along walls, and does
// not make up the distance that they cost.
//
// A step starts a forced move with [Mover.Start], which is predicted, and the server with [Apply], by
// any systems.Delivery. By default a move overrides the character's own motion and leaves it at rest;
// see [Options]. A modifier whose level has ScalesForced scales its distance, and not its time.
//
// A kind of character can list its own version of a clip, and systems.Tune can change a clip.
//
// A path is relative to the deck that the character rides or has left. MoveTo and ArcTo aim at a place
// in the world, so off the ground they give up the deck's velocity.
//
// A teleport ends every forced move. A knockback ends the overriding moves. A root refuses and ends the
// moves that a step starts, but not the moves that the server applies.
//
// A character has up to 4 moves, with 8 legs among them. To make room for another,
// the oldest of the lowest priority ends. The step is "forced", in phase Motion
// before "motor".
//
// A leg lasts up to an hour. ByPath is Off for a leg that rises or drops by more than noise: 1% of
// its length, from 1 mm to 5 cm. A scaled MoveTo misses its target. A character has 320 bytes of
// predicted state for all this, and no move allocates.
package forced
