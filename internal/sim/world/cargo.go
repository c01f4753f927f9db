package world

import (
	"time"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/internal/sim/geom"
	"github.com/surefoot-go/surefoot/internal/sim/motor"
)

// ShiftCargo comes just before one of the server's bodies takes a new motion. If that puts the body somewhere
// else, as Place and a late helm do, it calls renew to take along each loose object that is on or just over the body.
func (k *Track) ShiftCargo(motion *Motion, renew func(object *Track, m Motion)) {
	// A flight gets clear of a smaller shift by itself, in metres and degrees.
	const leastShift, leastTurn = 0.005, 0.1
	s := k.scenery
	if len(s.loose) == 0 || k.body == nil || k.loose != nil || motion.Since > s.now {
		return
	}
	from, to := k.At(s.now), motion.At(s.now)
	turn := exact.Turn(from.Yaw, to.Yaw)
	if exact.Distance(from.Position, to.Position) < leastShift && max(turn, -turn) < leastTurn {
		return
	}
	over := k.at(from)
	over.Stretch(geom.Vec{Y: motor.DeckBelow})
	s.scratch = s.Within(s.scratch[:0], &over)
	for _, slot := range s.scratch {
		object := s.tracks[slot]
		if pose, aboard := object.isCargoOf(k, s.now); aboard {
			pose.Position, pose.Yaw = to.ToWorld(from.ToLocal(pose.Position)), pose.Yaw+turn
			pose.Velocity = exact.RotateY(pose.Velocity, turn)
			shifted := Launch(pose, s.now)
			shifted.Choices = object.motions[len(object.motions)-1].Choices
			renew(object, shifted)
			object.loose.shiftedAt = s.now
		}
	}
}

// isCargoOf reports whether the track has a loose object that a deck is under, and returns its pose. Of a
// ship's many pieces, only one takes an object along in a tick.
func (k *Track) isCargoOf(deck *Track, now time.Duration) (pose collision.Pose, aboard bool) {
	if !k.IsLive() || k.loose == nil || k.loose.shiftedAt == now {
		return pose, false
	}
	m := &k.motions[len(k.motions)-1]
	if m.Holder != 0 {
		return pose, false
	}
	pose, wasOff := k.looseAt(m, now), k.off
	k.off = true // or a crate would be under itself
	hit, found := k.scenery.world.At(now).Ray(pose.Position, geom.Vec{Y: -motor.DeckBelow - k.Radius()}.Vec3())
	k.off = wasOff
	return pose, found && hit.Body == deck.body
}
