// Package scenery lets the server and players make, steer and remove solid bodies, zones
// and loose objects during play, with no correction for any owner.
//
// Each piece is an entity with a components.Scenery. It can have replicated components of
// the game's too, and Server.Despawn removes it. An owner's moves collide with every
// piece as the owner last heard of it, and the server replays them against the same.
//
// On the server, [Build] makes a body, [Mark] a zone and [Toss] a ball or a crate. [Steer], [Drive],
// [Kick] and [Place] move them. [PoseOf] says where to draw a piece, and [DeckOf] who rides it.
//
// A step does the same through the [Editor] that [Edit] returns. Its change is predicted, and the
// server then accepts or refuses it by the limits in [Editing].
//
// A step asks about zones, the level's too, with [In] and [Crossed]. [Watch] adds the events [Entered] and [Left].
package scenery
