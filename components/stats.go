package components

import "time"

// Stats describes one connection, from either end. Counts run from its start.
// It is not a component: systems.Client.Stats and systems.Server.Clients return it.
type Stats struct {
	Client ClientID
	Addr   string
	// RTT is the server's measure of the round trip. It includes the wait for
	// the client's next packet and the server's next tick.
	RTT time.Duration
	// The byte counts are of the data passed to and from the transport, without its headers.
	PacketsIn, PacketsOut, BytesIn, BytesOut uint64
	// Malformed counts packets that were dropped as broken or oversized, and OverRate counts packets that
	// the server dropped as too many.
	Malformed, OverRate uint64
	// Moves counts the owner's moves: on a client the moves sent, and on the server the moves run.
	Moves uint64
	// SkippedMoves counts the moves that were lost or beyond the time balance. IdleMoves counts the moves
	// that the server made up. A client counts neither.
	SkippedMoves, IdleMoves uint64
	// Corrections counts the corrections that the server began or, on a client, the rewinds.
	Corrections uint64
	// ProxyUpdates counts the entities in all snapshots that the server sent.
	ProxyUpdates uint64
	// ProxyDelay is how far a client shows proxies behind its newest snapshot.
	ProxyDelay time.Duration
	// Effects counts the effects that the server has applied to the client's characters.
	Effects uint64
	// DeferredUpdates counts the entities that the server's snapshots left out so as to fit their budget:
	// far entities then take turns, and are drawn later but smoothly. StarvedUpdates counts the entities
	// that missed their turn, which a player may see.
	DeferredUpdates, StarvedUpdates uint64
	// Bandwidth is the bytes a second that the server allows the client's snapshots
	// now. It is under Limits.Bandwidth while the link cannot carry that.
	Bandwidth int
}
