// Package wire encodes the game protocol: version 3 of what package systems sends over a net.Conn.
// Each message is a struct with a Write and a Read; a Read reports a fault through the reader,
// whose first error sticks. Package net/internal/session has the framing beneath it, and
// net/internal/lane the packets of native clients.
//
// # Encoding
//
// Fields are packed lowest bit first, and a packet is padded with zeros to whole bytes. A bare
// number is a width in bits.
//
//   - uint: A 3-bit class, then 2, 4, 6, 8, 10, 13, 24 or 64 bits.
//   - int: A uint, zigzagged.
//   - text: A uint length, then the bytes.
//   - fields: For each field that differs from a base: a 1, a uint count of fields passed over, and
//     its value; then a 0. A bool has no value, a float or a byte its raw bits, and any other
//     integer is a uint. Before that, a 32-bit integer has 1 bit for coming raw instead. NaN and
//     infinity are refused.
//   - payloads: A uint count; then for each a uint type, a uint number, and its fields against
//     zero.
//   - kind: The number of a kind of character, in as few bits as hold them all: none in a game
//     without kinds. The default is 0, and the others go by name. State, moves and rows hold only
//     the types that their kind has.
//   - lane: One quantized field of up to 32 bits, counted from its minimum. A 64-bit integer takes
//     two.
//   - change: A lane that is known to have changed: nothing for 1 bit; the value, up to 8 bits or
//     for a float32; otherwise an int difference, round the lane's width.
//
// Types are numbered in order of their Go names. Predicted state is the plugins' components in
// that order, then Settings, Movement, Books and Clock. Its base is the state that a
// character spawns with. A counter that is sent short is taken as the nearest to its last known
// value. Times in units are of 0.25 ms.
//
// # Packets
//
// Each begins with a 4-bit kind.
//
//   - 1 Hello, from the client, reliable: version 16, token text, level hash 64, loads levels 1,
//     uint count of facts, each a name and a value as text.
//   - 2 Welcome, from the server, reliable: client id 32; snapshot number, time and snapshot
//     interval in ns, and the packet rate, as uints.
//   - 3 Level, from the server, reliable: name text, hash 64, count of switches 16. It resets the
//     switches.
//   - 4 Switch, from the server, reliable: body uint, on 1, world time uint in ns, count of
//     switches 16.
//   - 5 Control, from the server, reliable: epoch 8, network id 32; unless that is 0, kind, state
//     fields and event payloads, and the count of its events for viewers 8, with the payloads of the
//     last of those. Then 1 bit for a character that was taken away: its event count of
//     each type as uints, and event payloads.
//   - 6 Report, from the client, a datagram: see below.
//   - 7 Snapshot, from the server, a datagram: see below.
//   - 8 Correction, from the server, a datagram, or reliable if too large: epoch 8, number 16, move
//     20, cause 8, kind, state fields, event payloads, response payloads.
//   - 9 Announcement, from the server, a datagram: epoch 8, 1 bit for a datagram that continues
//     another's list, effect payloads.
//   - 10 Message, from either end, on either channel: type uint, then the value: integers as uint
//     or int, bytes and floats raw, strings as text, slices with a uint length.
//   - 15 Receipt, from either end, reliable: cost uint. It sums the reliable Messages read since
//     the last Receipt, each as 1 plus its bytes over 256, and is sent once that reaches 32. A
//     sender keeps at most 384 outstanding.
//
// The facts of a Hello are each plugin's parameters, each step's name, and each declared field's type
// and tags. After the Welcome the server sends snapshots, and the client has joined once it
// acknowledges one. The epoch counts Controls; move and correction numbers start again with each.
//
// # Refusal
//
// The server refuses a client by closing the connection. The reason has one of these forms in
// every version, and its detail is text for a person. The client's error wraps systems.ErrRefused
// for all three.
//
//	Reason                                                   The error also wraps
//	"refused: the client does not match the server: DETAIL"  systems.ErrMismatch
//	"refused: the server is full: DETAIL"                    systems.ErrServerFull
//	"refused: DETAIL"
//
// # Report
//
//   - length 11: Of the packet in bytes, so that a cut one is refused without decoding moves
//     already held.
//   - has ack 1, ack 16: The newest snapshot that any of has been read.
//   - all whole 1, or else six of: whole 1, or else a uint: For that snapshot and the five before,
//     a bit for each part read.
//   - 1 bit for scenery. Then: the number of the newest chunk read 16; for each of the 31 before
//     it that has not been, a 1 and how far back it is 5; then a 0.
//   - moves, uint: Up to 255. Zero ends the packet.
//   - epoch 8, newest move 20.
//   - echo, uint: The last correction applied.
//   - teleports, uint; hash 32; position, 3 ints in mm: After the newest move.
//   - the moves: Newest first.
//
// While a server waits out a stall, it ignores the moves of a report that would leave a gap. A
// client whose moves go unacknowledged sends them all again, in several reports if need be.
//
// A move's lanes are its duration in units less one, its world-time skew plus 4, the newest effect
// heard of, the name of its set of characters, the name of its view of the scenery 12, the count of switches heard of, and each input's fields. It is
// coded against the move before it in the packet, and the first against a move of no input. One
// bit says that the same lanes change as changed last time; otherwise each lane has a changed bit,
// as the duration always does. Each changed lane has its change. From the packet's third move on,
// an input's lane that travels as a difference, and that changed last time, has an int for the
// miss instead: its last change is expected again, times the last move's duration over that of the
// one before, rounded towards zero.
//
// # Snapshot
//
// A snapshot is up to 32 datagrams, each of which decodes alone. One that is older than the newest
// snapshot read is ignored. Each has this head: number 16, time 24 in units, 1 bit for a part
// after the first and then its number 5, round trip uint in ms, and 1 bit for an owner's part.
// That is: epoch 8, newest move received 20, idling 1, and world time's lead as an int in ms.
//
// These numbers are a class and then a place in it. Each class begins where the last ended, and a
// class with no width holds the rest as a uint. All but a count and a gap are zigzagged.
//
//	Number                  Class  Widths
//	count                   2      0, 2, 4, 12
//	gap                     2      0, 2, 5
//	stamp                   2      0, 1, 6
//	miss, of a 16-bit lane  3      5, 7, 8, 9, 9, 10, 12
//	miss, of any other      3      2, 3, 4, 5, 5, 6, 8
//
// Entities sit in numbered slots, and entries follow in slot order. 1 is the next slot, with the
// last entry's head. 0 is followed by a count of slots passed over, and then 1 for the last head,
// or 0 and a choice of 4 bits.
//
//   - 0 to 11: One of this datagram's last twelve of choice 12, by its place in a ring. A delta
//     follows.
//   - 12: Counts: the age of the baseline's newer row, how much older the other is or 0, and the
//     rung. A delta follows.
//   - 13: New. Then: Network id uint; audience 2 (public, owner, or the character's owner); format;
//     its stamp from the snapshot's time; the row against the defaults; events, unless for the
//     character's owner.
//   - 14: Gone. Then: 1 bit for events that are not yet acknowledged; then the event count 8, and
//     events.
//   - 15: The end. Then: 1 bit for another part to follow, and any marks.
//
// A rung of 0 to 8 is a period of 1, 2, 3, 4, 6, 8, 12, 16 or 24 snapshots. The entry is drawn
// late by one interval less than that. For rung 15, and for a new entity, a count of sixteenths of
// an interval follows the head instead.
//
// A format is a kind plus one, or 0 for an entity that is no character. Then, for each replicated
// component that it has had, a 1 and the type's number; then a 0. Each adds to the row a lane for
// whether it is present, and its own.
//
// A delta is against the newest rows that the client has from snapshots at least so old. In a game
// with replicated components, it begins with 1 bit for a format that has grown, and then that. Its
// stamp, in 0.5 ms, is from the newer row's plus its age in intervals, or from the snapshot's time
// if that row was at rest. The row follows, and events if their count has changed.
//
// In a row, each lane that travels as a difference, and that changed between the two baseline
// rows, is expected to go on at that rate, and has its miss. For each other lane that changed
// there is then a 1, a gap of lanes passed over, and its change; then a 0. Such a change is a miss
// from the old value, if the lane travels as a difference. Otherwise a lane of 4 to 8 bits first
// has 1 bit for "one more", and a float32 has 1 bit for bits that come as a uint. Before any miss, a lane that has equalled the one before it in both
// rows has 1 bit for "still equal".
//
// Events are 1 bit for just one, or else a count. Each has its type, a count of the intervals by
// which it came before the stamp, and its fields. So one from a lost snapshot is still heard on
// time.
//
// The marks are the characters that the client's moves collide with or sense. They follow the last
// entry, in runs that may take further datagrams. Each run begins with a 1, and a 0 ends a
// datagram's runs. A run has 1 bit for a sphere in which every character is marked, and then the
// sphere's radius as a uint and its centre as 3 ints, in 0.25 m. Each mark is a 1, a count of slots
// passed over, and 1 bit for a pace; a 0 ends the run. A pace is five misses: the character's velocity
// in its space along X and Z, in 1/32 m/s; then, each after 1 bit for not being zero, its velocity along
// Y, for how many 4 ms it goes on if it is stopping, and the network id of the character that it
// stands on. Then 1 bit for a character on scenery that the client's moves may lack: its position in
// the world as 3 ints in 5 mm, its yaw 16, and an int of ms by which those are newer than its row.
// Its velocity is then in the world too. A client that has every part names that set by the snapshot's number less one, modulo
// 255, plus one; or by 0 if it has no mark and no sphere.
//
// A position is in steps of 2 mm, in a space: the world, or the row's deck. One lane of 26 bits
// completes the space: the stamp at which it began in ms, a bit for a character that has left the
// deck, and a bit for a yaw that is relative to it. The space of one that has left goes on as the
// deck was going at that stamp, but keeps the deck's height.
//
// # Scenery
//
// A chunk is a datagram of kind 11, from the server: number 16, snapshot 16; as uints, how many
// snapshots older its pieces are, and an era, whose change removes all earlier pieces; records; then
// 1 bit for an offer. It is padded to whole bytes, and a datagram of a snapshot may follow it in the packet.
// A chunk of an older snapshot than the newest chunk read is ignored. These forms are used:
//
//   - maybe: 1 bit for not being zero, and then an int.
//   - short: 1 bit for not being zero, and then a float32.
//   - wide: The length 6 of a zigzagged number, and all but its top bit. Length 63 stands for 64 raw bits.
//   - exact: 1 bit for differing from the last record's. Then a wide difference in thousandths, and 1 bit for
//     a float64 whose bits differ from those of that rounding, and then that difference, wide.
//
// Each record begins with a 1, and a 0 ends them. It says what one slot holds, against the last
// piece in the chunk: an int of slots passed over, and 1 bit for a piece. For a piece there follow:
//
//   - network id: A maybe, less the difference in slots.
//   - 1 bit for another form. Then: solid 1, water 1, one-way 1; shape, mesh, material, tag and
//     flight as maybes; size, 3 exacts; data, 4 shorts.
//   - motion: Its start in units, as a maybe difference; position and yaw, 4 exacts; its count of
//     choices, a maybe; 1 bit for a piece that moves, and then its duration in ns as a maybe, 1 bit for
//     the last record's velocity and spin, or else its own as 4 shorts.
//   - for a loose object, its holder as a maybe, and if it has one the grip, 3 exacts.
//   - count of placings: A maybe difference.
//   - owned 1; 1 bit for the game's components, and then a format and a row.
//
// An offer is a view's name 12; how many chunks it needs, less one, 5, counting back from this
// one; and 1 bit for everywhere, or else for each axis the box's low edge and size as ints, in
// 0.125 m. A client that has those chunks has every piece in the box as of their pieces' snapshot, and its
// moves name that view. Before its first view they name 0.
//
// The offer ends in 1 bit for verdicts on the edits of the client's character. Then: the character's network
// id and the serial of the newest edit judged, as uints; a count of switches 16; and 1 bit for any refusal, and
// then a reason 4 for each of the 16 places in the character's list, where 0 is accepted.
package wire
