// Package internal has no code. The packages under it do the work behind package systems, which
// joins them. The first four do not import each other.
//
//   - "predict": The owner's side of a character: makes, combines and sends moves, and reconciles.
//   - "authority": The server's side of a character: queues, replays and checks moves, and decides
//     on corrections.
//   - "proxy": A client's copies of entities: reads snapshots, interpolates and smooths.
//   - "interest": Records entities, chooses what each client is sent and when, and finds what its
//     link carries.
//   - "kinds": The plugins and parameters of each kind of character, and of each tuning.
//   - "mover": Runs a move on a character's components; saves, restores and hashes them.
//   - "picture": Turns a character into rows, and rows into what a viewer sees.
//   - "contact": Collides a move with other characters, senses them, and draws those that are near.
//   - "world": What a move can meet: the level, its switches and scenery, and each snapshot's set.
//   - "catalog": The types that plugins declare, laid out as state, moves and rows.
//   - "link": A connection at either end: its statistics, flow control, packet rate and timeouts.
//   - "structure": Changes to entities that are safe for components with pointers.
//   - "valid": The range check that every parameter goes through.
//   - "motor", "geom": Moving a capsule through triangles.
//   - "schema", "wire", "replica", "pace": Struct layouts, packets, deltas and clocks.
//
// # Words
//
//	Word   Meaning
//	Seat   A client's place at the controls. It holds one character, or none
//	Epoch  The number of one spell in a seat. A new character or a respawn starts the next, and drops moves in flight
//	Row    An entity as one snapshot has it: a list of lanes
//	Lane   One quantized field, of up to 32 bits. The datagram lane is another thing
//	Part   A replicated component's lanes in a row
//	Rung   How often a viewer is sent an entity that takes turns
//	Space  What a row's position is relative to: the world, or a deck
//	Stamp  The time at which a row was true
package internal
