// Package interest chooses the entities that each client is sent, and when, and
// finds how much its link can carry.
package interest

import (
	"time"

	"github.com/go-gl/mathgl/mgl64"
	arche "github.com/mlange-42/arche/ecs"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/internal/netcode/snapshot/pieces"
	"github.com/surefoot-go/surefoot/internal/netcode/snapshot/replica"
	"github.com/surefoot-go/surefoot/internal/sim/grid"
	"github.com/surefoot-go/surefoot/internal/sim/mover"
	"github.com/surefoot-go/surefoot/internal/sim/world"
	"github.com/surefoot-go/surefoot/internal/sys/prefetch"
)

// Listing is an entity as the last snapshot found it.
type Listing struct {
	// Source is nil for an index that is free.
	Source *replica.Source
	// Entity is zero once it has been removed.
	Entity arche.Entity

	placed, listed bool
	// meetable is for a character that moves can collide with or sense, and pace is then its velocity.
	meetable bool
	pace     replica.Pace
	// sample is the character in the snapshot's whole set, if it is meetable.
	sample *world.Character
	// owner is the client that is sent its owner-only fields, and lastOwner is as the snapshot before had it.
	owner, lastOwner components.ClientID
}

// Roster is all entities as the last snapshot found them.
type Roster struct {
	Table   replica.Table
	Cadence Cadence
	// Budget is the most bytes a second of one viewer's snapshots, with each packet's overhead.
	Budget int
	Store  *mover.Store
	World  *world.World
	// Pieces is nil unless the app has scenery.
	Pieces *pieces.Source
	// Listings are by their sources' indexes, as are the lists below.
	Listings []Listing

	// viewers counts those of the last snapshot. With none, the rest is not kept up.
	viewers                    int
	placed, unplaced, arrivals []int32
	owned                      map[components.ClientID][]int32
	// transfers has the clients that have gained or lost an entity.
	transfers map[components.ClientID]bool
	// showsAll says that every viewer is sent every entity, so that nothing need be searched for.
	showsAll bool
	// decks has the piece of scenery that each character's row is relative to, or zero. hasRiders says that any has one.
	decks     []uint16
	hasRiders bool
	// ranking is memory for DealShifts.
	ranking []ranked
	// onHeads is memory for addHeadsPace.
	onHeads []*world.Character
	// positions are those of placed, and grid finds them.
	positions []mgl64.Vec3
	grid      grid.Grid
}

// Start readies the roster for snapshots that are so far apart.
func (r *Roster) Start(interval time.Duration, budget int) {
	r.Table.Start(interval)
	r.Cadence.Interval = interval
	r.Budget = budget
	r.owned = map[components.ClientID][]int32{}
	r.transfers = map[components.ClientID]bool{}
	r.grid.Cell = cell
}

// Attach gives the roster the app's store and world, once the app has started. The history of
// sets is made long enough for the moves of the longest stall.
func (r *Roster) Attach(store *mover.Store, w *world.World, longestStall time.Duration) {
	r.Store = store
	r.World = w
	if w.Scenery != nil {
		r.Pieces = pieces.NewSource(w.Scenery, store)
	}
	w.Everyone = world.NewHistory(r.Table.Depth(), r.Cadence.Interval, longestStall)
}

// Remove takes an entity off the roster. Viewers drop it in the next snapshot.
func (r *Roster) Remove(source *replica.Source) {
	r.Listings[source.Index].Entity = arche.Entity{}
	r.Listings[source.Index].meetable = false
	r.Table.Remove(source)
}

// Begin starts a snapshot for so many viewers. Record every entity, and then call End.
func (r *Roster) Begin(now Moment, viewers int) {
	r.viewers = viewers
	r.Cadence.Take(now, viewers)
	r.Table.Begin(r.Cadence.Number, now.Server)
}

// End files the entities, ready for viewers under these rules.
func (r *Roster) End(rules *Rules) {
	r.listCharacters()
	if r.viewers == 0 {
		return
	}
	r.Table.End()
	r.clearLists()
	for i := range r.Listings {
		r.file(int32(i))
	}
	r.showsAll = rules.Radius == 0 && rules.Nearest == 0 && rules.Priority == nil && len(r.placed)+len(r.unplaced) <= replica.MaxSlots
	if r.showsAll {
		return
	}
	for _, index := range r.placed {
		r.positions = append(r.positions, r.Table.Positions[index])
	}
	r.grid.Fill(r.positions)
}

func (r *Roster) file(index int32) {
	l := &r.Listings[index]
	switch {
	case l.Entity.IsZero():
		*l = Listing{}
		return
	case l.placed:
		r.placed = append(r.placed, index)
	default:
		r.unplaced = append(r.unplaced, index)
	}
	if !l.listed {
		r.arrivals = append(r.arrivals, index)
	} else if l.owner != l.lastOwner {
		r.transfers[l.owner] = true
		r.transfers[l.lastOwner] = true
	}
	r.hasRiders = r.hasRiders || r.decks[index] != 0
	l.listed = true
	l.lastOwner = l.owner
	if l.owner != 0 && !l.isCharacter() {
		r.owned[l.owner] = append(r.owned[l.owner], index)
	}
}

func (l *Listing) isCharacter() bool { return l.Source.Format().Kind != replica.Thing }

func (r *Roster) clearLists() {
	r.placed = r.placed[:0]
	r.unplaced = r.unplaced[:0]
	r.arrivals = r.arrivals[:0]
	r.positions = r.positions[:0]
	r.hasRiders = false
	clear(r.transfers)
	for client, list := range r.owned {
		if len(list) == 0 {
			delete(r.owned, client)
		} else {
			r.owned[client] = list[:0]
		}
	}
}

// Prefetch loads what all viewers read into the CPU cache, for a tick that will write many of them.
func (r *Roster) Prefetch() {
	r.Table.PrefetchPrepared()
	if whole := r.World.Everyone.Newest(); len(whole.Characters) > 0 {
		r.World.Crowd.Prefetch(whole)
		prefetch.Table(r.Listings)
	}
}
