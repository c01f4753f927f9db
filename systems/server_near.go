package systems

import (
	"slices"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/internal/netcode/snapshot/replica"
	"github.com/surefoot-go/surefoot/internal/sim/boxes"
	"github.com/surefoot-go/surefoot/internal/sim/geom"
	"github.com/surefoot-go/surefoot/internal/sim/world"
)

// extents is the broad phase of rewinding. A game that never asks for it keeps none.
type extents struct {
	// keptFrom is the first snapshot for which characters noted theirs, or zero. depth is how many snapshots are remembered.
	keptFrom int64
	depth    int
	// boxes hold each character's remembered rows, as of a snapshot. riders index those that depend on decks, as of a tick.
	boxes      boxes.List
	characters []*netEntity
	riders     []int32
	snapshot   int64
	swayedAt   time.Duration
	displaced  []components.NetID
	crossed    []int32
}

// PrepareNearLine has the server start the index that AppendNearLine searches. Without it the index starts at the first
// search, and until it covers the remembered snapshots, every search finds every character.
func (s *Server) PrepareNearLine() {
	if x, cadence := &s.extents, &s.roster.Cadence; x.keptFrom == 0 && s.core != nil {
		x.keptFrom, x.depth = cadence.Number+1, replica.DepthFor(cadence.Interval)
	}
}

// AppendNearLine appends every character that RewindFor may put within a radius of a line, for one client and
// proxy time, and a few others. A hit test then rewinds only those. The two ends of the line may be one point.
func (s *Server) AppendNearLine(dst []ecs.Entity, client components.ClientID, from, to mgl64.Vec3, radius float64, proxyTime time.Duration) []ecs.Entity {
	if s.ready() != nil {
		return dst
	}
	s.PrepareNearLine()
	x, cadence := &s.extents, &s.roster.Cadence
	if x.keptFrom > 1 && cadence.Number < x.keptFrom+int64(x.depth) {
		for _, character := range s.characters {
			dst = append(dst, character.Entity)
		}
		return dst
	}
	s.updateExtents()

	line := boxes.NewLine(geom.From(from), geom.From(to), radius)
	c, first := s.byClient[client], len(dst)
	onTime := (c == nil || !c.viewer.MayDrawLate()) && s.tick.Now-proxyTime < time.Duration(x.depth/2)*cadence.Interval
	x.crossed = x.boxes.Along(x.crossed[:0], &line)
	for _, i := range x.crossed {
		n := x.characters[i]
		if _, rides := slices.BinarySearch(x.riders, i); onTime && !rides {
			if then := n.character.Extent.At(proxyTime); !line.Crosses(&then) {
				continue
			}
		}
		dst = append(dst, n.Entity)
	}
	if c == nil || c.seat.Character == nil || !s.alive(c.entity()) {
		return dst
	}
	x.displaced = x.displaced[:0]
	c.seat.Character.EachDisplaced(&s.authority, func(other *world.Character) { x.displaced = append(x.displaced, other.ID) })
	slices.Sort(x.displaced)
	for _, id := range slices.Compact(x.displaced) {
		if n := s.byID[id]; n != nil && !slices.Contains(dst[first:], n.Entity) {
			dst = append(dst, n.Entity)
		}
	}
	return dst
}

func (s *Server) updateExtents() {
	x := &s.extents
	if snapshot := s.roster.Cadence.Number; snapshot != x.snapshot {
		clear(x.characters)
		x.snapshot, x.swayedAt = snapshot, -1
		x.boxes.Clear()
		x.characters, x.riders = x.characters[:0], x.riders[:0]
		largest := 0.0
		for _, n := range s.entities {
			if n.character == nil || n.character.Extent == nil {
				continue
			}
			box, onDeck := n.character.Extent.Whole()
			if onDeck {
				x.riders = append(x.riders, int32(len(x.characters)))
			}
			x.boxes.Add(box)
			x.characters = append(x.characters, n)
			capsule := n.character.Extent.Largest
			largest = max(largest, capsule.Height, 2*capsule.Radius)
		}
		s.core.store.LargestCapsule = largest
	}
	if x.swayedAt == s.tick.Now {
		return
	}
	x.swayedAt = s.tick.Now
	for _, i := range x.riders {
		x.boxes.Set(int(i), x.characters[i].character.Extent.Swayed(&s.core.world))
	}
}
