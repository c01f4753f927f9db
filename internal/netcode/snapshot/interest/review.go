package interest

import (
	"slices"
	"time"

	arche "github.com/mlange-42/arche/ecs"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/internal/netcode/snapshot/pieces"
	"github.com/surefoot-go/surefoot/internal/netcode/snapshot/replica"
	"github.com/surefoot-go/surefoot/internal/netcode/wire"
	"github.com/surefoot-go/surefoot/internal/sim/grid"
	"github.com/surefoot-go/surefoot/internal/sim/world"
)

// Rules is systems.Interest, which documents its fields.
type Rules struct {
	Radius   float64
	Nearest  int
	Priority func(client components.ClientID, e arche.Entity) float64
}

const (
	// reviewEvery is how many snapshots a viewer's choice lasts.
	reviewEvery = 8
	// A game's priority is taken as between this and its inverse.
	topPriority = 1e3
	// cell is the width of the search grid, and how far a viewer may jump and keep its choice.
	cell = 16
)

// Review chooses what a viewer is sent. Each goroutine needs its own.
type Review struct {
	Roster *Roster
	Rules  *Rules

	search world.Search
	named  []components.NetID
	// Pieces is the goroutine's memory for scenery, and decks that of a viewer's focus.
	Pieces pieces.Writer
	decks  []uint16
	// shows asks the game about a piece, for the viewer in hand.
	shows  func(piece arche.Entity) bool
	viewer *Viewer
	// character is the index of the viewer's own, or -1.
	character int32
	// marks are by index, and count only where they hold this serial.
	serial uint32
	marks  []mark
	near   []grid.Near
	wanted []int32
}

type mark struct {
	shown, wanted uint32
	priority      float32
}

// Run brings a viewer up to date with the roster, and chooses the set of its character,
// which may be nil. effects are those on their way to the character.
func (r *Review) Run(v *Viewer, own *replica.Source, roundTrip time.Duration, effects []wire.Payload) {
	r.viewer = v
	v.marks, v.sent.Coverage = v.marks[:0], replica.Coverage{}
	if v.changedIn != r.Roster.Cadence.Number { // or the roster does not know of the change yet
		r.choose(own, roundTrip, effects)
		r.apply(own)
		r.showMarked()
		v.given = nil
		v.released = nil
	}
	if v.pieces != nil {
		r.followScenery(own, roundTrip)
	}
}

// apply brings a viewer into line with the rules.
func (r *Review) apply(character *replica.Source) {
	v, roster, snapshot := r.viewer, r.Roster, r.Roster.Cadence.Number
	r.character = -1
	if character != nil {
		r.character = character.Index
	}
	if character != nil && roster.Listings[r.character].placed {
		position := roster.Table.Positions[r.character]
		v.stale = v.stale || exact.Distance(position, v.sent.Viewpoint) > cell
		v.sent.Viewpoint = position
	}
	due := (snapshot+int64(v.client))%reviewEvery == 0 && (!roster.showsAll || !v.seesAll)
	full := v.stale || due || roster.transfers[v.client]
	if !full && len(roster.arrivals) == 0 {
		return
	}
	r.clearMarks()
	if full {
		r.markShown()
		r.wantAll()
		r.hideUnwanted()
		v.seesAll = true
		v.stale = false
	} else {
		r.wantArrivals()
	}
	v.seesAll = r.showWanted() && v.seesAll && roster.showsAll
}

func (r *Review) clearMarks() {
	r.serial++
	if r.serial == 0 {
		r.serial = 1
		r.marks = nil
	}
	r.marks = append(r.marks, make([]mark, len(r.Roster.Listings)-len(r.marks))...)
	r.wanted = r.wanted[:0]
}

func (r *Review) markShown() {
	for slot := range r.viewer.sent.Slots() {
		if index, _, ok := r.viewer.sent.In(slot); ok {
			r.marks[index].shown = r.serial
		}
	}
}

// hideUnwanted also gives what stays its new priority.
func (r *Review) hideUnwanted() {
	sent := &r.viewer.sent
	for slot := range sent.Slots() {
		index, audience, ok := sent.In(slot)
		if !ok {
			continue
		}
		m := &r.marks[index]
		// A character that it has owned only between two snapshots would repeat its events.
		outdated := audience != r.audienceOf(index) || audience == replica.Public && r.wasGiven(index)
		if outdated || m.wanted != r.serial {
			sent.Hide(slot)
			m.shown = 0
		} else {
			sent.Prioritize(slot, m.priority)
		}
	}
}

// showWanted reports whether the viewer had room for all.
func (r *Review) showWanted() bool {
	for _, index := range r.wanted {
		m := &r.marks[index]
		if m.shown != r.serial && !r.viewer.sent.Show(r.Roster.Listings[index].Source, r.audienceOf(index), m.priority, r.earlierEvents(index)) {
			return false
		}
	}
	return true
}

// earlierEvents counts the events that the viewer is not sent: those from before
// it saw the entity, and those that it has heard as its owner.
func (r *Review) earlierEvents(index int32) uint8 {
	switch source := r.Roster.Listings[index].Source; {
	case source == r.viewer.released:
		return r.viewer.releasedAfter
	case r.wasGiven(index):
		return source.RecordedEvents()
	default:
		return r.viewer.sent.EarlierEvents(source)
	}
}

func (r *Review) wasGiven(index int32) bool {
	return len(r.viewer.given) > 0 && slices.Contains(r.viewer.given, r.Roster.Listings[index].Source)
}

func (r *Review) audienceOf(index int32) replica.Audience {
	switch l := &r.Roster.Listings[index]; {
	case len(r.Roster.owned) > 0 && l.owner == r.viewer.client && !l.isCharacter():
		return replica.Owner
	case index == r.character:
		return replica.CharacterOwner
	}
	return replica.Public
}
