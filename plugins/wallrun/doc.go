// Package wallrun lets characters run along walls, and jump off them. It needs no input of its own.
//
// A character in the air starts a run when it goes along an upright wall at 4 m/s or more, with the stick
// forwards. The wall must reach from its hips to its shoulders, and go on ahead with nothing in the way. [Started]
// comes up to 125 ms before the character reaches the wall, and its jump goes on unchanged meanwhile.
//
//   - It keeps its speed along the wall, and follows a curve or a bend of up to 30°. A slow brakes it.
//   - It rises as its jump would. Then it sinks under a tenth of gravity, at up to 1 m/s, for 1.25 s.
//   - A jump leaves at 4 m/s away from the wall, with the character's own jump speed.
//   - It lets go when the stick does not point forwards, at the wall's end, on a floor or at an obstacle.
//   - A root, a stun, a knockback, an overriding forced move or a teleport ends it.
//   - Before it lands, it can run again only on a wall that faces another way.
//   - It rides the wall's body, so a ship's side or a built wall works too.
//
// [Started] and [Ended] reach the owner, the server and proxies, and all three have [State]. Unless the
// body follows the view, it turns along the wall. A character that is confined to a plane does not run on walls.
package wallrun
