package interest

import (
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/internal/netcode/link"
	"github.com/surefoot-go/surefoot/internal/netcode/snapshot/pieces"
	"github.com/surefoot-go/surefoot/internal/netcode/snapshot/replica"
	"github.com/surefoot-go/surefoot/internal/netcode/wire"
	"github.com/surefoot-go/surefoot/internal/sim/world"
	"github.com/surefoot-go/surefoot/internal/sys/prefetch"
)

// When acknowledgements are lagBeyond later than the round trip explains,
// snapshots shrink to lagBytes, which a congested link still lets through.
const (
	lagBeyond = 250 * time.Millisecond
	lagBytes  = 300
)

// Viewer is one client, as far as snapshots go.
type Viewer struct {
	client components.ClientID
	roster *Roster
	// place says which shift it is in, as a share of 256.
	place uint8
	// reach is how far its interest went when last chosen, and stale asks for a new choice.
	reach float64
	stale bool
	// seesAll says that the last choice left nothing out, and that no rule could have.
	seesAll bool
	// changedIn is the snapshot after which its character last changed.
	changedIn int64
	// waited is how long after it was taken the last snapshot was sent.
	waited time.Duration

	// The client hears its own character's events as the owner. These keep it from
	// hearing them again as a viewer, and are cleared at each review.
	given    []*replica.Source
	released *replica.Source
	// releasedAfter is how many events the released character had had.
	releasedAfter uint8

	// marks are the characters that its own character can collide with or sense in the next snapshot.
	marks []replica.Mark
	// Sets are what the last snapshots have marked.
	Sets world.History
	// Views are the scenery that it has been offered, by pieces, which is nil unless the app has any.
	Views  world.Views
	pieces *pieces.Sender
	joiner joiner
	// chunkAck is the last that the sender was given. Most reports repeat it.
	chunkAck wire.ChunkAck
	// entityBytes is what the entities of the last snapshot took.
	entityBytes int

	bandwidth bandwidth
	sent      replica.Viewer
}

// Start readies the viewer for the snapshots after the last.
func (v *Viewer) Start(client components.ClientID, viewpoint mgl64.Vec3, rules *Rules, roster *Roster) {
	*v = Viewer{client: client, roster: roster, place: uint8(client * spread), stale: true}
	v.bandwidth.rate = float64(roster.Budget)
	v.Sets = world.History{Size: roster.World.Everyone.Size, Depth: roster.Table.Depth()}
	if roster.Pieces != nil {
		v.pieces = pieces.NewSender(roster.Pieces, client, &v.Views)
	}
	v.sent.Viewpoint = viewpoint
	v.sent.Start(&roster.Table, roster.Cadence.Number, rules.Nearest*3/2) // some wait to be forgotten as others come
}

// SetViewpoint says where it watches from. It follows the client's character, if there is one.
func (v *Viewer) SetViewpoint(position mgl64.Vec3) { v.sent.Viewpoint = position }

// Refresh has the next snapshot choose the viewer's entities afresh.
func (v *Viewer) Refresh() {
	v.stale = true
	v.changedIn = v.roster.Cadence.Number
}

// NoteGiven says that the client has been told that it owns a character.
func (v *Viewer) NoteGiven(character *replica.Source) {
	v.given = append(v.given, character)
	v.Refresh()
}

// NoteReleased says that such a character has been taken from it.
func (v *Viewer) NoteReleased(character *replica.Source) {
	v.released = character
	v.releasedAfter = character.EventCount()
}

// Acknowledge notes what a report says that the client has read. If that
// includes a new and recent snapshot, it returns when the snapshot was sent.
func (v *Viewer) Acknowledge(report *wire.Report, now time.Duration) (sent Moment, isNews bool) {
	cadence := &v.roster.Cadence
	snapshot, before := wire.Unwrap(report.Acked, wire.SnapshotBits, cadence.Number), v.sent.Acked()
	news := v.sent.Acknowledge(snapshot, &report.Ack)
	var roundTrip time.Duration
	if v.sent.Acked() > before {
		sent, isNews = cadence.TakenAt(snapshot)
	}
	if isNews {
		sent.Server = min(sent.Server+v.waited, now)
		roundTrip = max(now-sent.Server, 1)
	}
	if v.pieces != nil && report.HasChunks && report.Chunks != v.chunkAck {
		v.chunkAck = report.Chunks
		news.Add(v.pieces.Acknowledge(report.Chunks))
	}
	if isNews {
		v.bandwidth.excuseOutage(now, cadence.Interval)
	}
	v.bandwidth.hear(news, roundTrip, now)
	return sent, isNews
}

// Answered reports whether the client has acknowledged any snapshot.
func (v *Viewer) Answered() bool { return v.sent.Answered() }

// Send sends the client its part of the last snapshot, and counts it in the link's statistics.
func (v *Viewer) Send(e *replica.Encoder, w *pieces.Writer, head *wire.Snapshot, to *link.Link, now time.Duration) {
	cadence, budget := &v.roster.Cadence, v.roster.Budget
	v.waited = now - cadence.Taken()
	v.bandwidth.judgeIfDue(now, budget, cadence.Interval)
	room := v.bandwidth.room(cadence.Interval)
	unanswered := time.Duration(cadence.Number-v.sent.Acked()-1) * cadence.Interval
	if unanswered > min(to.Stats.RTT, 2*lagBeyond)+lagBeyond {
		room.Now = min(room.Now, lagBytes)
		room.Single = lagBytes
	}
	head.Number = cadence.Number
	head.Time = int64(cadence.Taken() / wire.Unit)
	head.RTT = to.Stats.RTT
	var out replica.Outcome
	if v.pieces == nil {
		out = v.sent.Write(e, head, room, v.marks, to)
	} else {
		out = v.writeWithScenery(e, w, head, room, to, now)
	}
	v.keepSet(now)
	v.bandwidth.spend(&out)
	to.Stats.ProxyUpdates += uint64(out.Updates)
	to.Stats.DeferredUpdates += uint64(out.Deferred)
	to.Stats.StarvedUpdates += uint64(out.Starved)
	to.Stats.Bandwidth = int(v.bandwidth.rate)
}

// MayDrawLate is replica.Viewer.MayDrawLate.
func (v *Viewer) MayDrawLate() bool { return v.sent.MayDrawLate() }

// Drawn is replica.Viewer.Drawn.
func (v *Viewer) Drawn(source *replica.Source, into *replica.Replica) bool {
	return v.sent.Drawn(source, into)
}

// Prefetch loads a viewer that will be written soon into the CPU cache. before is how many others will be written
// first, and each call follows pointers that the call before has loaded.
func (v *Viewer) Prefetch(e *replica.Encoder, before int) {
	switch before {
	case 2:
		prefetch.Value(v)
	case 1:
		prefetch.Value(v.pieces)
	case 0:
		e.Expect(&v.sent)
		prefetch.Slice(v.marks[:min(cap(v.marks), 8)])
	}
}

// PrefetchScenery loads the next viewer's state of scenery into the CPU cache. Call it a while after Prefetch.
func (v *Viewer) PrefetchScenery() {
	if v.pieces != nil {
		v.pieces.PrefetchLists()
		prefetch.Value(v.Views.Newest())
	}
}

// PrefetchAcknowledge loads what Acknowledge reads of every report into the CPU cache.
func (v *Viewer) PrefetchAcknowledge() {
	prefetch.Value(&v.roster)
	prefetch.Value(&v.chunkAck)
	prefetch.Value(&v.bandwidth)
	v.sent.PrefetchLedger()
}
