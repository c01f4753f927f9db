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
// choice is made again every fifth snapshot, and at once for a new entity. A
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
	reviewEvery = 5
	// keepShown shrinks the distance of what is in sight, so that nothing flickers at the edge.
	keepShown = 1 / 1.1
	// halfWeightAt is the distance at which an entity is sent half as often as one at hand.
	halfWeightAt = 30
	interestCell = 16
)

func (i *Interest) validate() error {
	return errors.Join(within("Interest.Radius", i.Radius, 0, 2*worldRadius), within("Interest.Nearest", i.Nearest, 0, replica.MaxSlots))
}

// listing is an entity as the last snapshot found it.
type listing struct {
	position       mgl64.Vec3
	placed, listed bool
	owner          components.ClientID
	// The rest is scratch for one client's review: whether the client has the
	// entity, and the weight with which it should.
	shownIn, wantedIn uint64
	weight            float32
}

// roster is all entities as the last snapshot found them.
type roster struct {
	placed    []*netEntity
	positions []mgl64.Vec3
	unplaced  []*netEntity
	owned     map[components.ClientID][]*netEntity
	grid      grid.Grid
	// arrivals are new or have a new owner, and departures says that some were removed.
	arrivals   []*netEntity
	departures bool

	review uint64
	near   []grid.Near
	wanted []*netEntity
}

type view struct {
	entity   *netEntity
	slot     int32
	audience replica.Audience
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

func (r *roster) beginRoster() {
	if r.owned == nil {
		r.owned, r.grid.Cell = map[components.ClientID][]*netEntity{}, interestCell
	}
	clear(r.owned)
	r.placed, r.positions, r.unplaced, r.arrivals = r.placed[:0], r.positions[:0], r.unplaced[:0], r.arrivals[:0]
}

func (r *roster) addToRoster(n *netEntity, owner components.ClientID) {
	if !n.listed || n.owner != owner {
		r.arrivals = append(r.arrivals, n)
	}
	n.listed, n.owner = true, owner
	if n.placed {
		r.placed, r.positions = append(r.placed, n), append(r.positions, n.position)
	} else {
		r.unplaced = append(r.unplaced, n)
	}
	if owner != 0 && !n.isCharacter {
		r.owned[owner] = append(r.owned[owner], n)
	}
}

func (p *peer) audienceOf(n *netEntity) replica.Audience {
	switch {
	case n == p.character:
		return replica.Controller
	case n.owner == p.stats.Client && !n.isCharacter:
		return replica.Owner
	}
	return replica.Public
}

// updateInterest brings what a client is sent up to date with the roster.
func (s *Server) updateInterest(p *peer) {
	if n := p.character; n != nil {
		p.stale = p.stale || exact.Distance(n.position, p.viewpoint) > interestCell
		p.viewpoint = n.position
	}
	full := p.stale || (s.snapshot+int64(p.stats.Client))%reviewEvery == 0
	if !full && !s.departures && len(s.arrivals) == 0 {
		return
	}
	s.review++
	s.wanted, p.stale = s.wanted[:0], false
	for _, v := range p.views {
		v.entity.shownIn = s.review
	}
	if full {
		s.wantAll(p)
	} else {
		s.wantArrivals(p)
	}
	p.views = slices.DeleteFunc(p.views, func(v view) bool {
		n := v.entity
		if wanted := n.wantedIn == s.review; n.removed || v.audience != p.audienceOf(n) || full && !wanted {
			p.viewer.Hide(int(v.slot))
			n.shownIn = 0
			return true
		} else if wanted {
			p.viewer.Weigh(int(v.slot), n.weight)
		}
		return false
	})
	for _, n := range s.wanted {
		if n.shownIn == s.review {
			continue
		}
		if slot, ok := p.viewer.Show(n.source, p.audienceOf(n)); ok {
			p.viewer.Weigh(slot, n.weight)
			p.views = append(p.views, view{n, int32(slot), p.audienceOf(n)})
		}
	}
}

func (s *Server) want(n *netEntity, weight float32) {
	if weight > 0 && n.wantedIn != s.review {
		n.wantedIn, n.weight = s.review, weight
		s.wanted = append(s.wanted, n)
	}
}

// ownWeight puts a client's own entities ahead of all others.
const ownWeight = 1e3

func (s *Server) priority(p *peer, n *netEntity) float32 {
	if s.Interest.Priority == nil {
		return 1
	}
	if priority := s.Interest.Priority(p.stats.Client, n.entity); priority > 0 {
		return float32(min(max(priority, 1/ownWeight), ownWeight))
	}
	return 0
}

func nearness(distanceSquared float32) float32 {
	return halfWeightAt / (halfWeightAt + float32(math.Sqrt(float64(min(distanceSquared, 1e8)))))
}

func (s *Server) wantArrivals(p *peer) {
	for _, n := range s.arrivals {
		if p.audienceOf(n) != replica.Public {
			s.want(n, ownWeight)
		} else if distance := exact.Distance(n.position, p.viewpoint); !n.placed {
			s.want(n, s.priority(p, n))
		} else if distance <= p.reach {
			s.want(n, s.priority(p, n)*nearness(float32(distance*distance)))
		}
	}
}

func (s *Server) wantAll(p *peer) {
	if p.character != nil {
		s.want(p.character, ownWeight)
	}
	for _, n := range s.owned[p.stats.Client] {
		s.want(n, ownWeight)
	}
	for _, n := range s.unplaced {
		s.want(n, s.priority(p, n))
	}
	for _, near := range s.nearest(p) {
		n := s.placed[near.Index]
		s.want(n, n.weight*nearness(near.DistanceSquared))
	}
}

// nearest returns the placed entities that a client should see, with the game's
// priority in their weights. The search starts from its last reach and widens.
func (s *Server) nearest(p *peer) []grid.Near {
	limit, count := s.Interest.Radius, s.Interest.Nearest
	if limit == 0 {
		limit = math.Inf(1)
	}
	radius := limit
	if count > 0 && p.reach > 0 {
		radius = min(limit, float64(p.reach*1.1))
	}
	for ; ; radius = min(limit, 2*radius+1) {
		s.near = s.grid.Within(s.near[:0], p.viewpoint, radius/keepShown)
		everything := len(s.near) == len(s.placed)
		if everything {
			radius = limit
		}
		s.keepCandidates(p, float32(radius*radius))
		if count > 0 && len(s.near) >= count {
			found := grid.Nearest(s.near, count)
			furthest := float32(0)
			for _, near := range found {
				furthest = max(furthest, near.DistanceSquared)
			}
			p.reach = math.Sqrt(float64(furthest))
			return found
		}
		if radius == limit {
			p.reach = limit
			return s.near
		}
	}
}

func (s *Server) keepCandidates(p *peer, radiusSquared float32) {
	kept := s.near[:0]
	for _, near := range s.near {
		n := s.placed[near.Index]
		if n.shownIn == s.review {
			near.DistanceSquared *= keepShown * keepShown
		}
		if near.DistanceSquared > radiusSquared || n.wantedIn == s.review {
			continue
		}
		if n.weight = s.priority(p, n); n.weight > 0 {
			kept = append(kept, near)
		}
	}
	s.near = kept
}
