package systems

import (
	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/internal/grid"
	"github.com/surefoot-go/surefoot/internal/replica"
)

// listing is an entity as the last snapshot found it.
type listing struct {
	// entity is nil for an index that is free or whose entity has just been removed.
	entity   *netEntity
	position mgl64.Vec3
	owner    components.ClientID
	// arrived says that it is new, or has a new owner.
	isCharacter, placed, arrived, blocks bool
}

// roster is all entities as the last snapshot found them, by their sources' indexes.
type roster struct {
	table    replica.Table
	listings []listing
	// departed are removed entities that viewers have yet to hide.
	departed []int32

	placed, unplaced, arrivals []int32
	positions                  []mgl64.Vec3 // of placed
	grid                       grid.Grid
	owned                      map[components.ClientID][]int32
}

func (r *roster) enrol(n *netEntity) {
	n.source = r.table.Add(uint32(n.id))
	r.listings = append(r.listings, make([]listing, r.table.Len()-len(r.listings))...)
	r.listings[n.source.Index] = listing{entity: n, arrived: true}
}

func (r *roster) strike(n *netEntity) {
	r.listings[n.source.Index], r.departed = listing{}, append(r.departed, n.source.Index)
}

// sortListings files the entities that have just been recorded, for interest and for blocking.
func (s *Server) sortListings() {
	r, blockers := &s.roster, &s.core.blockers
	r.placed, r.unplaced, r.arrivals, r.positions = r.placed[:0], r.unplaced[:0], r.arrivals[:0], r.positions[:0]
	for client, list := range r.owned {
		if r.owned[client] = list[:0]; len(list) == 0 {
			delete(r.owned, client)
		}
	}
	blockers.clear()
	for i := range r.listings {
		l, index := &r.listings[i], int32(i)
		switch {
		case l.entity == nil:
			continue
		case l.placed:
			r.placed, r.positions = append(r.placed, index), append(r.positions, l.position)
		default:
			r.unplaced = append(r.unplaced, index)
		}
		if l.arrived {
			r.arrivals, l.arrived = append(r.arrivals, index), false
		}
		if l.owner != 0 && !l.isCharacter {
			r.owned[l.owner] = append(r.owned[l.owner], index)
		}
		if l.blocks {
			blockers.add(s.core, l.entity.id, l.entity.source.Newest())
		}
	}
	blockers.index()
	if len(s.peers) > 0 {
		r.grid.Cell = interestCell
		r.grid.Fill(r.positions)
	}
}

// freeDeparted lets indexes be used again, once every viewer has hidden them.
func (r *roster) freeDeparted() {
	for _, index := range r.departed {
		r.table.Remove(index)
	}
	r.departed = r.departed[:0]
}
