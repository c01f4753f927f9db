package interest

import (
	"slices"

	arche "github.com/mlange-42/arche/ecs"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/internal/grid"
	"github.com/surefoot-go/surefoot/internal/replica"
)

// Rules has the fields of systems.Interest, which documents them.
type Rules struct {
	Radius   float64
	Nearest  int
	Priority func(client components.ClientID, e arche.Entity) float64
}

const (
	// reviewEvery is how many snapshots a viewer's choice lasts.
	reviewEvery = 8
	// ownWeight puts a client's own entities ahead of all others.
	ownWeight = 1e3
	// cell is the width of the search grid, and how far a viewer may jump and keep its choice.
	cell = 16
)

// Review chooses what a viewer is sent. Each goroutine needs its own.
type Review struct {
	Roster *Roster
	Rules  *Rules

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
	weight        float32
}

// Run brings a viewer up to date with the roster. Its character may be nil.
func (r *Review) Run(v *Viewer, character *replica.Source, snapshot int64) {
	r.viewer = v
	r.character = -1
	if character != nil {
		r.character = character.Index
		position := r.Roster.Listings[r.character].Position
		v.stale = v.stale || exact.Distance(position, v.Viewpoint) > cell
		v.Viewpoint = position
	}
	full := v.stale || (snapshot+int64(v.Client))%reviewEvery == 0
	if !full && len(r.Roster.departed) == 0 && len(r.Roster.arrivals) == 0 {
		return
	}
	r.markShown()
	if full {
		r.wantAll()
	} else {
		r.wantArrivals()
	}
	r.hideUnwanted(full)
	r.showWanted()
	v.stale = false
	v.given = nil
	v.released = nil
}

func (r *Review) markShown() {
	r.serial++
	if r.serial == 0 {
		r.serial = 1
		r.marks = nil
	}
	r.marks = append(r.marks, make([]mark, len(r.Roster.Listings)-len(r.marks))...)
	r.wanted = r.wanted[:0]
	for slot := range r.viewer.sent.Slots() {
		if index, _, ok := r.viewer.sent.In(slot); ok {
			r.marks[index].shown = r.serial
		}
	}
}

// hideUnwanted also gives what stays its new weight.
func (r *Review) hideUnwanted(full bool) {
	sent := &r.viewer.sent
	for slot := range sent.Slots() {
		index, audience, ok := sent.In(slot)
		if !ok {
			continue
		}
		m := &r.marks[index]
		wanted := m.wanted == r.serial
		// A character that it has owned only between two snapshots would repeat its events.
		outdated := audience != r.audienceOf(index) || audience == replica.Public && r.wasGiven(index)
		switch {
		case r.Roster.Listings[index].Source == nil:
			sent.Dismiss(slot, &r.Roster.Table)
			m.shown = 0
		case outdated || full && !wanted:
			sent.Hide(slot)
			m.shown = 0
		case wanted:
			sent.Weigh(slot, m.weight)
		}
	}
}

func (r *Review) showWanted() {
	for _, index := range r.wanted {
		if m := &r.marks[index]; m.shown != r.serial {
			r.viewer.sent.Show(r.Roster.Listings[index].Source, r.audienceOf(index), m.weight, r.earlierEvents(index))
		}
	}
}

// earlierEvents counts the events that the viewer is not sent: those from before
// it saw the entity, and those that it has heard as its owner.
func (r *Review) earlierEvents(index int32) uint8 {
	switch source := r.Roster.Listings[index].Source; {
	case source == r.viewer.released:
		return r.viewer.releasedAfter
	case r.wasGiven(index):
		return source.EventCount()
	default:
		return r.viewer.sent.EarlierEvents(source)
	}
}

func (r *Review) wasGiven(index int32) bool {
	return slices.Contains(r.viewer.given, r.Roster.Listings[index].Source)
}

func (r *Review) audienceOf(index int32) replica.Audience {
	switch l := &r.Roster.Listings[index]; {
	case l.owner == r.viewer.Client && !l.IsCharacter:
		return replica.Owner
	case index == r.character:
		return replica.CharacterOwner
	}
	return replica.Public
}
