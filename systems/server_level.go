package systems

import (
	"errors"
	"fmt"
	"time"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/internal/netcode/link"
	"github.com/surefoot-go/surefoot/internal/netcode/wire"
	"github.com/surefoot-go/surefoot/internal/valid"
)

// ChangeLevel replaces the level without a reconnect, and despawns all scenery. A client that lacks the level loads
// it by name with Client.LoadLevel, while its character waits for up to the round trip plus 0.75 s. Respawn the
// characters in the same frame. Each owner starts afresh: its held input is cleared, and it hears Possessed.
func (s *Server) ChangeLevel(name string, level *collision.Level) error {
	if err := s.checkLevel(name, level); err != nil {
		return fmt.Errorf("changing the level: %w", err)
	}
	s.despawnAllPieces()
	s.core.world.SetLevel(name, level)
	for _, c := range s.connections {
		if c.Stage != link.Greeting {
			s.core.world.SendLevel(&c.Link)
		}
	}
	for _, n := range s.entities {
		if n.character == nil || !s.alive(n.Entity) {
			continue
		}
		s.restart(n)
		n.character.ForgetDeck()
		s.change(n, wire.CauseTeleport, func(m *Move) {
			m.runner.ForgetEdits()
			m.runner.Place(m.State.Position)
			m.State.Teleports++
		})
	}
	return nil
}

func (s *Server) checkLevel(name string, level *collision.Level) error {
	if err := s.ready(); err != nil {
		return err
	}
	if level == nil {
		return errors.New("the level is nil")
	}
	return errors.Join(valid.Range("the length of its name", len(name), 1, wire.MaxName), level.Validate())
}

// Switch turns one of the level's bodies on or off, after a delay, which may be zero. An owner's moves
// use the switch from when the owner hears of it, so it costs no correction. The call replaces any
// pending switch of the same body.
func (s *Server) Switch(body string, on bool, delay time.Duration) error {
	if err := errors.Join(s.ready(), valid.Range("the delay", delay, 0, time.Hour)); err != nil {
		return fmt.Errorf("switching %q: %w", body, err)
	}
	w := &s.core.world
	index, ok := w.Level.BodyIndex(body)
	if !ok {
		return fmt.Errorf("switching %q: the level has no body of that name", body)
	}
	if changed := w.Switch(index, on, s.Time(), delay); !changed {
		return nil
	}
	for _, c := range s.connections {
		if c.Stage != link.Greeting {
			w.SendSwitch(&c.Link, index)
		}
	}
	return nil
}

// Level returns the level as it is now, for queries.
func (s *Server) Level() collision.Moment { return s.LevelAt(s.Time()) }

// LevelAt returns the level as it is at a world time. Only each body's last
// switch is remembered.
func (s *Server) LevelAt(t time.Duration) collision.Moment {
	if s.core == nil {
		panic("systems: this Server is not part of an app: list it in ecs.New")
	}
	return s.core.world.At(t)
}

// LevelFor returns the level as a client's moves had it at a recent world time: with the scenery
// and the switches that the client had heard of. For any other client id it is LevelAt.
func (s *Server) LevelFor(client components.ClientID, t time.Duration) collision.Moment {
	if c := s.byClient[client]; c != nil && !s.core.world.IsFixed() {
		return c.viewer.Views.LevelAt(&s.core.world, t)
	}
	return s.LevelAt(t)
}
