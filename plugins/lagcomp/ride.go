package lagcomp

import (
	"slices"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/plugins/attach"
	"github.com/surefoot-go/surefoot/systems"
)

// rides is a character's last change of carrier, on the server. A shooter may not have seen the change yet.
type rides struct {
	before, after seating
	// since is the proxy time from which viewers draw the change.
	since time.Duration
	// listedIn is the last search whose own list had the character, and visitedIn the last that reached it as a passenger.
	listedIn, visitedIn uint64
}

// seating is where a character rides. The zero value is on foot.
type seating struct {
	carrier ecs.Entity
	seat    mgl64.Vec3
}

// noteRides keeps every character's rides.
func noteRides(app *ecs.App, server *systems.Server, p *passengers) {
	ecs.Get[rides](app, ecs.Entity{}) // registers the type, which a query cannot
	note := func(e ecs.Entity) {
		var last rides
		if kept := ecs.Get[rides](app, e); kept != nil {
			last = *kept
		}
		var now seating
		if carrier, seat, riding := attach.CarrierOf(app, e); riding {
			now = seating{carrier, seat}
		}
		if now != last.after {
			ecs.Set(app, e, rides{before: last.after, after: now, since: server.Time()})
			p.until = 0
		}
	}
	ecs.On(app, func(e ecs.Entity, _ attach.Mounted) { note(e) })
	ecs.On(app, func(e ecs.Entity, _ attach.Dismounted) { note(e) })
}

// rewind returns a character as the shooter drew it at a proxy time, which for a passenger is fixed to its
// carrier. above lists the passengers that it carries, in case characters have mounted each other in a ring.
func (v *view) rewind(e ecs.Entity, proxyTime time.Duration, above []ecs.Entity) (systems.Pose, time.Duration, bool) {
	pose, at, existed := v.server.RewindFor(v.viewer, e, proxyTime, v.worldTime)
	if e == v.shooter {
		state := ecs.Get[components.Movement](v.app, e)
		return systems.Pose{Position: state.Position, Yaw: state.Yaw, Deck: state.Deck}, at, true
	}
	ride := ecs.Get[rides](v.app, e)
	if ride == nil {
		return pose, at, existed
	}
	seated := func(s seating, t time.Duration, onFoot mgl64.Vec3) mgl64.Vec3 {
		if ecs.Alive(v.app, s.carrier) && !slices.Contains(above, s.carrier) {
			if by, _, ok := v.rewind(s.carrier, t, append(above, e)); ok {
				if t == proxyTime {
					pose.Deck = by.Deck
				}
				return by.Position.Add(exact.RotateY(s.seat, by.Yaw))
			}
		}
		return onFoot
	}
	age := at - ride.since
	if age < 0 {
		pose.Position = seated(ride.before, proxyTime, pose.Position)
		return pose, at, existed
	}
	pose.Position = seated(ride.after, proxyTime, pose.Position)
	if age < attach.Ease {
		then, _, _ := v.server.RewindFor(v.viewer, e, proxyTime-age, v.worldTime)
		jump := seated(ride.before, proxyTime-age, then.Position).Sub(seated(ride.after, proxyTime-age, then.Position))
		pose.Position = pose.Position.Add(attach.Eased(jump, age))
	}
	return pose, at, existed
}
