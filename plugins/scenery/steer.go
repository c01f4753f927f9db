package scenery

import (
	"cmp"
	"fmt"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/internal/sim/world"
	"github.com/surefoot-go/surefoot/systems"
)

// Steer gives a body or a zone a velocity and a spin, in metres and degrees a second. The piece
// collides with nothing. Steer can be called in every tick.
func Steer(app *ecs.App, e ecs.Entity, velocity mgl64.Vec3, spin float64) error {
	return change(app, e, "steering", func(c *components.Scenery) error {
		c.Motion.Velocity = velocity
		c.Motion.Spin = spin
		return refuseLoose(c)
	})
}

// Drive moves a body or a zone in a straight line to a place within a time, and stops it there. Clients
// know of the stop in advance, so they do not overshoot it, as they would a stop by Steer.
func Drive(app *ecs.App, e ecs.Entity, to mgl64.Vec3, in time.Duration) error {
	if in <= 0 {
		return fmt.Errorf("driving: the time is %v, want more than 0", in)
	}
	return change(app, e, "driving", func(c *components.Scenery) error {
		c.Motion.Velocity = exact.Scale(to.Sub(c.Motion.Position), 1/in.Seconds())
		c.Motion.For = in
		return refuseLoose(c)
	})
}

// Place teleports a piece, and leaves it at rest. Riders go with the piece, as far as walls let them,
// and so do the loose objects on it. A loose object that is placed falls from there.
func Place(app *ecs.App, e ecs.Entity, position mgl64.Vec3, yaw float64) error {
	return change(app, e, "placing", func(c *components.Scenery) error {
		c.Motion.Position = position
		c.Motion.Yaw = yaw
		c.Places++
		return nil
	})
}

func refuseLoose(c *components.Scenery) error {
	if c.Form.Loose != 0 {
		return errLoose
	}
	return nil
}

// change lets edit give a motion to a piece that has been brought to rest where it is.
func change(app *ecs.App, e ecs.Entity, doing string, edit func(c *components.Scenery) error) error {
	server, s, err := serverOf(app)
	if err != nil {
		return fmt.Errorf("%s: %w", doing, err)
	}
	old := ecs.Get[components.Scenery](app, e)
	if old == nil || !s.Track(old.Number).IsLive() || s.Track(old.Number).ID != systems.IDOf(app, e) {
		return fmt.Errorf("%s: entity %d is no body or zone", doing, e.ID())
	}
	c, pose := *old, (*world.Motion)(&old.Motion).At(server.Time())
	if c.Form.Loose != 0 {
		pose = s.Track(c.Number).Pose(server.Time())
	}
	c.Motion = components.Motion{Since: server.Time(), Position: pose.Position, Yaw: pose.Yaw}
	if err = edit(&c); c.Form.Loose != 0 {
		c.Motion = components.Motion(world.Launch((*world.Motion)(&c.Motion).At(server.Time()), server.Time()))
	}
	if err = cmp.Or(err, s.Check(&c)); err != nil {
		return fmt.Errorf("%s entity %d: %w", doing, e.ID(), err)
	}
	// A course that stays as it is costs no bytes.
	if m := &c.Motion; m.For == 0 && old.Motion.For == 0 && m.Velocity == pose.Velocity && m.Spin == pose.Spin && c.Places == old.Places {
		return nil
	}
	choose(app, s, e, world.Motion(c.Motion), 0, c.Places-old.Places)
	return nil
}

// choose gives one of the server's pieces a motion that a character, or with zero the server, has
// chosen. places is 1 for a cut, which is then a cut for the loose objects that go along too.
func choose(app *ecs.App, s *world.Scenery, e ecs.Entity, motion world.Motion, by components.NetID, places uint8) {
	set := func(k *world.Track, motion world.Motion) {
		e, _ := systems.Find(app, k.ID)
		if c := ecs.Get[components.Scenery](app, e); c != nil {
			c.Places += places
			setMotion(app, s, e, motion)
		}
	}
	k := s.Track(ecs.Get[components.Scenery](app, e).Number)
	k.ShiftCargo(&motion, set)
	set(k, k.Choose(motion, by))
}

// setMotion gives one of the server's pieces a motion that has been checked.
func setMotion(app *ecs.App, s *world.Scenery, e ecs.Entity, motion world.Motion) {
	c := ecs.Get[components.Scenery](app, e)
	c.Motion = components.Motion(motion)
	s.Note(systems.IDOf(app, e), c, false)
}

// DeckOf returns the body made during play on which a character stands, in any world that has both.
func DeckOf(app *ecs.App, character ecs.Entity) (deck ecs.Entity, aboard bool) {
	state := ecs.Get[components.Movement](app, character)
	if state == nil {
		return ecs.Entity{}, false
	}
	s := ecs.Resource[world.Scenery](app)
	if clock := ecs.Get[components.Clock](app, character); clock != nil && s.IsProvisional(state.Deck) {
		return systems.Find(app, clock.Riding.ID)
	}
	if track := s.Track(state.Deck); track != nil {
		return systems.Find(app, track.ID)
	}
	return ecs.Entity{}, false
}

// PlaceOnDeck returns a character's position in the own space of the body that DeckOf returns. Use it for a rule
// such as "stands at the helm". A player learns of a change of course late, so on the server the character's
// world position can be metres from that place on the body.
func PlaceOnDeck(app *ecs.App, character ecs.Entity) (local mgl64.Vec3, aboard bool) {
	deck, aboard := DeckOf(app, character)
	if !aboard {
		return local, false
	}
	state := ecs.Get[components.Movement](app, character)
	pose, _ := PoseOf(app, deck)
	if clock := ecs.Get[components.Clock](app, character); clock != nil {
		if met, rides := world.DeckAsMet(state, clock); rides {
			pose = met
		}
	}
	return pose.ToLocal(state.Position), true
}
