package wire

// Cause is a set of reasons for a correction. The bits are those of systems.Causes,
// which documents them. A correction carries the low causeBits.
type Cause uint32

const causeBits = 8

// The causes.
const (
	CauseEffect Cause = 1 << iota
	CauseTeleport
	CauseClaim
	CauseServerWrite
	CauseOwnerWrite
	CauseTiming
	CauseCheck
	CauseWorld
)
