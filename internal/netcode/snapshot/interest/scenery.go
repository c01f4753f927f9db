package interest

import (
	"time"

	arche "github.com/mlange-42/arche/ecs"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/internal/netcode/link"
	"github.com/surefoot-go/surefoot/internal/netcode/snapshot/pieces"
	"github.com/surefoot-go/surefoot/internal/netcode/snapshot/replica"
	"github.com/surefoot-go/surefoot/internal/netcode/wire"
	"github.com/surefoot-go/surefoot/internal/sim/geom"
	"github.com/surefoot-go/surefoot/internal/sim/mover"
	"github.com/surefoot-go/surefoot/internal/sim/world"
	"github.com/surefoot-go/surefoot/net"
)

const (
	// longestGap is how long, beyond a round trip and a snapshot, a character may go on before its owner hears more.
	longestGap = 1200 * time.Millisecond
	// headStart is how far, in metres, a character at rest can get in that time.
	headStart = 8
)

// followScenery tells a viewer's sender of pieces where the viewer is, and what it needs.
func (r *Review) followScenery(own *replica.Source, roundTrip time.Duration) {
	v, roster := r.viewer, r.Roster
	f := pieces.Focus{Centre: geom.From(v.sent.Viewpoint), Sight: v.reach, Decks: r.decksInSight()}
	if own != nil && !roster.Listings[own.Index].Entity.IsZero() {
		e := roster.Listings[own.Index].Entity
		state, clock := roster.Store.Movement(e), roster.Store.Clock(e)
		f.Character = components.NetID(own.ID())
		if place := roster.World.OnDeck(state, clock).Position; world.CheckPlace(place, 0) == nil && mover.Finite(state.Velocity) {
			deck := roster.World.Level.Pose(int(state.Deck)-1, clock.World).VelocityAt(place)
			travel := float64((exact.Len(state.Velocity) + exact.Len(deck)) * (min(roundTrip, world.MaxStale) + roster.Cadence.Interval + longestGap).Seconds())
			f.Centre = geom.From(place)
			f.Stride = state.Capsule.Height + float64(roster.Store.Books(e).Arrival.Reach) + travel + 1
			f.Reach = f.Stride + headStart + roster.World.Scenery.Reach
		}
		if awaited := roster.Store.Books(e).Arrival.Snapshot; awaited != 0 {
			f.Awaited = wire.Unwrap(int64(awaited), 32, roster.Cadence.Number)
		}
	}
	if r.Rules.Priority != nil {
		if r.shows == nil {
			r.shows = func(piece arche.Entity) bool { return r.Rules.Priority(r.viewer.client, piece) > 0 }
		}
		f.Shows, f.Reconsider = r.shows, (roster.Cadence.Number+int64(v.client))%reviewEvery == 0
	}
	v.pieces.Follow(&f, &r.Pieces)
}

// decksInSight returns the pieces that the viewer needs in order to draw its characters.
func (r *Review) decksInSight() []uint16 {
	r.decks = r.decks[:0]
	if r.Roster.hasRiders {
		r.decks = r.viewer.sent.AppendShown(r.decks, r.Roster.decks)
	}
	return r.decks
}

// writeWithScenery shares a snapshot's room between scenery and entities. Each can count on half.
func (v *Viewer) writeWithScenery(e *replica.Encoder, w *pieces.Writer, head *wire.Snapshot, room replica.Room, to *link.Link, now time.Duration) replica.Outcome {
	chunks, bytes := v.pieces.Write(w, max(room.Now/2, room.Now-v.entityBytes), now), 0
	v.joiner = joiner{to: to}
	for i, chunk := range chunks {
		bytes += len(chunk)
		if i < len(chunks)-1 {
			to.Send(chunk)
		} else {
			v.joiner.chunk = chunk
		}
	}
	room.Now -= bytes
	room.Usual -= min(bytes, room.Usual/2)
	out := v.sent.Write(e, head, room, v.marks, &v.joiner)
	v.entityBytes = out.Bytes
	out.Bytes += bytes
	out.Datagrams += max(len(chunks)-1, 0)
	if v.joiner.chunk != nil {
		to.Send(v.joiner.chunk)
		out.Datagrams++
	}
	return out
}

// joiner puts a chunk of scenery in front of the first datagram whose packet has room for it.
type joiner struct {
	to *link.Link
	// chunk is nil once it has been sent.
	chunk []byte
}

// Send implements replica.Sender.
func (j *joiner) Send(datagram []byte) {
	if j.chunk != nil && len(j.chunk)+len(datagram) <= net.MaxDatagram {
		datagram, j.chunk = append(j.chunk, datagram...), nil
	}
	j.to.Send(datagram)
}
