package proxy

import (
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/internal/netcode/snapshot/picture"
	"github.com/surefoot-go/surefoot/internal/netcode/snapshot/replica"
)

// Interpolate shows every entity as it was at the proxy time, with decks as they are at worldTime.
func (s *Set) Interpolate(dt, worldTime time.Duration) {
	now := s.Time()
	if s.world.Scenery != nil {
		s.sceneryCode.show(s, worldTime) // first, since riders are placed by their decks
	}
	for _, e := range s.entities {
		if e.next != nil && e.next.TimeAt(now) >= e.next.Since {
			s.takeEvents(e, now+time.Hour)
			e.replica = e.next
			e.next = nil
		}
		rp := e.replica
		switch {
		case e.despawning:
		case e == s.own:
			s.showOwn(e, now)
		case rp == nil || rp.Audience == replica.CharacterOwner:
			// The client is about to own it, or has just stopped.
			if (rp == nil || rp.Gone) && now >= e.keepUntil {
				s.despawn(e)
			}
		case rp.Gone && hasEnded(rp, now) && e.next == nil:
			s.takeEvents(e, now+time.Hour)
			s.despawn(e)
		case !e.entity.IsZero() || rp.TimeAt(now) >= rp.Samples[0].Time && !s.lacksDeck(rp, rp.TimeAt(now)):
			s.show(e, dt, worldTime)
		}
	}
	s.drawMet()
	if s.world.Scenery != nil {
		s.sceneryCode.ease(s.world.Scenery, !s.Smoother.Off)
	}
}

// hasEnded reports whether a removed entity has been drawn up to its removal. One at rest has nothing left to show.
func hasEnded(rp *replica.Replica, proxyTime time.Duration) bool {
	return proxyTime >= rp.GoneAt && (rp.TimeAt(proxyTime) >= rp.GoneAt || rp.Resting() && rp.TimeAt(proxyTime) >= rp.Samples[len(rp.Samples)-1].Time)
}

// showOwn gives the client's own character the newest of its replicated components.
func (s *Set) showOwn(e *remote, now time.Duration) {
	rp := e.replica
	if rp != nil && rp.Audience == replica.CharacterOwner && s.kindOf(rp) == e.kind && ecs.Alive(s.app, e.entity) {
		rp.At(now) // lets it drop old samples
		s.showReplicated(e, replica.Span{From: rp.Newest(), To: rp.Newest()})
	}
}

func (s *Set) show(e *remote, dt, worldTime time.Duration) {
	rp := e.replica
	now := rp.TimeAt(s.Time())
	if e.glidesAt(now) && s.store.ECS.Alive(e.entity) {
		s.glide(e, now, dt)
	} else {
		s.showAnew(e, now, dt, worldTime)
	}
	if !e.ownerShown && now >= rp.Since {
		s.showOwner(e)
	}
	e.lastSnapshot = rp.Latest
	s.takeEvents(e, now)
}

// showAnew finds the samples around the entity's own time, and draws it between them.
func (s *Set) showAnew(e *remote, now, dt, worldTime time.Duration) {
	rp := e.replica
	e.glide.replica = nil
	span, overdue := rp.At(now)
	fields := span
	if span.Share >= 1 {
		fields = replica.Span{From: span.To, To: span.To}
	}
	if rp.Format().Kind == replica.Thing {
		s.spawn(e, nil)
		s.showReplicated(e, fields)
		s.carryOn(e, span, overdue, dt)
		return
	}
	kind := s.kindOf(rp)
	rows := &kind.Rows
	s.spawn(e, kind)
	if e.format == rp.Format() && s.startGlide(e, rows, &span, now) {
		s.glide(e, now, dt)
		s.noteConveyor(s.store.Movement(e.entity), worldTime)
		return
	}
	s.showReplicated(e, fields)
	fields = picture.Uncut(rows, fields)
	e.mixer.Begin(rows, s.store.ECS, e.entity, &fields)
	e.mixer.Mix(rows, s.store.ECS, e.entity, &fields)
	settleMode(s.store.Movement(e.entity), rows, &span, &fields)
	view := picture.View{Format: rows, World: s.world, History: rp, Span: span, ProxyTime: now, WorldTime: worldTime, Overdue: overdue}
	s.place(e, &view, dt)
	e.mixer.Stale(&rows.Position[0], &rows.Position[1], &rows.Position[2], &rows.Yaw)
}

func (s *Set) showOwner(e *remote) {
	var owner components.Owner
	if e.replica.Audience == replica.Owner {
		owner.Client = s.client
	}
	ecs.Set(s.app, e.entity, owner)
	e.ownerShown = true
}

// place gives a character its place in the world, and hides the jump where a guess proves wrong.
func (s *Set) place(e *remote, view *picture.View, dt time.Duration) {
	state, shown := s.store.Movement(e.entity), s.store.Shown(e.entity)
	seen := view.See()
	if view.LacksDeck() {
		seen.Place = e.last.Place
		seen.Velocity = mgl64.Vec3{}
	} else if view.Overdue > 0 {
		view.Extrapolate(&seen, state.Grounded(), timeToStop(view.Format, e.replica))
	}
	switch {
	case !e.drawn || seen.Teleports != e.last.Teleports:
		dropOffset(shown)
	case e.guessed && e.hasNewSample():
		expected := exact.AddScaled(e.last.Position, e.last.Velocity, dt.Seconds())
		s.Smoother.HideJump(shown, expected.Sub(seen.Position), exact.Turn(seen.Yaw, e.last.Yaw))
	}
	e.last = seen
	e.drawn = true
	e.guessed = view.Overdue > 0

	state.Position = seen.Position
	state.Yaw = seen.Yaw
	state.Velocity = seen.Velocity
	s.noteConveyor(state, view.WorldTime)
	s.Smoother.draw(e, shown, &seen.Position, seen.Yaw, dt)
}

// noteConveyor gives a proxy the velocity of the conveyor that it stands on, which no snapshot carries.
func (s *Set) noteConveyor(state *components.Movement, worldTime time.Duration) {
	if state.Inherited = (mgl64.Vec3{}); state.Grounded() {
		state.Inherited = s.world.At(worldTime).ConveyorUnder(state.Position, state.Capsule.Radius)
	}
}

// hasNewSample reports whether one has come since the entity was last drawn.
func (e *remote) hasNewSample() bool {
	return e.replica.Latest != e.lastSnapshot
}

// takeEvents notes the events that are due by a time.
func (s *Set) takeEvents(e *remote, by time.Duration) {
	for event := e.replica.NextEvent(by); event != nil; event = e.replica.NextEvent(by) {
		switch {
		case !ecs.Alive(s.app, e.entity) || e == s.own:
		case event.Type == replica.Gap:
			s.Notices = append(s.Notices, Notice{Entity: e.entity, Kind: MissedEvents})
		default:
			s.Notices = append(s.Notices, Notice{Entity: e.entity, Kind: Emitted, Event: *event})
		}
	}
}
