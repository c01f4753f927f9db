// Package record writes a match to a file as the server saw it, and plays it
// back bit for bit. It knows nothing of movement.
//
// A [Recorder] wraps the server's listener. For each tick it keeps the frame's
// time, all that the connections gave the server, and a digest of all that the
// server sent. A [Player] is a listener that gives the same to a fresh server,
// and checks that it sends the same. That takes the same build of the game, set
// up as before: keep its settings and seed in [Config.Header], and whatever
// reaches it from outside the network in [Recorder.Note] or [Recorder.Ask].
//
// A [Reader] gives a recording's ticks, packets and notes without running them,
// whichever release made it.
//
// # Encryption
//
// The ticks hold clients' join tokens, addresses and messages, so they are encrypted, and
// a file can be passed on without giving those away. Only the release's name and
// [Config.Header] are in the clear. To let somebody replay a recording, give them its key.
//
// The default key is the file surefoot/recording.key in [os.UserConfigDir]. The first
// recording creates it, and [NewPlayer] and [NewReader] find it. Back it up: without its key
// a recording cannot be read. Where that folder cannot be written, the key goes beside the
// recording, under the recording's name plus ".key". A server whose home folder does not
// last, or a fleet with one key, sets [Config.Key] and passes the same key to NewPlayer.
//
// # Recording
//
//	file, err := os.OpenFile("match.rec", os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
//	defer file.Close()
//	recorder, err := record.NewRecorder(listener, file, record.Config{Header: settings, Logger: logger})
//	defer recorder.Close()
//	app, err := ecs.New(&systems.Server{Listener: recorder})
//
//	for dt := range frames {
//	    err = recorder.Tick(dt, app.Update)
//	}
//
// A recording starts before the server's first tick; it cannot begin in the middle of a match.
// Close closes the listener, and waits up to 5 s for the disk. "Finish(ctx)" ends the recording
// alone, and the match goes on. Check the error of either. With the "defer" above, a tick that
// panics is in the file, and its replay panics in the same place.
//
//	The recorder takes                                                                From
//	Each tick's time                                                                  Tick
//	Connections with their addresses, packets, closes, failed sends                   The listener
//	A digest of what each connection was sent in each tick, and of why it was closed  The server
//	The game's version, settings and seed                                             Config.Header
//	What comes from outside the network: a host's input, an operator's command        Note
//	What a tick asks outside, such as a clock                                         Ask
//	A digest of the game's own state, if it wants one                                 State
//
// What happens between two ticks belongs to the later one. What follows the last tick is left out.
//
// # Replaying
//
//	player, err := record.NewPlayer(file)
//	app, err := build(player.Header(), &systems.Server{Listener: player})
//
//	err = player.Play(func(dt time.Duration) error {
//	    for _, note := range player.Notes() {
//	        obey(note)
//	    }
//	    return app.Update(dt)
//	})
//
// Play returns nil only if the recording was whole and every tick matched. Tick plays one tick, and
// returns io.EOF at the end. For the example game, "arena replay FILE" does all this.
//
// # What a replay needs
//
//   - The same build of the game, with the same version of Surefoot, plugins, tuning, level,
//     server settings and seed. Workers may differ.
//   - A server that depends on nothing else: no clock, unseeded randomness, map order or other goroutine, unless
//     its result goes through Note or Ask. Package keeper does so for its tickets and its store.
//   - The same calls to State, at the same points.
//   - On another kind of processor, game code that package exact keeps to the same bits.
//
// A file names the release of Surefoot that made it. Put the game's own version in the header, and
// check it before playing: a server with another protocol or other tuning refuses the first
// recorded hello, which is a mismatch on that connection.
//
// # Errors
//
// A wrong state shows only when it changes what a client is sent, which may be much later. A State
// digest finds the tick in which it began. What was sent is kept as a 32-bit checksum, so a
// mismatch cannot show the original bytes, and one differing tick in 2³² passes. Checksums find
// accidents: they do not prove that nobody edited a file.
//
// # A slow or failing disk
//
// A tick only appends to memory, and allocates nothing in a steady state. Another goroutine
// compresses and writes a block for each FlushEvery of match time (default 1 s), or 256 KiB if
// that comes first. A killed process loses about that much. The file is not synced, so a power cut
// can lose more.
//
// If a write fails, MaxBuffered (default 32 MiB) is reached, or a limit below is passed, the
// recording stops for good and the match goes on. Err says why, Config.Logger hears of it once,
// and the file plays up to that point.
//
// # Limits
//
//	                            Limit
//	Header; one note or answer  1 MiB
//	One tick                    16 MiB, and 524,288 entries
//	An address                  255 bytes
//	A connection's error        64 KiB
//	The file                    None. To cap it, pass a writer that fails at the cap, or call Finish
//
// The player holds one block at a time, and takes anything past these limits for damage. Packets
// are recorded before the server judges them, so a client can grow the file at up to
// Limits.PacketRate, and many together can stop the recording.
//
// # Size and speed
//
// For 32 clients that turn without pause at 125 frames a second, over links with 150 ms round trip
// and 10% loss:
//
//	Received, for each client  3.5 kB/s
//	File, for each client      2.6 kB/s, or 9.4 MB an hour
//	Replay of 30 s             0.4 s
//
// From "go test ./net/record -run '^$' -bench Replay", on two shared cores of an AMD EPYC.
//
// # File format, version 3
//
// Fixed-size numbers are little-endian. Varints are those of Go's "encoding/binary". Checksums are
// CRC-32C.
//
// The file starts with the 13 bytes "\x89Surefoot\r\n\x1a\n" and a 2-byte version. Blocks follow:
//
//	Bytes  Field
//	1      Kind: 1 header, 2 ticks, 3 end, 4 release, 5 seal
//	4      The body's length
//	4      Checksum of all bodies so far, this one included
//	4      Checksum of the 9 bytes before
//	       Body: a raw DEFLATE stream of its own, which unpacks to at most 16.25 MiB
//
// The first block is the release's name, such as "v0.3.0". Next are the game's header, and the
// seal: a salt of 32 bytes and a check of 16. HKDF-SHA256 of the key, with that salt and the info
// "surefoot recording", gives 32 bytes of cipher key and then the check. The last block is the end:
// empty, or the text of why the recorder stopped early.
//
// Version 2 has no seal, and is not encrypted. Version 1, which only v0.1.0 wrote, also lacks the
// release's name and entries of kind 10.
//
// The blocks between seal and end hold whole ticks. Their bodies are deflated and then encrypted
// with AES-256-GCM, whose 12-byte nonce is the count of earlier blocks of ticks. A tick is a run of
// entries that closes with an entry of kind 1:
//
//   - Kind: 1 byte.
//
//   - Connection: Signed varint, added to that of the entry before; a tick starts from 0.
//     Connections count from 1 in the order of Accept.
//
//   - Quiet calls: Varint: how many calls of the same method gave nothing before this one, since
//     the tick's start or that method's last entry on this connection. Both send methods count as
//     one.
//
//   - Data: Varint length, then the bytes.
//
// The kinds, of which 5 to 9 have a connection:
//
//   - 1, the end of a tick: its time in nanoseconds, 8 bytes.
//   - 2, a note, and 10, an answer to Ask: their bytes.
//   - 3, state: 8 bytes. From s = 0, each call makes s = (s+1)*0x9e3779b97f4a7c15 + digest.
//   - 4, Accept: the address.
//   - 5 and 6, a datagram and a message from Receive: the packet.
//   - 7 and 8, the first error from Err and a failed send: a byte, and then for 0 any error's
//     text, for 1 the reason for a local close, for 2 the peer's reason, and for 3 the size and
//     limit of a packet too large, 4 bytes each.
//   - 9, what was sent: a checksum over each send and close of the tick. Each is a byte (5, 6,
//     or 7 for a close), a 4-byte length, and the data or reason.
package record
