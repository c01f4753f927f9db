package world

import (
	"slices"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/internal/sim/motor"
)

const (
	// resampleEvery is how often the server sends a new sample of an object in flight, and tests one at rest.
	resampleEvery = 100 * time.Millisecond
	// easeTime is how long a client takes to bring an object onto a new path. The easing ends, unlike
	// a deck's, so that by the time a player can react to another's kick the object is drawn where it is.
	easeTime = 200 * time.Millisecond
)

// looseTrack is the part of a track that only a loose object has.
type looseTrack struct {
	// reached is the last step to which the sample from has been flown.
	from, reached Motion
	// testAt is when the server next tests whether the object should still be at rest, or still be held.
	testAt time.Duration
	// shiftedAt is when a deck last took the object along.
	shiftedAt time.Duration
	// fallsFrom is the height at which the object's descent began, if falls. fellOut says that the game has been told.
	fallsFrom      float64
	falls, fellOut bool

	// drawnFrom is the sample that a client's last frame drew the object by, if drawn.
	drawnFrom Motion
	drawnAt   time.Duration
	drawn     bool
	// offset is how far from its path the object was drawn at easedFrom.
	offset    mgl64.Vec3
	easedFrom time.Duration
}

// noteLoose begins a new piece's part in the list of loose objects, if it is one.
func (s *Scenery) noteLoose(k *Track) {
	if k.loose != nil {
		s.loose = slices.DeleteFunc(s.loose, func(other *Track) bool { return other == k })
	}
	if k.loose = nil; k.form.Loose != 0 {
		k.loose = new(looseTrack)
		s.loose = append(s.loose, k)
	}
}

func (s *Scenery) dropGoneLoose() {
	s.loose = slices.DeleteFunc(s.loose, func(k *Track) bool {
		if !k.IsLive() {
			k.loose = nil
		}
		return k.loose == nil
	})
}

// Pose returns where the piece is drawn at a world time. Unlike At it flies a loose object, so it is not for steps.
func (k *Track) Pose(t time.Duration) collision.Pose {
	if k.loose == nil {
		return k.At(t)
	}
	pose, offset := k.looseAt(k.motionAt(t), t), k.loose.eased(t)
	if offset[1] < 0 { // it may be eased down from a height that it has since lost
		above := pose.Position.Add(mgl64.Vec3{offset[0], 0, offset[2]})
		if hit, blocked := k.scenery.world.At(t).Sweep(k.ballAt(above), mgl64.Vec3{0, offset[1], 0}); blocked {
			offset[1] = float64(offset[1] * hit.Fraction)
		}
	}
	pose.Position = pose.Position.Add(offset)
	return pose
}

// looseAt returns the object's pose by one of its samples.
func (k *Track) looseAt(m *Motion, t time.Duration) collision.Pose {
	s, l := k.scenery, k.loose
	piece, level := Sample{Shape: k.Shape, ID: k.ID, Motion: m}, s.world.At(t)
	if m.Holder != 0 {
		if holder, known := s.HolderPose(m.Holder); known {
			return piece.Held(holder, level)
		}
	}
	if *m != l.from || t < l.reached.Since {
		l.from, l.reached = *m, *m
	}
	if s.publishes {
		return s.flyFrom(&piece, &l.reached, level, t)
	}
	// By a newer sample a crate may be at rest, and so in its own way.
	wasOff := k.off
	k.off, s.inFlight = true, true
	defer func() { k.off, s.inFlight = wasOff, false }()
	return s.flyFrom(&piece, &l.reached, level, t)
}

func (l *looseTrack) eased(t time.Duration) mgl64.Vec3 {
	return exact.Scale(l.offset, 1-min(float64(max(t-l.easedFrom, 0))/float64(easeTime), 1))
}

// EaseLoose ends a client's frame, once characters have been drawn. It hides the shift of each loose object that
// has a new path. The paths are compared at the last frame, so a player's own kick, which begins there, has no shift.
func (s *Scenery) EaseLoose(smooth bool) {
	const unseen = 1e-6
	s.dropGoneLoose()
	for _, k := range s.loose {
		l, m := k.loose, k.motionAt(s.now)
		if *m != l.drawnFrom && l.drawn && smooth {
			t := min(max(m.Since, l.drawnAt), s.now)
			if shift := k.looseAt(&l.drawnFrom, t).Position.Sub(k.looseAt(m, t).Position); exact.Len(shift) > unseen {
				l.offset, l.easedFrom = l.eased(t).Add(shift), t
			}
		}
		l.drawnFrom, l.drawnAt, l.drawn = *m, s.now, true
	}
}

// Resample calls renew for each of the server's loose objects that is due a new motion: it has flown on, has lost
// what it rested on, has been carried away, or has been dropped. holds says whether a holder still has an object.
// It calls lost for an object that has fallen out of the world, and again at the next test if the object is still out.
func (s *Scenery) Resample(holds func(k *Track, holder components.NetID) bool, renew func(k *Track, m Motion), lost func(k *Track, again bool)) {
	s.dropGoneLoose()
	for _, k := range s.loose {
		m := k.motions[len(k.motions)-1]
		if m.For > 0 && s.now-m.Since < resampleEvery || m.For == 0 && s.now < k.loose.testAt {
			continue
		}
		// Each has its own phase, so that objects which were made together are not tested together.
		k.loose.testAt = s.now.Truncate(resampleEvery) + resampleEvery + time.Duration(k.Slot%10)*resampleEvery/10
		next := k.resample(m, holds)
		if next.Choices = m.Choices; next != m {
			renew(k, next)
		}
		wasOut := k.loose.fellOut
		if k.loose.fellOut = k.loose.hasFallenOut(&next, s.world.Level.FallOutHeight); k.loose.fellOut {
			lost(k, wasOut)
		}
	}
}

// hasFallenOut notes an object's new sample, and reports whether it is below a height, or with none has fallen very far.
func (l *looseTrack) hasFallenOut(m *Motion, height *float64) bool {
	const longestFall = 1000 // metres
	if !l.falls {
		l.fallsFrom = m.Position[1]
	}
	if l.falls = m.Velocity[1] < 0; height != nil {
		return m.Position[1] < *height
	}
	return l.falls && m.Position[1] < l.fallsFrom-longestFall
}

func (k *Track) resample(m Motion, holds func(k *Track, holder components.NetID) bool) Motion {
	// These are in metres. A held object's position serves only to find who must be sent it.
	const carriedFar, dislodged = 2, 0.005
	s := k.scenery
	piece, level := Sample{Shape: k.Shape, ID: k.ID}, s.world.At(s.now)
	switch {
	case m.Holder != 0 && !holds(k, m.Holder):
		return Launch(k.dropped(&m), s.now)
	case m.Holder != 0:
		if pose := k.looseAt(&m, s.now); exact.Distance(pose.Position, m.Position) > carriedFar {
			m.Since, m.Position = s.now, pose.Position
		}
	case m.For > 0:
		m.For = forever
		if s.flyOn(&piece, &m, level, s.now); m.For > 0 {
			m.For = longestFlight
		}
	default:
		woken, wasOff := Launch(m.start(), s.now), k.off
		k.off = true // or it would collide with itself
		next := s.step(&piece, &woken, level)
		if k.off = wasOff; next.For > 0 || exact.Distance(next.Position, m.Position) > dislodged {
			return woken
		}
	}
	return m
}

// dropped returns the pose from which a held object falls. It does not follow a holder that has
// respawned far away, and it goes along with the deck under it.
func (k *Track) dropped(m *Motion) collision.Pose {
	const stillNear = 5 // metres
	s := k.scenery
	last := s.world.CarriedPlace(Place{m.Position, m.Yaw}, max(m.Since, s.now-filedAround), s.now)
	pose, level := collision.Pose{Position: last.Position, Yaw: last.Yaw}, s.world.At(s.now)
	if holder, known := s.HolderPose(m.Holder); known {
		held := (&Sample{Shape: k.Shape, Motion: m}).Held(holder, level)
		if exact.Distance(held.Position, pose.Position) <= stillNear {
			pose.Position, pose.Yaw = held.Position, held.Yaw
		}
	}
	if hit, found := level.DeckUnder(pose.Position, motor.DeckBelow); found {
		pose.Velocity = hit.Body.Path.At(s.now).VelocityAt(pose.Position)
	}
	return pose
}
