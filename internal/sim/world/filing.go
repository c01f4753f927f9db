package world

import (
	"cmp"
	"slices"
	"time"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/internal/sim/geom"
)

const (
	// The tree has each piece's box over filedFor on either side of when it was filled.
	filedFor = 2 * time.Second
	// maxLoose is how many may be outside their boxes before it is filled again.
	maxLoose = 8
)

// filing is the scenery's broad phase.
type filing struct {
	tree geom.BoxTree
	// filedAt is when it was last true, and anyMoves says that it will not stay so.
	filedAt  time.Duration
	anyMoves bool
	loose    []*Track
	boxes    []geom.Boxed
}

// refile follows a change of motion.
func (s *Scenery) refile(k *Track) {
	s.anyMoves = s.anyMoves || !k.isStill(s.now)
	if bounds := k.bounds(s.filedAt-filedFor, s.filedAt+filedFor); !k.loose && !k.filed.Contains(&bounds) {
		k.loose = true
		s.loose = append(s.loose, k)
	}
}

func (s *Scenery) fileIfDue() {
	isOld := (s.now - s.filedAt).Abs() > filedFor/2
	if isOld {
		s.filedAt = s.now
	}
	if len(s.loose) <= maxLoose && (!isOld || !s.anyMoves && len(s.loose) == 0) {
		return
	}
	s.filedAt = s.now
	s.anyMoves = false
	s.loose = nil
	s.boxes = s.boxes[:0]
	for _, k := range s.tracks {
		k.loose = false
		k.filed = k.bounds(s.now-filedFor, s.now+filedFor)
		s.anyMoves = s.anyMoves || !k.isStill(s.now)
		if s.at(k.index) == k {
			s.boxes = append(s.boxes, geom.Boxed{Box: k.filed, Index: k.index})
		}
	}
	s.tree.Fill(s.boxes)
}

// Near implements overlay.Additions.
func (s *Scenery) Near(dst []int, v collision.Volume, from, to time.Duration) []int {
	box, start, unfiled := boxOf(v), len(dst), s.loose
	if from < s.filedAt-filedFor || to > s.filedAt+filedFor {
		unfiled = s.tracks
	} else {
		dst = s.tree.Find(dst, &box)
	}
	found := len(dst)
	for _, k := range unfiled {
		if bounds := k.bounds(from, to); bounds.Meets(&box) {
			dst = append(dst, k.index)
		}
	}
	if len(dst) == found {
		return dst
	}
	slices.Sort(dst[start:])
	return dst[:start+len(slices.Compact(dst[start:]))]
}

// Around is the memory that one goroutine needs to find pieces.
type Around struct {
	near  []int
	found []nearTrack
	most  []*Track
}

type nearTrack struct {
	track *Track
	gap   float64
}

// Find returns the pieces that have been sent, and that come within a distance of a
// point in the time ahead. Of more than most it takes the nearest. They last until the next search.
func (a *Around) Find(s *Scenery, point geom.Vec, distance float64, ahead time.Duration, most int) []*Track {
	box := geom.Box{Lo: point, Hi: point}
	box.Grow(distance)
	a.near = s.Near(a.near[:0], collision.Volume{Min: box.Lo.Vec3(), Max: box.Hi.Vec3()}, s.now, s.now+ahead)
	a.found = a.found[:0]
	for _, index := range a.near {
		if k := s.at(index); k != nil && k.Sent != nil {
			bounds := k.bounds(s.now, s.now+ahead)
			a.found = append(a.found, nearTrack{k, bounds.Gap(point)})
		}
	}
	if len(a.found) > most {
		slices.SortStableFunc(a.found, func(a, b nearTrack) int { return cmp.Compare(a.urgency(), b.urgency()) })
	}
	a.most = a.most[:0]
	for _, near := range a.found {
		if near.gap <= distance && len(a.most) < most {
			a.most = append(a.most, near.track)
		}
	}
	return a.most
}

// urgency puts a floor ahead of zones that are about as near.
func (n nearTrack) urgency() float64 {
	const headStart = 2
	if n.track.of.Solid {
		return n.gap - headStart
	}
	return n.gap
}
