package interest

import (
	"time"

	"github.com/go-gl/mathgl/mgl64"
	arche "github.com/mlange-42/arche/ecs"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/internal/netcode/snapshot/replica"
	"github.com/surefoot-go/surefoot/internal/sim/mover"
	"github.com/surefoot-go/surefoot/internal/sim/world"
	"github.com/surefoot-go/surefoot/internal/state/catalog"
)

// Record is a networked entity, as far as snapshots go.
type Record struct {
	Entity arche.Entity
	ID     components.NetID
	// Kind is the default one unless it is a character of another.
	Kind   *catalog.Catalog
	Source *replica.Source
	// Earlier is what viewers were sent before its format last started afresh, or nil.
	Earlier *replica.Source
	// had is its components when its format was last fitted to them.
	had arche.Mask
}

// Reshape has viewers sent an entity afresh, in rows of a format.
func (r *Roster) Reshape(e *Record, format *replica.Format) {
	if e.Source != nil {
		r.Remove(e.Source)
	}
	e.Earlier = e.Source
	e.Source = r.Table.Add(uint32(e.ID), format)
	e.had = arche.Mask{}
	r.Listings = append(r.Listings, make([]Listing, r.Table.Len()-len(r.Listings))...)
	r.decks = append(r.decks, make([]uint16, r.Table.Len()-len(r.decks))...)
	r.decks[e.Source.Index] = 0
	r.Listings[e.Source.Index] = Listing{Source: e.Source, Entity: e.Entity}
}

// Fit gives an entity's rows room for the replicated components that it has now.
func (r *Roster) Fit(store *mover.Store, e *Record) error {
	if len(e.Kind.Replicated) == 0 {
		return nil
	}
	has := store.ECS.Mask(e.Entity)
	if has == e.had {
		return nil
	}
	old := e.Source.Format()
	format, err := store.FormatFor(e.Entity, e.Kind, old)
	if !format.Extends(old) {
		r.Reshape(e, format)
	} else if format != old {
		e.Source.Widen(format)
	}
	e.had = has
	return err
}

// Recorder quantizes entities into a snapshot's rows. Each goroutine needs its own.
type Recorder struct {
	Roster  *Roster
	Store   *mover.Store
	Encoder *replica.Encoder

	row      []uint32
	position mgl64.Vec3
	placed   bool
}

// Begin returns an entity's row with its replicated components. Fill in the rest of a character's, and call End.
func (r *Recorder) Begin(e *Record) []uint32 {
	format := e.Source.Format()
	r.row = append(r.row[:0], format.Zero...)
	r.position, r.placed = r.Store.RecordReplicated(e.Entity, e.Kind, format, r.row)
	return r.row
}

// WantsPace reports whether moves can collide with or sense a character whose row has been filled. If so, call SetPace.
func (r *Recorder) WantsPace(e *Record) bool {
	meetable := r.row[e.Kind.Rows.Blocks.At] != 0 || r.Roster.World.Senses
	r.Roster.Listings[e.Source.Index].meetable = meetable
	return meetable
}

// SetPace gives such a character its velocity.
func (r *Recorder) SetPace(e *Record, pace replica.Pace) {
	r.Roster.Listings[e.Source.Index].pace = pace
}

// End records the row as of a time, and updates the entity's listing.
func (r *Recorder) End(e *Record, stamp time.Duration) {
	e.Source.Record(r.row, stamp)
	r.Encoder.Prepare(e.Source)
	l, position := &r.Roster.Listings[e.Source.Index], &r.Roster.Table.Positions[e.Source.Index]
	isCharacter := l.isCharacter()
	if r.Roster.viewers == 0 {
		return
	}
	*position = r.position
	if isCharacter {
		*position = r.Store.Movement(e.Entity).Position
	}
	deck := &r.Roster.decks[e.Source.Index]
	if *deck = 0; isCharacter && r.Roster.World.IsPiece(uint16(r.row[e.Kind.Rows.Deck.At])) {
		*deck = uint16(r.row[e.Kind.Rows.Deck.At])
	}
	l.owner = r.Store.OwnerOf(e.Entity)
	l.placed = (r.placed || isCharacter) && exact.Dot(*position, *position) <= 4*world.Radius*world.Radius // a search would never find NaN
	if !l.placed {
		*position = replica.Nowhere
	}
}
