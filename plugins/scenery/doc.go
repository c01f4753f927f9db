// Package scenery lets the server make, steer and remove solid bodies and zones
// during play, with no correction for any owner.
//
// Each is an entity with a components.Scenery. It can have replicated components of
// the game's too, and Server.Despawn removes it. An owner's moves collide with every
// piece as the owner last heard of it, and the server replays them against the same.
//
// [Build] makes a body and [Mark] a zone. [Steer], [Drive] and [Place] move either, and
// [PoseOf] says where to draw it, and [DeckOf] who rides it. A step asks about zones, the level's too, with [In]
// and [Crossed]. [Watch] adds the events [Entered] and [Left].
package scenery
