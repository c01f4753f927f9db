// Package lagcomp judges a shot against characters as its shooter saw them.
//
// A shot belongs to a move. The game's step makes a [Shot] and emits it in an
// event of its own, and the server's handler gives it to [Trace] or [Overlap]:
//
//	aim, fired := lagcomp.Use(app), systems.Event[Fired](app)
//	// in a step:
//	fired.Emit(m, Fired{aim.Shot(m, 1.6)})
//	// in the handler:
//	hit, ok := lagcomp.Trace(app, event.Shot, lagcomp.Ray{Length: 100})
//
// Every move carries the time of the frame that its player was looking at. The server goes back that
// far, but never more than 500 ms, nor more than the client's round trip, three snapshots and 100 ms.
// [Plugin] changes both limits.
//
// A character that the server controls, an NPC or a host's own, hits others
// where their components.Shown was at the end of the last frame. The shots of one
// system, or of events that are queued together, share one search structure. So if the game
// itself writes a Shown or a capsule between such shots, they may miss that character.
//
// [Projectiles] is for shots that take time. The owner sees its projectile leave at once, and the
// server flies its own copy against characters as the owner sees them. The two copies are matched, or
// else the owner's copy is withdrawn.
//
// # What a shot hits
//
//   - The shooter is never hit. Ray.Skip lets a shot through others, such as teammates.
//   - A character is its capsule, at the height that it had then. hit.Point less hit.Pose.Position
//     tells a head from a leg.
//   - Platforms, doors and scenery block as the shooter had them.
//   - A character that has respawned since that frame is not hit.
//   - The owner can call Trace on the same event, for a tracer or a hit marker. Only the server's
//     answer counts.
//
// # The time of the frame
//
// The plugin adds an input to every move, and fills it in itself. It holds the times of the frame before the move,
// which is the frame that was on the screen when the player acted. They travel as differences from the move's own
// time, which hold steady, and never keep moves from combining. At 240 fps, 200 ms and 5% loss they add 58 bits to
// a 46-byte packet, or 3.8 bits for each move that it carries.
//
// # Projectiles
//
//   - For the owner, a projectile appears in the frame of the launch, and is flown locally. The
//     server's copy is matched to it and never shown. Where their paths differ, the owner's copy is
//     steered onto the server's path, and a third of the gap is left after 0.15 s.
//   - On the server it is flown against characters as its owner sees them, within the limits above, and
//     replicated.
//   - Other players see the server's copy, interpolated like any entity.
//
// The owner's copy is removed, with a Withdrawn[T] event, when a correction takes the launch back, when
// the server ends it first, or when no copy has come 0.4 s after it was due. If the owner ended its
// copy and the server's copy flies on, the owner is shown the server's copy.
//
//   - Only the position is steered. A projectile that the server turns, such as a homing missile,
//     should turn on the owner too.
//   - A projectile that ends before the next snapshot is never seen by others. Send the impact as an
//     event or a message.
//   - After an outage that loses moves, the owner may withdraw a later projectile than the one
//     that was lost. The server's copy of it is then shown, behind where it was.
package lagcomp
