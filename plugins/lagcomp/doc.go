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
// Every move carries the time of the picture that its player was looking at.
// The server goes back that far, but never more than 500 ms, nor more than the
// client's round trip, three snapshots and 100 ms. [Plugin] changes both.
//
// A character that the server controls, an NPC or a host's own, hits others
// where their components.Shown was at the end of the last frame.
//
// [Projectiles] is for shots that take time. The owner sees one leave at once,
// the server flies it against characters as the owner sees them, and the two are
// matched or the owner's is withdrawn.
package lagcomp
