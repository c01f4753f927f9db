// Package scenery lets the server and players make, steer and remove solid bodies, zones
// and loose objects during play, with no correction for any owner.
//
// Each piece is an entity with a components.Scenery. It can have replicated components of
// the game's too, and Server.Despawn removes it. An owner's moves collide with every
// piece as the owner last heard of it, and the server replays them against the same.
//
// On the server, [Build] makes a body, [Mark] a zone and [Toss] a ball or a crate. [Steer], [Drive],
// [Kick] and [Place] move them. [PoseOf] says where to draw a piece, [DeckOf] who rides it, and [PlaceOnDeck] where.
//
// A step does the same through the [Editor] that [Edit] returns. Its change is predicted, and the
// server then accepts or refuses it by the limits in [Editing].
//
// A step asks about zones, the level's too, with [In] and [Crossed]. [Watch] adds the events [Entered] and [Left].
//
// Pieces at rest collide exactly as the same shapes do in the level, however many and small they are.
//
// # What a client is sent
//
// A client is always sent the pieces within Plugin.Reach of its character, and further at speed.
// It is also sent the piece under any character that it sees, before that character appears. Other
// pieces follow Server.Interest. They do not count towards Interest.Nearest, but once that limit
// is reached, pieces are sent only as far out as the furthest entity.
//
// Pieces are sent nearest first, within Limits.Bandwidth. If more pieces are steered than fit in a
// snapshot, the client is updated less often, down to once in 1.5 s.
//
// If a client lacks a nearby piece, its character waits. The character stands still, over its deck
// if it has one, its steps do not run, and a press is kept for up to 1 s. That happens only after
// a join or a teleport, or on a link that cannot carry the nearby changes within 1.5 s. After 5 s
// the server stops waiting, moves the character among the scenery as it is, and corrects the client.
package scenery
