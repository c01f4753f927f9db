package systems

import (
	"errors"
	"fmt"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
)

// Character returns the character that a client controls.
func (s *Server) Character(client components.ClientID) (ecs.Entity, bool) {
	if c := s.byClient[client]; c != nil && ecs.Alive(s.core.app, c.entity()) {
		return c.entity(), true
	}
	return ecs.Entity{}, false
}

// Possess gives a character to a client, taking it from any other client. The client's previous
// character is released.
func (s *Server) Possess(client components.ClientID, e ecs.Entity) error {
	c, noClient := s.joined(client)
	n, noCharacter := s.character(e)
	if err := errors.Join(noClient, noCharacter); err != nil {
		return fmt.Errorf("possessing: %w", err)
	}
	if c.seat.Character != n.character {
		s.possess(c, n)
	}
	return nil
}

// Release puts a character under the server's control, with its input cleared.
// Its client becomes a spectator.
func (s *Server) Release(e ecs.Entity) error {
	n, err := s.character(e)
	if err != nil {
		return fmt.Errorf("releasing: %w", err)
	}
	s.release(n)
	return nil
}

func (s *Server) possess(c *connection, n *netEntity) {
	s.release(n)
	if c.seat.Character != nil {
		s.release(s.byID[c.seat.Character.ID])
	}
	c.seat.Take(&s.authority, n.character)
	c.viewer.Refresh()
	s.setOwner(n, c)
}

func (s *Server) release(n *netEntity) {
	n.abandoned = false
	c := n.owner
	if c == nil {
		return
	}
	if knew := c.seat.Release(&s.authority); knew {
		c.viewer.NoteReleased(n.Source)
	}
	c.viewer.Refresh()
	s.emptyOutbox()
	s.setOwner(n, nil)
}

// restart makes a character's owner, if it has one, begin again from the server's state.
func (s *Server) restart(n *netEntity) {
	if c := n.owner; c != nil {
		c.seat.Restart(&s.authority)
		c.viewer.Refresh()
		s.emptyOutbox()
	}
}

func (s *Server) setOwner(n *netEntity, c *connection) {
	n.owner = c
	if owner := ecs.Get[components.Owner](s.core.app, n.Entity); owner != nil {
		owner.Client = 0
		if c != nil {
			owner.Client = c.Stats.Client
		}
	}
}
