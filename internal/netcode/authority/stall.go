package authority

import (
	"time"

	"github.com/surefoot-go/surefoot/internal/sim/world"
)

// staleSlack is how much longer than the round trip an update may take to show in an owner's
// moves. It covers loss and a slow frame.
const staleSlack = 400 * time.Millisecond

// staleAfter returns how long ago an update may have been sent and still be unknown to the move
// that is about to run. It is the one rule for all that a move names: characters, scenery and switches.
func (o *Owner) staleAfter() time.Duration {
	return min(o.Seat.Link.Stats.RTT+staleSlack, world.MaxStale)
}
