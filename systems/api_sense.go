package systems

import (
	"errors"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/internal/sim/contact"
	"github.com/surefoot-go/surefoot/internal/sim/mover"
	"github.com/surefoot-go/surefoot/internal/sim/world"
	"github.com/surefoot-go/surefoot/internal/valid"
)

// MaxNear is the most characters that [SenseHandle.Near] returns.
const MaxNear = contact.MaxNear

// SenseHandle tells a step what its character touches, and which characters are near. Owner
// and server get the same answers. Others are extrapolated from the newest snapshot that the
// owner had to the time of the move. An immediate effect senses the server's newest snapshot.
type SenseHandle struct {
	declared *core
	asSeen   bool
}

// Sense lets a plugin's steps ask about other characters within so many metres, up to 100.
// Every owner is sent all characters in that range at the full rate, so ask for no more
// than you need. Zero is enough for Contacts, and to Find a character that the state names.
func Sense(app *ecs.App, metres float64) SenseHandle {
	declaring(app, "Sense")
	c := coreOf(app)
	if app.Fail(valid.Range("the distance to sense", metres, 0, 100)) == nil {
		c.world.Sense(metres)
	}
	return SenseHandle{declared: c}
}

// AsSeen returns a handle whose Near, Find and Sweep give each character the position, yaw and
// capsule that the player saw as the move began. Use it to aim a blow. A character that the
// server controls senses others where the server draws them. Call it from a plugin's Build.
func (h SenseHandle) AsSeen() SenseHandle {
	c := made(h.declared)
	declaring(c.app, "AsSeen")
	c.app.Include(viewing{})
	h.asSeen = true
	return h
}

func (h SenseHandle) of(m *Move) *mover.Runner {
	made(h.declared)
	return m.bound()
}

func (h SenseHandle) seer(m *Move) contact.Seer {
	if h.asSeen {
		return (*seer)(m)
	}
	return nil
}

// Contacts returns the floors, walls and characters touched so far in this move, in order,
// each once. In Finish that is the whole move. The result is valid until the next call.
func (h SenseHandle) Contacts(m *Move) []collision.Contact { return h.of(m).Contacts() }

// Near returns the characters whose feet are within a distance of this character's feet, nearest first. It looks no
// further than the app's plugins have asked Sense for. The result is valid until the next call.
func (h SenseHandle) Near(m *Move, metres float64) []components.Other {
	return h.of(m).Solver.Near(metres, h.seer(m))
}

// Complete reports whether Near has every character within a distance, apart from any that
// Interest.Priority hides from the owner. It is false past MaxNear characters, past the distance
// given to Sense, when the owner's link has no room for all, and for a round trip after a long teleport.
func (h SenseHandle) Complete(m *Move, metres float64) bool {
	return h.of(m).Solver.Complete(metres, h.seer(m))
}

// Find returns a character that is in range, or whose ID is in a components.NetID field of this
// character's predicted state. If a step has stored the ID of a character out of range, that
// character is found from a round trip later. If an effect has, it is found at once.
func (h SenseHandle) Find(m *Move, id components.NetID) (components.Other, bool) {
	return find(h.of(m), id, h.seer(m))
}

func find(r *mover.Runner, id components.NetID, seer contact.Seer) (components.Other, bool) {
	if c := r.Other(id); c != nil {
		if other := r.Solver.Describe(c, seer); r.Solver.InRange(c, &other) || r.Names(id) {
			return other, true
		}
	}
	return components.Other{}, false
}

// Sweep returns the first character in range that this character would touch if it moved by way, and
// the fraction of way at which they touch. It ignores the level, Blocks and layers. skip may be nil.
func (h SenseHandle) Sweep(m *Move, way mgl64.Vec3, skip func(components.Other) bool) (components.Other, float64, bool) {
	return h.of(m).Solver.Sweep(way, skip, h.seer(m))
}

// Ride makes this character a passenger of another for the next move: it can Find the carrier
// at any distance, and blocks nobody. Call it in each move of the ride. Plugin attach is built on it.
func (h SenseHandle) Ride(m *Move, id components.NetID) { h.of(m).Books.Meeting.Carrier = id }

// OfOther returns another character's state, if SenseHandle.Find would find that character. Only the
// proxy fields are current: the other fields have their spawn values. It needs Sense, and reports false
// for a kind that lacks the state.
func (h StateHandle[T]) OfOther(m *Move, id components.NetID) (value T, ok bool) {
	r, state := m.bound(), made(h.state)
	if _, found := find(r, id, nil); !found {
		return value, false
	}
	return mover.StateOfOther[T](r, state, r.Other(id))
}

// Seated tells [SenseHandle.AsSeen] that a passenger is drawn at a seat: an offset from its carrier's feet, when
// the carrier faces -Z. seatOf reads the carrier and the seat from the proxy fields of a state, and gives a carrier
// of zero for a character on foot. Call it from a plugin's Build. Package attach is built on it.
func Seated[T any](app *ecs.App, state StateHandle[T], seatOf func(T) (carrier components.NetID, seat mgl64.Vec3)) {
	c := declaring(app, "Seated")
	c.seats = append(c.seats, func(r *mover.Runner, other *world.Character) (components.NetID, mgl64.Vec3) {
		if value, ok := mover.StateOfOther[T](r, made(state.state), other); ok {
			return seatOf(value)
		}
		return 0, mgl64.Vec3{}
	})
}

// seatFunc returns the carrier and the seat of a character in a move's set.
type seatFunc func(r *mover.Runner, other *world.Character) (carrier components.NetID, seat mgl64.Vec3)

// seer finds characters where a move's player saw them.
type seer Move

// Seen implements contact.Seer.
func (s *seer) Seen(c *world.Character, other *components.Other) {
	// Characters can mount each other in a ring.
	const longestChain = 8
	s.runner.Seen(c, other)
	if s.runner.Solver.Set.Whole && len(s.runner.World.Crowd.Guests) == 0 || s.chain == longestChain {
		return
	}
	for _, seatOf := range s.core.seats {
		carrier, seat := seatOf(s.runner, c)
		if carrier == 0 {
			continue
		}
		if earlier, _ := seatOf(s.runner, s.runner.Earliest(c)); earlier != carrier {
			return // it is still drawn on its way to the seat
		}
		if carrier == s.ID {
			other.Position = (*Move)(s).StartOnDeck().Add(exact.RotateY(seat, s.State.Yaw))
		} else if by := s.runner.Solver.Character(carrier); by != nil {
			passenger := *other // Describe uses the same memory again
			s.chain++
			drawn := s.runner.Solver.Describe(by, s)
			s.chain--
			*other = passenger
			other.Position = drawn.Position.Add(exact.RotateY(seat, drawn.Yaw))
		}
		return
	}
}

// viewing gives each move the times of the frame before it, which was on the screen when the player acted.
type viewing struct{}

func (viewing) Build(app *ecs.App) error {
	c := coreOf(app)
	Input[mover.Screen](app)
	c.world.Crowd.Recalls, c.world.Crowd.Guests = true, map[components.NetID]world.Guest{}
	var drawn time.Duration
	var remember ecs.System = func(time.Duration) error {
		drawn = c.client.ProxyTime()
		return nil
	}
	var note ecs.System = func(time.Duration) error {
		own, _ := c.client.Character()
		if screen := ecs.Get[mover.Screen](app, own); screen != nil {
			screen.Follow(c.client.Time(), drawn, &c.client.proxies.Sets, c.store.Settings(own).Blocks)
		}
		return nil
	}
	app.AtStart(func() error {
		if c.client == nil {
			return nil
		}
		return errors.Join(
			app.AddSystem(ecs.Receive, "sense.remember", remember, ecs.Before(ClientReceive)),
			app.AddSystem(ecs.Simulate, "sense.note", note, ecs.Before(ClientPredict)),
		)
	})
	return nil
}
