// Package mantle lets characters pull themselves up onto ledges, and vault over low obstacles.
// It needs no input of its own.
//
// With the stick towards a ledge that is higher than a step and within reach, a character starts when
// it presses jump on the ground, in place of the jump, or at once if it is in the air or swimming.
//
//   - A mantle ends standing on the ledge. It takes about 0.5 s for 1 m, and 0.8 s for 2 m.
//   - A character that runs at a low, thin obstacle vaults it, and leaves the far edge with its speed and direction.
//   - Neither starts unless the character's capsule has room all the way, among the level, scenery
//     and blocking characters. A crouching character can mantle into a low opening.
//   - The path is swept, and is relative to the ledge, so it works on moving and turning bodies.
//   - A slow or a boost at the start changes a mantle's time, by up to a factor of two.
//   - A root, a stun, a knockback, an overriding forced move or a teleport ends it. So does a ledge that
//     vanishes, or something that gets in the way. The character then grabs nothing for 0.4 s.
//
// [Started] and [Ended] reach the owner, the server and proxies, and all three have [State].
// Play a clip at State.Progress, and put the hands on State.Edge. Unless the body follows the
// view, it turns to face the ledge.
package mantle
