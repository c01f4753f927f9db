package lagcomp

import (
	"cmp"
	"slices"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/internal/sim/mover"
	"github.com/surefoot-go/surefoot/plugins/attach"
)

// passengers is the broad phase for riders, on the server. A rider is drawn fixed to its
// carrier, away from its own position, so a shot finds it by way of the carriers near its line.
type passengers struct {
	// seats are sorted by carrier. They include those that a shooter may not have seen vacated yet.
	seats []seat
	// reach is the furthest that any rider is drawn from the character on foot that carries it.
	reach float64
	// until is the server time up to which seats and reach are kept. A change of ride clears it.
	until time.Duration
	// search counts the searches, and around is their memory.
	search uint64
	around []ecs.Entity
}

type seat struct{ carrier, rider ecs.Entity }

// isRecent reports whether a shooter may still draw the ride before the change, or the easing from it.
func (r *rides) isRecent(now time.Duration) bool {
	return now-r.since < 2*longestRewind+attach.Ease
}

func (p *passengers) list(app *ecs.App, now time.Duration) {
	p.seats, p.reach, p.until = p.seats[:0], 0, now+time.Second
	ecs.Each(app, func(e ecs.Entity, r *rides) {
		if r.after != (seating{}) {
			p.seats = append(p.seats, seat{r.after.carrier, e})
		}
		if r.before != (seating{}) && r.isRecent(now) {
			p.seats = append(p.seats, seat{r.before.carrier, e})
		}
		p.reach = max(p.reach, reachOf(app, e, now, nil))
	})
	slices.SortFunc(p.seats, func(a, b seat) int { return cmp.Compare(a.carrier.ID(), b.carrier.ID()) })
}

// reachOf returns how far view.rewind can put a character from the character on foot that carries it.
func reachOf(app *ecs.App, e ecs.Entity, now time.Duration, above []ecs.Entity) float64 {
	r := ecs.Get[rides](app, e)
	if r == nil || slices.Contains(above, e) {
		return 0
	}
	reach := exact.Len(r.after.seat) + reachOf(app, r.after.carrier, now, append(above, e))
	if !r.isRecent(now) {
		return reach
	}
	return max(reach+attach.FarthestEase, exact.Len(r.before.seat)+reachOf(app, r.before.carrier, now, append(above, e)))
}

// appendPassengers appends at least the riders that a shooter may have drawn within a radius of a line, unless the list has them.
func (v *view) appendPassengers(near []ecs.Entity, from, to mgl64.Vec3, radius float64) []ecs.Entity {
	p := &v.passengers
	if now := v.server.Time(); now >= p.until {
		p.list(v.app, now)
	}
	if len(p.seats) == 0 {
		return near
	}
	p.search++
	for _, e := range near {
		if r := ecs.Get[rides](v.app, e); r != nil {
			r.listedIn = p.search
		}
	}
	radius += p.reach + ecs.Resource[mover.Store](v.app).LargestCapsule
	// The shooter is not rewound, so its own passengers can be anywhere.
	p.around = append(v.server.AppendNearLine(p.around[:0], v.viewer, from, to, radius, v.proxyTime), v.shooter)
	for _, e := range p.around {
		near = p.appendLoad(near, v.app, e)
	}
	return near
}

// appendLoad appends a character if it has ridden, and all that it carries.
func (p *passengers) appendLoad(near []ecs.Entity, app *ecs.App, e ecs.Entity) []ecs.Entity {
	if r := ecs.Get[rides](app, e); r != nil {
		if r.visitedIn == p.search {
			return near
		}
		if r.visitedIn = p.search; r.listedIn != p.search {
			near = append(near, e)
		}
	}
	i, _ := slices.BinarySearchFunc(p.seats, e.ID(), func(s seat, id uint32) int { return cmp.Compare(s.carrier.ID(), id) })
	for ; i < len(p.seats) && p.seats[i].carrier.ID() == e.ID(); i++ {
		if p.seats[i].carrier == e && ecs.Alive(app, p.seats[i].rider) {
			near = p.appendLoad(near, app, p.seats[i].rider)
		}
	}
	return near
}
