// Package interest chooses the entities that each client is sent, and writes
// its snapshots within their budget.
package interest

import (
	"github.com/go-gl/mathgl/mgl64"
	arche "github.com/mlange-42/arche/ecs"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/internal/grid"
	"github.com/surefoot-go/surefoot/internal/replica"
)

// Listing is an entity as the last snapshot found it.
type Listing struct {
	// Source is nil for an index that is free, or whose entity has just been removed.
	Source   *replica.Source
	Entity   arche.Entity
	Position mgl64.Vec3
	// Placed says that it has a Position, and Blocks that it stands in others' way.
	IsCharacter, Placed, Blocks bool

	owner components.ClientID
	// arrived says that it is new, or has a new owner.
	arrived bool
}

// SetOwner says which client is sent the entity's owner-only fields.
func (l *Listing) SetOwner(owner components.ClientID) {
	l.arrived = l.arrived || l.owner != owner
	l.owner = owner
}

// Roster is all entities as the last snapshot found them.
type Roster struct {
	Table replica.Table
	// Listings are by their sources' indexes, as are the lists below.
	Listings []Listing

	// departed are removed entities that viewers have yet to hide.
	departed                   []int32
	placed, unplaced, arrivals []int32
	owned                      map[components.ClientID][]int32
	// positions are those of placed, and grid finds them.
	positions []mgl64.Vec3
	grid      grid.Grid
}

// Add lists a new entity, and returns its source.
func (r *Roster) Add(e arche.Entity, id components.NetID, format *replica.Format) *replica.Source {
	source := r.Table.Add(uint32(id), format)
	r.Listings = append(r.Listings, make([]Listing, r.Table.Len()-len(r.Listings))...)
	r.Listings[source.Index] = Listing{Source: source, Entity: e, arrived: true}
	return source
}

// Remove takes an entity off the roster. Viewers hide it in the next snapshot.
func (r *Roster) Remove(source *replica.Source) {
	r.Listings[source.Index] = Listing{}
	r.departed = append(r.departed, source.Index)
}

// Sort files the entities once all have been recorded, ready for viewers.
func (r *Roster) Sort() {
	r.clearLists()
	for i := range r.Listings {
		l, index := &r.Listings[i], int32(i)
		switch {
		case l.Source == nil:
			continue
		case l.Placed:
			r.placed = append(r.placed, index)
			r.positions = append(r.positions, l.Position)
		default:
			r.unplaced = append(r.unplaced, index)
		}
		if l.arrived {
			r.arrivals = append(r.arrivals, index)
			l.arrived = false
		}
		if l.owner != 0 && !l.IsCharacter {
			r.owned[l.owner] = append(r.owned[l.owner], index)
		}
	}
}

// Index makes the sorted entities searchable. Without viewers, it can be left out.
func (r *Roster) Index() {
	r.grid.Cell = cell
	r.grid.Fill(r.positions)
}

func (r *Roster) clearLists() {
	r.placed = r.placed[:0]
	r.unplaced = r.unplaced[:0]
	r.arrivals = r.arrivals[:0]
	r.positions = r.positions[:0]
	if r.owned == nil {
		r.owned = map[components.ClientID][]int32{}
	}
	for client, list := range r.owned {
		if len(list) == 0 {
			delete(r.owned, client)
		} else {
			r.owned[client] = list[:0]
		}
	}
}

// FreeDeparted lets indexes be used again, once every viewer has hidden them.
func (r *Roster) FreeDeparted() {
	for _, index := range r.departed {
		r.Table.Remove(index)
	}
	r.departed = r.departed[:0]
}
