package world

import (
	"slices"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/internal/netcode/wire"
	"github.com/surefoot-go/surefoot/internal/sim/geom"
	"github.com/surefoot-go/surefoot/internal/sys/prefetch"
)

// View is the scenery that a move collides with: every piece that touches a box, as one snapshot
// had it. The server offers a view only once its client has all of those pieces. Each move names
// a view, so the server's replay is the owner's run.
type View struct {
	// Name is zero for the view of a client that has been offered none.
	Name     uint16
	Snapshot int64
	Known    geom.Box
	// Verdicts are those on the edits of the client's character, as of the snapshot.
	Verdicts wire.Verdicts
	// Repeats says that the server has offered the view only in case the one before it was lost. A client needs just one of them.
	Repeats bool
	// at is the world time at which this end got the view.
	at time.Duration
}

// LiveView is the name by which the server's own moves collide with the scenery as it is.
const LiveView = 1<<wire.ViewBits - 1

// Knows reports whether the view has every piece in a box.
func (v *View) Knows(b *geom.Box) bool { return v.Name != 0 && v.Known.Contains(b) }

// Room returns how far the view reaches from a point, along the axis on which that is least.
func (v *View) Room(p geom.Vec) float64 {
	if v.Name == 0 {
		return 0
	}
	return max(0, -v.Known.Clearance(p))
}

// NextName returns the name of the view that follows.
func (v *View) NextName() uint16 { return v.Name%(LiveView-1) + 1 }

// noView is never written.
var noView View

// Views are one client's recent views, at either end.
type Views struct {
	// offered are oldest first, and started says that a move has had one, so that no later move may go without.
	offered []View
	started bool
	// lastUse is what the owner's last move named, and uses are what its recent moves have, oldest first. Only the server keeps them.
	lastUse  viewChoice
	uses     []viewUse
	vicinity vicinity
	edits    editLog
}

// viewChoice is the name of a view, and a count of switches.
type viewChoice struct{ name, flips uint16 }

// viewUse is a run of moves with one view and one count of switches, from a world time on.
type viewUse struct {
	viewChoice
	snapshot int64
	since    time.Duration
	// level is the level with that view as its additions, once a shot has needed it.
	level *collision.Level
	added *viewed
}

// Add adds the newest view, at the server's time.
func (h *Views) Add(view View, now time.Duration) {
	old := 0
	for old+1 < len(h.offered) && now-h.offered[old+1].at > remembered {
		old++
	}
	view.at = now
	h.offered = append(slices.Delete(h.offered, 0, old), view)
}

// Newest returns the last view.
func (h *Views) Newest() *View {
	if len(h.offered) == 0 {
		return &noView
	}
	return &h.offered[len(h.offered)-1]
}

// Oldest returns the oldest view that a move may still name.
func (h *Views) Oldest() *View {
	if len(h.offered) == 0 {
		return &noView
	}
	return &h.offered[0]
}

// Named returns the view with a name, or one that knows nothing.
func (h *Views) Named(name uint16) *View {
	if i := h.find(name); i >= 0 {
		return &h.offered[i]
	}
	return &noView
}

func (h *Views) find(name uint16) int {
	i := len(h.offered) - 1
	for i >= 0 && h.offered[i].Name != name {
		i--
	}
	return i
}

// Allow returns the view that the server lets a move have. That is the view which its owner
// asks for, unless that goes back, or a later view with news was offered before heardBy.
func (h *Views) Allow(name uint16, heardBy time.Duration) *View {
	first := h.find(name)
	if first < 0 && !h.started && (len(h.offered) == 0 || h.offered[0].at >= heardBy) {
		return &noView
	}
	first = max(first, 0)
	for next := first + 1; next < len(h.offered) && h.offered[next].at < heardBy; next++ {
		if !h.offered[next].Repeats {
			first = next
		}
	}
	h.started = true
	if first > 0 {
		h.offered = slices.Delete(h.offered, 0, first)
	}
	return &h.offered[0]
}

// NoteMove records the view and the count of switches of a move that begins at a world time.
func (h *Views) NoteMove(view *View, flips uint16, at time.Duration) {
	choice := viewChoice{view.Name, flips}
	if choice == h.lastUse {
		return
	}
	// Outdated entries are dropped together, when their room is needed.
	if len(h.uses) == cap(h.uses) {
		h.uses = slices.Delete(h.uses, 0, len(h.uses)-len(h.recentUses()))
	}
	h.lastUse = choice
	h.uses = append(h.uses, viewUse{viewChoice: choice, snapshot: view.Snapshot, since: at})
}

// isOldestUse reports whether the entries before an index are too old to count.
func (h *Views) isOldestUse(i int) bool {
	return i == 0 || h.uses[len(h.uses)-1].since-h.uses[i].since > remembered/2
}

func (h *Views) recentUses() []viewUse {
	first := max(len(h.uses)-1, 0)
	for !h.isOldestUse(first) {
		first--
	}
	return h.uses[first:]
}

var noUse viewUse

// useAt returns the entry of the move that ran at a world time, or the oldest entry that is kept.
func (h *Views) useAt(t time.Duration) *viewUse {
	for i := len(h.uses) - 1; i >= 0; i-- {
		if h.uses[i].since <= t || h.isOldestUse(i) {
			return &h.uses[i]
		}
	}
	return &noUse
}

// LevelAt returns the level as the owner's moves had it at a recent world time. Where the owner
// knew nothing, the scenery still counts, so that a client gains nothing by not listening.
func (h *Views) LevelAt(w *World, t time.Duration) collision.Moment {
	use := h.useAt(t)
	if use == &noUse {
		return w.At(t)
	}
	if use.level == nil {
		use.level = w.Level
		if w.Scenery != nil && use.name != 0 {
			use.added = &viewed{scenery: w.Scenery, view: View{Snapshot: use.snapshot, Known: geom.Everywhere()}}
			use.level = w.Level.With(use.added)
		}
	}
	switches := w.switchesAt(use.flips, new([]collision.Switch))
	if len(h.edits.entries) > 0 && use.added != nil {
		return h.edits.over(use.level, use.added, switches, t)
	}
	return use.level.At(t, switches)
}

// ForgetMoves is for a character that starts afresh, perhaps in another level.
func (h *Views) ForgetMoves() { h.lastUse, h.uses, h.edits = viewChoice{}, nil, editLog{} }

// DeckAsDrawn returns where a client had a piece of scenery at a recent world time, by the views that
// its moves have named. Without hidden, that leaves out the offset by which it smooths the piece.
func (h *Views) DeckAsDrawn(w *World, deck uint16, t time.Duration, hidden bool) (pose collision.Pose, ok bool) {
	if !w.IsPiece(deck) {
		return pose, false
	}
	k := w.Scenery.Track(deck)
	if k == nil || !k.isBusy {
		return pose, false
	}
	var last *Piece
	var offset mgl64.Vec3
	var yaw float64
	for _, use := range h.recentUses() {
		since, piece := use.since, k.AsOf(use.snapshot)
		if piece == nil || since > t {
			continue
		}
		if last != nil && last != piece && last.Places == piece.Places && hidden {
			before, after := last.Motion.At(since), piece.Motion.At(since)
			left := exact.Exp(-float64(t-since) / float64(hideTime))
			offset = exact.AddScaled(offset, before.Position.Sub(after.Position), left)
			yaw += float64(exact.Turn(after.Yaw, before.Yaw) * left)
		}
		last = piece
	}
	if last == nil {
		return pose, false
	}
	pose = last.Motion.At(t)
	pose.Position = pose.Position.Add(offset)
	pose.Yaw += yaw
	return pose, true
}

// IsSteeredBy reports whether a character chose a deck's course. Its client knew that course before any view had it.
func (w *World) IsSteeredBy(deck uint16, character components.NetID) bool {
	if !w.IsPiece(deck) {
		return false
	}
	k := w.Scenery.Track(deck)
	return k != nil && k.chosenBy == character
}

// Screens is a server's resource that tells a plugin how clients drew the scenery.
type Screens struct {
	// Deck returns a piece at a recent world time: as a client's moves had it, and as the client drew it.
	// known is false if the client cannot have been smoothing the piece.
	Deck func(client components.ClientID, deck uint16, t time.Duration) (simulated, drawn collision.Pose, known bool)
}

// OverDeck takes the place of a client's character that is in the air over a piece of scenery along from where
// the client drew the piece to where the server has it. The two differ while a change of course is on its way.
func (h *Views) OverDeck(w *World, character components.NetID, deck uint16, place Place, t time.Duration) Place {
	drawn, ok := h.DeckAsDrawn(w, deck, t, true)
	if !ok || w.IsSteeredBy(deck, character) {
		return place
	}
	here := w.Level.Pose(int(deck)-1, t)
	if exact.Distance(here.Position, drawn.Position) > maxHidden {
		return place
	}
	return Place{here.ToWorld(drawn.ToLocal(place.Position)), place.Yaw}
}

// Prefetch loads what a move reads of the views into the CPU cache. Call it a while after prefetching the Views itself.
func (h *Views) Prefetch() {
	prefetch.Slice(h.offered[:min(len(h.offered), 6)])
	h.vicinity.prefetchMet()
}
