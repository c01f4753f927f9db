package forced

import (
	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/systems"
)

// deckBelow is how far over a moving deck a position can be, in metres, and still go along with it.
const deckBelow = 4

// deckFrame is the deck that a character's forced moves are relative to, and where the last move had it.
type deckFrame struct {
	number   uint16
	position mgl64.Vec3
	yaw      float64
}

// anchor notes the deck under each position. If that moves, the position goes into its space,
// so that it is still on the same spot when an effect has reached the owner.
func (c *chain) anchor(level collision.Moment) {
	for i := range c.Legs {
		l := &c.Legs[i]
		if l.Shape != aimed && l.Shape != radial {
			continue
		}
		hit, found := level.DeckUnder(l.vector(), deckBelow)
		if !found {
			continue
		}
		l.Of = hit.Deck
		if pose := hit.Body.Path.At(level.Time()); pose.Velocity != (mgl64.Vec3{}) || pose.Spin != 0 {
			l.Vector = narrow(pose.ToLocal(l.vector()))
			if l.Shape == aimed {
				l.Shape = aimedAboard
			} else {
				l.Shape = radialAboard
			}
		}
	}
}

func (l *leg) isAboard() bool { return l.Shape == aimedAboard || l.Shape == radialAboard }

func (l *leg) isAimed() bool { return l.Shape == aimed || l.Shape == aimedAboard }

func pathOf(m *systems.Move, deck uint16) collision.Path {
	if deck != 0 {
		if body := m.Level().Body(int(deck) - 1); body != nil {
			return body.Path
		}
	}
	return nil
}

// inWorld returns a leg with its position, if it has one, where the position's deck is at the end of the move.
func (l leg) inWorld(m *systems.Move) leg {
	if !l.isAboard() {
		return l
	}
	path := pathOf(m, l.Of)
	if path == nil {
		return leg{Shape: line, Ticks: l.Ticks} // the deck has gone, and the position with it
	}
	l.Vector = narrow(path.At(m.Level().Time()).ToWorld(l.vector()))
	if l.Shape == aimedAboard {
		l.Shape = aimed
	} else {
		l.Shape = radial
	}
	return l
}

// renumber keeps hold of a deck that the character has built, as the server's piece takes over.
func (s *State) renumber(m *systems.Move) {
	s.deck.number = m.Renumbered(s.deck.number)
	for i := range s.legs {
		if l := &s.legs[i]; l.Of != 0 && l.Shape != onCurve {
			l.Of = m.Renumbered(l.Of)
		}
	}
}

// deckFor returns the deck that the moves are relative to: the target's deck, or else the deck last stood on.
func (s *State) deckFor(m *systems.Move) uint16 {
	if ruler := s.ruler(); ruler >= 0 {
		if l := s.current(ruler); l.isAimed() || l.Shape == toTarget {
			return l.Of
		}
	}
	switch {
	case m.State.Grounded() || m.State.Deck != 0:
		return m.State.Deck
	case s.deck.number == 0 && m.State.Inherited != (mgl64.Vec3{}):
		if hit, found := m.Level().DeckUnder(m.State.Position, deckBelow); found {
			return hit.Deck
		}
	}
	return s.deck.number
}

// followDeck turns the legs with the deck. If an overridden character is not standing on the deck,
// it returns how far the deck takes the character in this move, and how much of that the motor will not do by itself.
func (s *State) followDeck(m *systems.Move) (carried, rest mgl64.Vec3) {
	number := s.deckFor(m)
	path := pathOf(m, number)
	if path == nil {
		s.deck = deckFrame{}
		return carried, rest
	}
	last, now := path.At(m.Time), path.At(m.Level().Time())
	if number == s.deck.number {
		last.Position, last.Yaw = s.deck.position, s.deck.yaw // an update may have shifted it since
	}
	s.deck = deckFrame{number, now.Position, now.Yaw}
	turn := exact.Turn(last.Yaw, now.Yaw)
	if turn != 0 || now.Position != last.Position {
		s.carryLegs(last, now, turn)
	}
	if s.ruler() < 0 || m.State.Deck == number || now.Position == last.Position && turn == 0 {
		return carried, rest
	}

	carried = now.ToWorld(last.ToLocal(m.Start)).Sub(m.State.Position)
	if m.State.Mode != components.Falling {
		return carried, carried
	}
	// In the air it has the deck's velocity, so that it still goes along once the moves are over.
	velocity := now.VelocityAt(m.State.Position.Add(carried))
	if ruler := s.ruler(); !s.moves[ruler].vertical(s.current(ruler)) && !s.current(ruler).isAimed() {
		velocity[1] = m.State.Inherited[1]
	}
	m.State.Velocity = exact.RotateY(m.State.OwnVelocity(), turn).Add(velocity)
	m.State.Inherited = velocity
	return carried, exact.AddScaled(carried, velocity, -m.Seconds)
}

func (s *State) carryLegs(last, now collision.Pose, turn float64) {
	s.resume = exact.RotateY(s.resume, turn)
	for i := range s.legs {
		switch l := &s.legs[i]; {
		case (l.Shape == aimed || l.Shape == radial) && l.Of == s.deck.number: // the deck has set off since
			l.Vector = narrow(now.ToWorld(last.ToLocal(l.vector())))
		case turn == 0:
		case l.Shape == onCurve:
			l.Amount = float32(exact.WrapAngle(float64(l.Amount) + turn))
		case l.Shape == line || l.Shape == toTarget && l.Of != 0:
			l.Vector = narrow(exact.RotateY(l.vector(), turn))
		}
	}
}

// leaveDecks is for a save, in which no deck has a number. A leg that is under way keeps
// its path, and a leg whose position is on a deck stands still for its time.
func (s *State) leaveDecks() {
	for i := range s.legs {
		switch l := &s.legs[i]; {
		case l.Shape == toTarget && l.Of != 0:
			l.Shape = line
		case l.isAboard():
			*l = leg{Shape: line, Ticks: l.Ticks}
		}
	}
}
