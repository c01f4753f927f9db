package wire

import "strings"

// Cause is a set of reasons for a correction. systems.Causes documents the bits.
// A correction carries the low causeBits.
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

// CauseNames describes a set of causes.
func CauseNames(causes uint32) string {
	if causes == 0 {
		return "desync"
	}
	var names []string
	for bit, name := range []string{"effect", "teleport", "claim", "server write", "owner write", "timing", "check", "world"} {
		if causes>>bit&1 != 0 {
			names = append(names, name)
		}
	}
	return strings.Join(names, "+")
}
