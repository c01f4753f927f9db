// Package wire encodes the game protocol: version 3 of what package systems sends over a net.Conn.
// This page specifies it to the bit. Package net/internal/session has the framing beneath it, and
// net/internal/lane the packets of native clients.
//
// A session goes like this:
//
//	client                                server
//	Hello                        ->
//	                             <-       Welcome and Level, or a refusal
//	                             <-       Snapshots
//	Report, with an ack          ->       the client has now joined
//	                             <-       Control, which gives the client a character
//	Reports, with moves          ->
//	                             <-       Snapshots, Scenery, and Corrections if needed
//
// Each packet is a struct with a Write and a Read. A Read reports a fault through the reader, whose first
// error sticks. Package replica writes the entities of a Snapshot, and package pieces the records of Scenery.
//
// # Notation
//
// Values are packed lowest bit first, and a packet is padded with zeros to whole bytes. A layout has one value to
// a line, with its width in bits or its encoding. "if X" is one bit, and the lines indented under it follow only
// if that bit is 1. "else" lines follow if it is 0. "while X" is a list: a 1 before each item, and a 0 at the end.
//
//	uint   a class of 3 bits, which selects a width of 2, 4, 6, 8, 10, 13, 24 or 64 bits
//	int    a zigzagged uint
//	text   a uint length, and then the bytes
//	index  a position in a list that both ends know, in as few bits as the list needs: none for a list of one
//
// A unit of time is 0.25 ms. A counter that is sent as its low bits stands for the number nearest to its last known value.
//
// Types are numbered in order of their Go names. A kind of character is an index: the default kind is 0, and the
// others are in order of name. State, moves and rows hold only the types that their character's kind has.
//
// "fields" is a struct, exact to the bit, as its differences from a base:
//
//	while a field differs
//	    fields skipped    uint
//	    value             nothing for a bool; raw bits for a float or a byte; for a 32-bit integer,
//	                      a 1 and its raw bits, or a 0 and a uint; for any other integer, a uint
//
// NaN and infinity are refused. "state" is a kind, and then fields against the state that the kind spawns with.
// It has the plugins' predicted components in order of type, and then Settings, Movement, Books and Clock.
//
// "payloads" is a list of events, effects or responses: a uint count, and for each a uint type, a uint
// sequence number, and fields against zero.
//
// A lane is one quantized field of up to 32 bits, counted from its minimum. A 64-bit integer takes two lanes. A lane
// is opaque if differences mean nothing for it: a float32, a row's space, or the output of an input's own codec.
// A lane is smooth if it is over 8 bits wide and not opaque. "change" is the new value of a lane that is known to
// have changed:
//
//	a lane of 1 bit   nothing
//	a smooth lane     the difference as an int, modulo the lane's width
//	any other lane    the value
//
// # Packets
//
// Every packet begins with its number, in 4 bits.
//
//	1   Hello         from the client, reliable
//	2   Welcome       from the server, reliable
//	3   Level         from the server, reliable
//	4   Switch        from the server, reliable
//	5   Control       from the server, reliable
//	6   Report        from the client, a datagram
//	7   Snapshot      from the server, a datagram
//	8   Correction    from the server, a datagram, or reliable if too large for one
//	9   Announcement  from the server, a datagram
//	10  Message       from either end, on either channel
//	11  Scenery       from the server, a datagram
//	15  Receipt       from either end, reliable
//
// # Joining
//
// A Hello describes the client's game, so that the server can refuse a client that would predict differently. Its facts
// are each plugin's parameters, each step's name, and each declared field's type and tags.
//
//	Hello    version                  16
//	         token                    text
//	         level hash               64
//	         can load levels          1
//	         facts                    uint count, and for each a name and a value as text
//
//	Welcome  client ID                32
//	         snapshot number          uint
//	         server time              uint, ns
//	         snapshot interval        uint, ns
//	         packets allowed a second uint
//
// A Level resets all switches. A Switch turns one of the level's bodies on or off.
//
//	Level    name                     text
//	         hash                     64
//	         switches so far          16
//
//	Switch   body                     uint
//	         on                       1
//	         world time               uint, ns
//	         switches so far          16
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
// # Owning a character
//
// A Control gives the client a character, or takes its character away. The epoch counts Controls. Move and
// correction numbers start again in each epoch.
//
//	Control       epoch                           8
//	              network ID, or 0 for none       32
//	              unless the ID is 0
//	                  state                       state
//	                  events                      payloads
//	                  events sent to viewers      8, a count
//	                  the last of those events    payloads
//	              if the client has lost a character
//	                  its count of events         a uint for each type of event
//	                  its last events             payloads
//
// A Correction has the server's exact state after one of the client's moves. An Announcement lists the acknowledged
// effects that the client has yet to take up.
//
//	Correction    epoch                           8
//	              number                          16
//	              move                            20
//	              causes                          8
//	              state                           state
//	              events                          payloads
//	              responses                       payloads
//
//	Announcement  epoch                           8
//	              continues another's list        1
//	              effects                         payloads
//
// # Messages
//
// A Message is a uint type and then the game's value, field by field. A bool is 1 bit, a byte or a float is raw, any
// other integer is a uint or an int, a string is text, and a slice has a uint length.
//
// Reliable Messages are under flow control. Each costs 1, plus 1 for every 256 bytes, and a sender keeps a cost of at
// most 384 outstanding. Once the receiver has read a cost of 32, it sends a Receipt, which is that cost as a uint.
//
// # Report
//
// A Report acknowledges what the client has received, and carries its newest moves. Its length lets the server
// refuse a truncated packet without decoding the moves that the server already has.
//
//	packet length in bytes                11
//	has read any snapshot                 1
//	newest snapshot read                  16
//	if it and the five before are whole
//	else, for each of the six, newest first
//	    if it is whole
//	    else a bit for each part read     uint
//	if scenery is acknowledged
//	    newest chunk read                 16
//	    while one of the 31 before it is missing
//	        how far back                  5
//	moves, up to 255                      uint. Zero ends the packet
//	epoch                                 8
//	number of the newest move             20
//	last correction applied               uint
//	after the newest move
//	    teleports                         uint
//	    hash of the state                 32
//	    position                          3 ints, mm
//	the moves, newest first
//
// A move is these lanes:
//
//	duration in units, less 1             9
//	world-time skew in percent, plus 4    4
//	newest effect heard of                16
//	name of its set of characters         8
//	name of its view of the scenery       12
//	switches heard of                     16
//	the fields of each input
//
// Each move is coded against the previous move in the packet, and the first against a move with no input. It
// begins with 1 bit, which says that the same lanes change as changed in the previous move. Then, for each lane:
//
//	changed    1. Left out after that first bit, except for the duration
//	change     only if the lane has changed
//
// From the packet's third move on, a smooth input lane that also changed in the previous move is predicted, and
// an int error replaces its change. The predicted change is the previous change, times the previous move's
// duration, over the duration of the move before the previous, rounded towards zero.
//
// While a server waits out a stall, it ignores the moves of a report that would leave a gap. A
// client whose moves go unacknowledged sends them all again, in several reports if need be.
//
// # Snapshot
//
// A snapshot is up to 32 datagrams, called parts, each of which decodes alone. The client ignores a part of
// an older snapshot than the newest that it has read.
//
//	snapshot number                       16
//	server time                           24, units
//	if this is not the first part
//	    part number                       5
//	round trip                            uint, ms
//	if the client's moves are arriving
//	    epoch                             8
//	    newest move received              20
//	    the server is running idle moves  1
//	    lead of the character's time      int, ms
//	entries
//	marks
//
// Entries and marks use four more encodings. Each is a class and then an offset, whose width the class selects. A
// class's range begins where the previous class's ends. The class after the last width has a uint offset.
//
//	Encoding                Class bits  Widths                 Zigzagged
//	count                   2           0, 2, 4, 12
//	gap                     2           0, 2, 5
//	stamp                   2           0, 1, 6                yes
//	miss, of a 16-bit lane  3           5, 7, 8, 9, 9, 10, 12  yes
//	miss, of any other      3           2, 3, 4, 5, 5, 6, 8    yes
//
// # Entries
//
// Each entity that a client is sent has a numbered slot. An entry updates one slot, and entries are in slot
// order. An entry's head says how to read its body.
//
//	if it is the next slot, with the previous entry's head
//	else
//	    slots skipped       count
//	    if it has the previous entry's head
//	    else head           4
//	lateness                count, in sixteenths of an interval. Only for a new entity, and for rung 15
//	body
//
//	Head     Means
//	0 to 11  A delta, with a head from the ring of this datagram's last twelve heads 12
//	12       A delta. Three counts follow: the age in snapshots of the newer baseline, how much
//	         older the other baseline is or 0 for none, and the rung
//	13       A new entity
//	14       A removal
//	15       The end of the entries. Its body is 1 bit, which says that another part follows
//
// The rung gives the entity's send interval. Rungs 0 to 8 are 1, 2, 3, 4, 6, 8, 12, 16 and 24 snapshots. The
// client draws the entity with an extra delay, its lateness, of one snapshot less than that interval.
//
//	New      network ID                   uint
//	         audience                     2: public, the entity's owner, or the character's owner
//	         format
//	         row's time                   stamp, from the snapshot's time
//	         row                          against the format's defaults
//	         events                       unless the audience is the character's owner
//
//	Delta    if the format has grown      only in a game with replicated components
//	             format
//	         row's time                   stamp, from the expected time
//	         row                          against the baselines
//	         events                       only if the row's count of events has changed
//
//	Removal  if it has unacknowledged events
//	             count of all its events  8
//	             events
//
// A baseline of some age is the newest row that the client has from a snapshot at least that old. A row's time is in
// steps of 0.5 ms. The expected time is the newer baseline's time plus its age in intervals. It is the snapshot's
// time instead if that baseline was at rest, or if the audience is the character's owner.
//
// A format lists a row's lanes. Every row begins with two lanes that are zero at rest, for the public and for the
// owner, and a count of events. A character's space and proxy fields follow. Then each replicated component adds a
// lane that says whether the component is present, and the component's own lanes.
//
//	Format   kind plus 1                  index. 0 is an entity that is no character
//	         while it has had another replicated component
//	             type                     index
//
// A row has only the lanes of its audience. A smooth lane that differs between the two baselines is extrapolated at the
// same rate to the row's time, and only the error, called the miss, is sent.
//
//	Row      each extrapolated lane       miss
//	         while another lane has changed
//	             lanes skipped            gap
//	             a smooth lane            miss, from the newer baseline's value
//	             an opaque lane           a 1 and a uint if it is under 8,192, or else a 0 and its change
//	             a lane of 4 to 8 bits    a 1 if it has grown by one, or else a 0 and its change
//	             any other lane           change
//
// Two neighbouring lanes of one range are often equal, as a body's yaw and its view's are. If they are equal in both
// baselines, the second lane's miss begins with 1 bit, and a 1 means that they are still equal and nothing follows.
//
// Each event carries its age, so an event from a lost snapshot is still delivered at the right time.
//
//	Events   if there is exactly one
//	         else how many                count
//	         for each
//	             type                     index
//	             age                      count, in intervals before the row's time
//	             value                    fields, against zero
//
// A character's position is in steps of 2 mm, in a space: the world, or the moving platform (deck) that the row names.
// The space lane has 26 bits: 1 for a yaw that is relative to the deck, 1 for a character that has jumped or fallen
// from the deck, and the time in ms at which the space began. After such a jump the space keeps the velocity
// and spin that the deck had at that time, and follows only the deck's height.
//
// # Marks
//
// Marks name the characters that the client's moves collide with or sense, with what a move needs to extrapolate them. They
// come in runs after the last entry, and may take further parts.
//
//	while there is a run
//	    if it has a sphere in which every character is marked
//	        radius                            uint, 0.25 m
//	        centre                            3 ints, 0.25 m
//	    while there is a mark
//	        slots skipped                     count
//	        if any of the following is not zero
//	            velocity along X and Z        2 misses, 1/32 m/s, in the row's space
//	            if it has velocity along Y    miss
//	            if it is stopping             miss: the time until it stops, in 4 ms
//	            if it stands on a character   miss: that character's network ID
//	            if it is on scenery that the client's moves may lack, and so is given in world space
//	                position                  3 ints, 5 mm
//	                yaw                       16
//	                time after the row's      int, ms
//
// A snapshot's marks are a set, which a move can name once the client has every part. The name is 1 plus (the
// snapshot's number less 1) modulo 255. A set with no mark and no sphere has the name 0.
//
// # Scenery
//
// A Scenery datagram is called a chunk. It is padded to whole bytes, and a part of a snapshot may follow it in the
// same packet. The client ignores a chunk of an older snapshot than the newest chunk that it has read.
//
//	chunk number                      16
//	snapshot number                   16
//	age of the pieces                 uint, in snapshots
//	era                               uint. A new era removes all earlier pieces
//	while there is a record
//	    record
//	if there is an offer
//	    offer
//
// A record says what one slot holds. Its values are coded against the chunk's previous piece, with four more encodings:
//
//	maybe  a 0 for zero, or a 1 and an int
//	short  a 0 for zero, or a 1 and a float32
//	wide   a zigzagged number's length in 6 bits, and then all but its top bit. Length 63 means 64 raw bits
//	exact  a float64. A 0 if it equals the previous piece's. Or a 1, a wide difference in thousandths, and then
//	       a 0 if that is exact, or a 1 and a wide difference between the bits of the value and of its rounding
//
//	slots skipped                     int
//	if the slot has a piece
//	    network ID                    maybe: its difference, less the difference in slots
//	    if the form differs
//	        solid, water, one-way     1 each
//	        shape, mesh, material     3 maybes
//	        tag, flight               2 maybes
//	        size                      3 exacts
//	        data                      4 shorts
//	    start of the motion           maybe: a difference, in units
//	    position and yaw              4 exacts
//	    count of choices              maybe
//	    if it moves
//	        duration                  maybe, ns
//	        if it has the previous piece's velocity and spin
//	        else velocity and spin    4 shorts
//	    for a loose object only
//	        holder                    maybe
//	        grip, if it has a holder  3 exacts, against zero
//	    count of placings             maybe: a difference
//	    owned by this client          1
//	    if it has replicated components
//	        format
//	        row                       against the previous piece's if that has the same format and
//	                                  audience, or else against the defaults
//
// An offer promises that a client with certain chunks has every piece in a box, as of those chunks' snapshot less
// their age. That is a view, and the client's moves then name it. Before its first view they name 0. An offer also
// carries the server's verdicts on the character's edits to the world.
//
//	name of the view                  12
//	chunks needed, less 1             5, counting back from this chunk
//	if the box is everywhere
//	else, for each axis
//	    low edge and size             2 ints, 0.125 m
//	if there are verdicts
//	    character's network ID        uint
//	    newest edit judged            uint
//	    switches so far               16
//	    if any edit was refused
//	        reasons                   4 for each of the 16 places in the character's list. 0 is accepted
package wire
