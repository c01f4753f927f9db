package world

import (
	"slices"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/exact"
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
func (s *Scenery) Resample(holds func(k *Track, holder components.NetID) bool, renew func(k *Track, m Motion)) {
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
	}
}

func (k *Track) resample(m Motion, holds func(k *Track, holder components.NetID) bool) Motion {
	// These are in metres. A held object's position serves only to find who must be sent it.
	const carriedFar, dislodged = 2, 0.005
	s := k.scenery
	piece, level := Sample{Shape: k.Shape, ID: k.ID}, s.world.At(s.now)
	switch {
	case m.Holder != 0 && !holds(k, m.Holder):
		return Launch(collision.Pose{Position: k.droppedAt(&m), Yaw: m.Yaw}, s.now)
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

// droppedAt returns where a held object falls from. It does not follow a holder that has respawned far away.
func (k *Track) droppedAt(m *Motion) mgl64.Vec3 {
	const stillNear = 5 // metres
	if at := k.looseAt(m, k.scenery.now).Position; exact.Distance(at, m.Position) <= stillNear {
		return at
	}
	return m.Position
}
