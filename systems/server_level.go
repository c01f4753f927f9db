package systems

import (
	"errors"
	"fmt"
	"time"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/internal/wire"
)

// ChangeLevel replaces the level without a reconnect. Clients that lack it load
// it by name with Client.LoadLevel, and their characters wait for them for the
// round trip and 0.75 s. Respawn the characters in the same frame. Each owner
// starts afresh: its held input is cleared, and it hears Possessed.
func (s *Server) ChangeLevel(name string, level *collision.Level) error {
	if err := s.checkLevel(name, level); err != nil {
		return fmt.Errorf("changing the level: %w", err)
	}
	s.core.setLevel(name, level)
	for _, p := range s.peers {
		if p.stage != greeting {
			s.sendLevel(p)
		}
	}
	for _, n := range s.entities {
		if !n.isCharacter || !s.alive(n) {
			continue
		}
		if n.pilot != nil {
			s.restart(n.pilot)
		}
		// What it stood on is gone.
		n.spaces = spaceChooser{}
		s.intervene(n, CauseTeleport, func(m *Move) {
			m.motor.Place(m.State.Position)
			m.State.Teleports++
		})
	}
	return nil
}

func (s *Server) checkLevel(name string, level *collision.Level) error {
	if err := s.ready(false); err != nil {
		return err
	}
	if level == nil {
		return errors.New("the level is nil")
	}
	return errors.Join(within("the length of its name", len(name), 1, wire.MaxName), level.Validate())
}

// Switch turns one of the level's bodies on or off, after a delay. An owner who
// hears of it within the delay predicts it exactly; one who meets the body
// before then is corrected. It replaces a switch of that body that is still to come.
func (s *Server) Switch(body string, on bool, delay time.Duration) error {
	if err := errors.Join(s.ready(false), within("the delay", delay, 0, time.Hour)); err != nil {
		return fmt.Errorf("switching %q: %w", body, err)
	}
	c := s.core
	index, ok := c.level.BodyIndex(body)
	if !ok {
		return fmt.Errorf("switching %q: the level has no body of that name", body)
	}
	change := collision.Switch{On: on, At: s.Time() + delay}
	if c.switches[index].IsOn(s.Time()) == on {
		// It is so already, and must not read as the opposite during the delay.
		change.At = 0
		if c.switches[index].On == on {
			return nil
		}
	}
	c.switches[index], s.switchedAt = change, s.Time()+delay
	for _, p := range s.peers {
		if p.stage != greeting {
			s.sendSwitch(p, index)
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
	return s.core.level.At(t, s.core.switches)
}

func (s *Server) sendLevel(p *peer) {
	(&wire.Level{Name: s.core.levelName, Hash: s.core.levelHash}).Write(&s.writer)
	p.send(&s.writer, Reliable)
	for body, initial := range s.core.level.Switches() {
		if s.core.switches[body] != initial {
			s.sendSwitch(p, body)
		}
	}
}

func (s *Server) sendSwitch(p *peer, body int) {
	(&wire.Switch{Body: body, On: s.core.switches[body].On, At: s.core.switches[body].At}).Write(&s.writer)
	p.send(&s.writer, Reliable)
}
