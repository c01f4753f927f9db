// Package snapshot has no code. The packages under it carry the server's entities to the clients that view them.
//
// About twenty times a second the server takes a snapshot: it quantizes every entity into a row of
// integers. Each client is sent the rows that concern it, as differences from rows that it has
// acknowledged. Nothing is retransmitted, since a later snapshot replaces a lost one. The client draws each
// entity a little in the past, interpolated between two rows.
//
//	server                                   client
//	interest  records rows, and chooses      proxy    makes, interpolates and removes
//	          what each client is sent                the client's entities
//	replica   encodes the rows               replica  decodes and keeps the rows
//	pieces    sends scenery                  pieces   receives scenery
//	picture   rewinds for a shot             picture  turns rows into a pose
//
// # Ideas
//
//   - Interest management. A client is sent only the entities within its radius, or the nearest few, and
//     none that the game hides. Package interest reviews that choice every few snapshots.
//   - A bandwidth budget. Package interest estimates what each link carries. When that is too little
//     for every update, package replica sends distant entities less often.
//   - Shifts. With many clients, the sending of one snapshot is spread over the ticks before the next.
//   - Sets. A snapshot marks the characters that the client's own moves collide with or sense. Client and
//     server hold identical rows for those, and each move names the set that it used, so both get the same result.
//   - Views. Scenery changes seldom and there is much of it, so package pieces sends it in a stream of
//     its own. A view does for scenery what a set does for characters.
//   - Spaces. A client draws moving platforms (decks) in the present and characters in the past. So a
//     rider's position is sent relative to its deck.
//   - One function for the pose. Package picture works out a character's interpolated pose from its
//     rows. The client draws with that function, and the server rewinds with it for lag compensation,
//     so a shot hits what the shooter saw.
//
// The doc of package wire has the packet format.
package snapshot
