package systems

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/internal/grid"
	"github.com/surefoot-go/surefoot/internal/replica"
)

// Interest chooses the entities that each client is sent, up to 4,096. The
// choice is made again every eighth snapshot, and at once for a new entity. A
// client always has its own entities. Radius and Nearest pass over entities
// that have no position.
type Interest struct {
	// Radius is the furthest that a client sees, in metres. Zero is no limit.
	// An entity that is in sight stays so for 10% further.
	Radius float64
	// Nearest is the most entities that a client sees. Zero is no limit.
	Nearest int
	// Priority hides an entity from a client by returning zero. Anything more
	// multiplies how often it is sent when a snapshot cannot hold all; nearer
	// entities go more often by themselves. It must not change the world.
	Priority func(client components.ClientID, e ecs.Entity) float64
}

const (
	reviewEvery = 8
	// keepShown shrinks the distance of what is in sight, so that nothing flickers at the edge.
	keepShown = 1 / 1.1
	// halfWeightAt is the distance at which an entity is sent half as often as one at hand.
	halfWeightAt = 30
	// ownWeight puts a client's own entities ahead of all others.
	ownWeight    = 1e3
	interestCell = 16
)

func (i *Interest) validate() error {
	return errors.Join(within("Interest.Radius", i.Radius, 0, 2*worldRadius), within("Interest.Nearest", i.Nearest, 0, replica.MaxSlots))
}

// SetViewpoint says where a client with no character watches from.
func (s *Server) SetViewpoint(client components.ClientID, position mgl64.Vec3) error {
	p, err := s.peer(client)
	if err = errors.Join(err, checkPlace(position, 0)); err != nil {
		return fmt.Errorf("setting a viewpoint: %w", err)
	}
	p.viewpoint = position
	return nil
}

// review is the choosing of what one client is sent.
type review struct {
	*roster
	interest *Interest
	peer     *peer
	// character is the index of the client's own, or -1.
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

func (s *Server) reviewBatch(worker, batch int) {
	for _, p := range batchOf(s.peers, batch) {
		if p.stage != greeting {
			s.crew[worker].review.run(s, p)
		}
	}
}

// run brings what a client is sent up to date with the roster.
func (r *review) run(s *Server, p *peer) {
	r.roster, r.interest, r.peer, r.character = &s.roster, &s.Interest, p, -1
	if p.character != nil {
		r.character = p.character.source.Index
		position := r.listings[r.character].position
		p.stale = p.stale || exact.Distance(position, p.viewpoint) > interestCell
		p.viewpoint = position
	}
	full := p.stale || (s.snapshot+int64(p.stats.Client))%reviewEvery == 0
	if !full && len(r.departed) == 0 && len(r.arrivals) == 0 {
		return
	}
	if r.serial++; r.serial == 0 {
		r.serial, r.marks = 1, nil
	}
	r.marks = append(r.marks, make([]mark, len(r.listings)-len(r.marks))...)
	r.wanted, p.stale = r.wanted[:0], false
	for slot := range p.viewer.Slots() {
		if index, _, ok := p.viewer.In(slot); ok {
			r.marks[index].shown = r.serial
		}
	}
	if full {
		r.wantAll()
	} else {
		r.wantArrivals()
	}
	r.apply(full)
}

func (r *review) apply(full bool) {
	viewer := &r.peer.viewer
	for slot := range viewer.Slots() {
		index, audience, ok := viewer.In(slot)
		if !ok {
			continue
		}
		m := &r.marks[index]
		// A character that it has had only between two snapshots would repeat its events.
		outdated := audience != r.audienceOf(index) || audience == replica.Public && r.controlled(index)
		if wanted := m.wanted == r.serial; r.listings[index].entity == nil {
			viewer.Dismiss(slot, &r.table)
			m.shown = 0
		} else if outdated || full && !wanted {
			viewer.Hide(slot)
			m.shown = 0
		} else if wanted {
			viewer.Weigh(slot, m.weight)
		}
	}
	for _, index := range r.wanted {
		if m := &r.marks[index]; m.shown != r.serial {
			viewer.Show(r.listings[index].entity.source, r.audienceOf(index), m.weight, r.oldNews(index))
		}
	}
	r.peer.controlled, r.peer.released = nil, nil
}

// oldNews counts an entity's events that the client has had as its owner, or is not to have.
func (r *review) oldNews(index int32) uint8 {
	switch n := r.listings[index].entity; {
	case n == r.peer.released:
		return r.peer.releasedEvents
	case r.controlled(index):
		return n.source.EventCount()
	default:
		return r.peer.viewer.OldNews(n.source)
	}
}

func (r *review) controlled(index int32) bool {
	return slices.Contains(r.peer.controlled, r.listings[index].entity)
}

func (r *review) audienceOf(index int32) replica.Audience {
	if l := &r.listings[index]; l.owner == r.peer.stats.Client && !l.isCharacter {
		return replica.Owner
	} else if index == r.character {
		return replica.Controller
	}
	return replica.Public
}

func (r *review) want(index int32, weight float32) {
	if m := &r.marks[index]; weight > 0 && m.wanted != r.serial && len(r.wanted) < replica.MaxSlots {
		m.wanted, m.weight, r.wanted = r.serial, weight, append(r.wanted, index)
	}
}

func (r *review) priority(index int32) float32 {
	if r.interest.Priority == nil {
		return 1
	}
	if priority := r.interest.Priority(r.peer.stats.Client, r.listings[index].entity.entity); priority > 0 {
		return float32(min(max(priority, 1/ownWeight), ownWeight))
	}
	return 0
}

func nearness(distanceSquared float32) float32 {
	const far = 1e8
	if distanceSquared > far {
		distanceSquared = far
	}
	return halfWeightAt / (halfWeightAt + float32(math.Sqrt(float64(distanceSquared))))
}

func (r *review) wantArrivals() {
	for _, index := range r.arrivals {
		l := &r.listings[index]
		switch distance := exact.Distance(l.position, r.peer.viewpoint); {
		case r.audienceOf(index) != replica.Public:
			r.want(index, ownWeight)
		case !l.placed:
			r.want(index, r.priority(index))
		case distance <= r.peer.reach:
			r.want(index, r.priority(index)*nearness(float32(distance*distance)))
		}
	}
}

func (r *review) wantAll() {
	if r.character >= 0 {
		r.want(r.character, ownWeight)
	}
	for _, index := range r.owned[r.peer.stats.Client] {
		r.want(index, ownWeight)
	}
	for _, index := range r.unplaced {
		r.want(index, r.priority(index))
	}
	for _, near := range r.nearest() {
		r.want(near.Index, r.marks[near.Index].weight*nearness(near.DistanceSquared))
	}
}

// nearest returns the placed entities that the client should see, with the
// game's priority in their marks. The search starts from its last reach and widens.
func (r *review) nearest() []grid.Near {
	p, limit, count := r.peer, r.interest.Radius, r.interest.Nearest
	if limit == 0 {
		limit = math.Inf(1)
	}
	if room := replica.MaxSlots - len(r.wanted); count > room || count == 0 && len(r.placed) > room {
		count = room
	}
	radius := limit
	if count > 0 {
		radius = min(limit, max(float64(p.reach*1.08), interestCell/4))
	}
	for ; ; radius = min(limit, float64(radius*1.4)) {
		r.near = r.grid.Within(r.near[:0], p.viewpoint, radius/keepShown)
		if len(r.near) == len(r.placed) {
			radius = limit
		}
		r.keepCandidates(float32(radius * radius))
		if count > 0 && len(r.near) >= count {
			found, furthest := grid.Nearest(r.near, count), float32(0)
			for _, near := range found {
				if near.DistanceSquared > furthest {
					furthest = near.DistanceSquared
				}
			}
			p.reach = math.Sqrt(float64(furthest))
			return found
		}
		if radius == limit {
			p.reach = limit
			return r.near
		}
	}
}

// keepCandidates also turns the grid's indexes into the roster's.
func (r *review) keepCandidates(radiusSquared float32) {
	kept := r.near[:0]
	for _, near := range r.near {
		near.Index = r.placed[near.Index]
		m := &r.marks[near.Index]
		inSight := 0
		if m.shown == r.serial {
			inSight = 1
		}
		near.DistanceSquared *= [2]float32{1, keepShown * keepShown}[inSight]
		if near.DistanceSquared > radiusSquared || m.wanted == r.serial {
			continue
		}
		if m.weight = r.priority(near.Index); m.weight > 0 {
			kept = append(kept, near)
		}
	}
	r.near = kept
}
