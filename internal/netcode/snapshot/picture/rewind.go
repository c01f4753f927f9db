package picture

import (
	"time"

	"github.com/surefoot-go/surefoot/internal/netcode/snapshot/replica"
	"github.com/surefoot-go/surefoot/internal/sim/world"
	"github.com/surefoot-go/surefoot/internal/state/catalog"
)

// Rewind is what one viewer drew, as the server works it out.
type Rewind struct {
	Catalog              *catalog.Catalog
	World                *world.World
	ProxyTime, WorldTime time.Duration
}

// OnTime returns a character that is drawn at the proxy time, from its source or
// the one before that, which may be nil. It reports false if it was no character then.
func (r Rewind) OnTime(source, earlier *replica.Source) (Seen, bool) {
	span, ok := source.At(r.ProxyTime)
	if !ok && earlier != nil {
		source = earlier
		span, ok = source.At(r.ProxyTime)
	}
	if !ok {
		return Seen{}, false
	}
	return r.see(source.Format(), source, span), true
}

// Late is OnTime for a character that takes turns, given the viewer's samples of
// it. It also returns the time of what was drawn.
func (r Rewind) Late(source, earlier *replica.Source, drawn *replica.Replica) (seen Seen, shown time.Duration, ok bool) {
	r.ProxyTime = drawn.TimeAt(r.ProxyTime)
	if _, existed := source.At(r.ProxyTime); !existed {
		seen, ok = r.OnTime(source, earlier)
		return seen, r.ProxyTime, ok
	}
	span, _ := drawn.At(r.ProxyTime)
	shown = r.ProxyTime
	// Uncut holds a span with a teleport in it at one of its ends.
	if teleports := r.Catalog.KindFor(source.Format()).Rows.Teleports.At; span.From[teleports] != span.To[teleports] {
		shown = span.Start
		if span.Switched() {
			shown += span.Length
		}
	}
	return r.see(source.Format(), drawn, span), shown, true
}

func (r Rewind) see(format *replica.Format, history History, span replica.Span) Seen {
	view := View{Format: &r.Catalog.KindFor(format).Rows, World: r.World, History: history, Span: span, ProxyTime: r.ProxyTime, WorldTime: r.WorldTime}
	return view.See()
}
