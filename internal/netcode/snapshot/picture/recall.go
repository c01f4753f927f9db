package picture

import (
	"time"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/internal/netcode/snapshot/replica"
	"github.com/surefoot-go/surefoot/internal/sim/world"
	"github.com/surefoot-go/surefoot/internal/state/catalog"
)

// MaxExtrapolation is how long a viewer carries a character on after its snapshots run out.
const MaxExtrapolation = 100 * time.Millisecond

// Recall interpolates a character as a move's owner drew it. It reads only the sets
// that the move names, so owner and server get the same bits.
type Recall struct {
	// World needs only its Level and Still.
	World world.World
	// Sets are oldest first, and end with the move's own.
	Sets                 []*world.Set
	ProxyTime, WorldTime time.Duration

	samples replica.Replica
	view    View
}

// See returns the interpolated pose of a character in the move's set. It reports
// false if the move's level lacks the character's deck.
func (r *Recall) See(f *catalog.RowFormat, c *world.Character) (Seen, bool) {
	interval := r.Sets[len(r.Sets)-1].Interval
	r.samples.Borrow(interval)
	oldest := c
	for _, set := range r.Sets {
		if earlier := set.Find(c.ID); earlier != nil && earlier.Kind == c.Kind {
			if len(r.samples.Samples) == 0 {
				oldest = earlier
			}
			r.samples.Lend(components.ProxySample{Snapshot: set.Number, Time: earlier.Stamp, Values: earlier.Row})
		}
	}
	// A client gains no more than this by claiming a long delay.
	t := max(r.ProxyTime, c.Stamp-world.RecallFor(interval))
	span, overdue := r.samples.At(t)
	r.view = View{Format: f, World: &r.World, History: &r.samples, Span: span, ProxyTime: t, WorldTime: r.WorldTime, Overdue: overdue}
	seen := r.view.See()
	seen.Position = exact.AddScaled(seen.Position, seen.Velocity, min(overdue, MaxExtrapolation).Seconds())
	if t < oldest.Stamp {
		// The character joined the sets only lately, so it is extrapolated backwards.
		seen.Velocity = oldest.CourseTo(r.World.Level, r.WorldTime).Velocity.Vec3()
		seen.Position = exact.AddScaled(seen.Position, seen.Velocity, (t - oldest.Stamp).Seconds())
	}
	return seen, !r.view.LacksDeck()
}
