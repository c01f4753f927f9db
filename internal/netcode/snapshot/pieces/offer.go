package pieces

import (
	"math"
	"time"

	"github.com/surefoot-go/surefoot/internal/netcode/wire"
	"github.com/surefoot-go/surefoot/internal/sim/geom"
	"github.com/surefoot-go/surefoot/internal/sim/world"
)

// offers is the state of the views that one client is offered.
type offers struct {
	views *world.Views
	// due says that the last view is not all that the client could have.
	due bool
	// unconfirmed are the last chunks of recent offers of that view, until the client is known to have one.
	unconfirmed []neededChunks
	// outdatedAt is when something first changed within the last view, if outdated.
	outdated   bool
	outdatedAt time.Duration
	// saturated says that the link has not kept up with the changes within reach.
	saturated bool
	// void says that the last view is of pieces that have all gone.
	void bool
	// verdicts go with the snapshot that the client is being sent.
	verdicts wire.Verdicts
}

func (o *offers) noteVerdicts(v wire.Verdicts) {
	o.due = o.due || v != o.verdicts && v.Character != 0
	o.verdicts = v
}

// neededChunks are so many chunks, up to one.
type neededChunks struct {
	last  int64
	count int
}

// noteNews says that a piece has come, gone or changed within a box.
func (s *Sender) noteNews(around *geom.Box) {
	o := &s.offers
	if o.due = true; o.outdated {
		return
	}
	if last := o.views.Newest(); last.Name != 0 && around.Meets(&last.Known) {
		o.outdated, o.outdatedAt = true, s.source.now
	}
}

func (s *Sender) offerIsDue() bool {
	o := &s.offers
	return o.due || len(o.unconfirmed) > 0 || o.views.Newest().Snapshot < min(s.focus.Awaited, s.source.snapshot)
}

// offer returns the view that the client has once it has the first so many of this snapshot's chunks.
// Its Needs is zero if the client is better off with the last.
func (s *Sender) offer(needs int, putOff float64, now time.Duration) (offer wire.Offer) {
	o, f := &s.offers, &s.focus
	if !s.offerIsDue() {
		return offer
	}
	limit, behind := min(s.firstQueued(), putOff), false
	for i := range s.owed.all {
		if d := &s.owed.all[i]; !d.putOff && (d.waitsSince != s.source.snapshot || int(d.chunk) >= needs) {
			own := s.limitOf(d)
			limit = min(limit, own)
			behind = behind || own < f.Reach && d.had != nil
		}
	}
	known := s.region.whole
	if !math.IsInf(limit, 1) {
		cube := geom.Cube(f.Centre, limit-geom.Slack)
		known = known.Overlap(&cube)
	}
	offer = wire.Offer{Name: o.views.Newest().NextName(), Needs: needs, Everywhere: known == geom.Everywhere(), Verdicts: o.verdicts}
	offer.SetBox(known.Lo.Vec3(), known.Hi.Vec3())
	view, last := viewOf(&offer, s.round.asOf), o.views.Newest()
	view.Repeats = !o.due && view.Known == last.Known && view.Verdicts == last.Verdicts && last.Snapshot >= f.Awaited
	if s.withholds(view.Room(f.Centre), now) {
		s.round.goOnWith(behind || o.outdated, false, now)
		return wire.Offer{}
	}
	s.round.goOnWith(behind, true, now)

	if o.due || len(o.unconfirmed) == maxUnsettled {
		o.unconfirmed = o.unconfirmed[:0]
	}
	sentAfter := 0
	for sent := s.chunks.sent; sentAfter < len(sent) && sent[len(sent)-1-sentAfter].snapshot == s.source.snapshot; {
		sentAfter++
	}
	o.unconfirmed = append(o.unconfirmed, neededChunks{s.chunks.last - int64(sentAfter-needs), needs})
	o.due = !math.IsInf(limit, 1)
	o.outdated, o.void = false, false
	o.views.Add(view, now)
	return offer
}

// withholds reports whether a view with so much room round the client is worse than its last.
func (s *Sender) withholds(room float64, now time.Duration) bool {
	o, f := &s.offers, &s.focus
	last, enough := o.views.Newest(), f.Reach
	if room >= f.Reach {
		o.saturated = false
	} else if o.saturated {
		enough = f.Stride
	}
	if room >= min(enough, last.Room(f.Centre)) || last.Snapshot < f.Awaited || o.void {
		return false
	}
	if o.outdated && now-o.outdatedAt >= longestRound {
		o.saturated = true
		return false
	}
	return true
}

func (o *offers) acknowledge(newest int64, ack wire.ChunkAck) {
	for _, needed := range o.unconfirmed {
		if ack.HasRun(newest-needed.last, needed.count) {
			o.unconfirmed = o.unconfirmed[:0]
			return
		}
	}
}

func viewOf(offer *wire.Offer, snapshot int64) world.View {
	view := world.View{Name: offer.Name, Snapshot: snapshot, Known: geom.Everywhere(), Verdicts: offer.Verdicts}
	if !offer.Everywhere {
		lo, hi := offer.Box()
		view.Known = geom.Box{Lo: geom.From(lo), Hi: geom.From(hi)}
	}
	return view
}
