package world

import (
	"time"

	"github.com/surefoot-go/surefoot/internal/netcode/snapshot/replica"
)

// A player sees others in the past, interpolated between earlier snapshots. To find
// those poses again, a move says which of the sets before its own the client had.

// Held has bit n set if the client has the set n+1 snapshots before a move's own.
type Held uint16

// recallDepth is how many sets before a move's own both ends are sure to have kept.
func recallDepth(depth int) int { return min(int((&History{Depth: depth}).maxBehind()), 16) }

// RecallFor returns how far back those sets reach, for snapshots that are so far apart.
func RecallFor(interval time.Duration) time.Duration {
	return time.Duration(recallDepth(replica.DepthFor(interval))) * interval
}

// Held returns which sets a client has before its newest.
func (h *History) Held() (held Held) {
	for n := range recallDepth(h.Depth) {
		if h.numbered(h.newest-1-int64(n)) != &noSet {
			held |= 1 << n
		}
	}
	return held
}

// AppendHeld appends the held sets before a set, oldest first.
func (h *History) AppendHeld(sets []*Set, set *Set, held Held) []*Set {
	for n := recallDepth(h.Depth) - 1; n >= 0; n-- {
		if held>>n&1 != 0 {
			sets = append(sets, h.numbered(set.Number-1-int64(n)))
		}
	}
	return sets
}
