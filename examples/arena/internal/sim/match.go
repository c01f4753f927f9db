package sim

import (
	"errors"
	"fmt"
	"time"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/net/simlink"
	"github.com/surefoot-go/surefoot/plugins/plugintest/harness"
	"github.com/surefoot-go/surefoot/systems"
)

const (
	settle = 500 * time.Millisecond
	// snapshotInterval is a whole number of server ticks.
	snapshotInterval = 50 * time.Millisecond
)

// match is a scenario's three worlds.
type match struct {
	*harness.Match
	scenario        *scenario
	timeline        timeline
	owner, observer *harness.Player
	// character is the server's entity.
	character ecs.Entity

	pilot pilot
	boxes boxes
	line  line
	// frozenUntil is when the owner's last hitch ends.
	frozenUntil time.Duration
	// departure is why the server dropped a client.
	departure error
	clients   []systems.Stats
}

// timeline fixes the server times of a match before it begins. It must, because
// platforms keep world time and are part of the level that clients join with.
type timeline struct {
	fps float64
	// Clients dial so that frame number lead falls on start, which is t = 0.
	dial, spawn, start time.Duration
	lead               int
}

func (s *scenario) timeline() timeline {
	t := timeline{fps: s.fps}
	frame := t.frames(1)
	// An exchange waits for a frame at one end and a snapshot at the other.
	exchange := s.link.RTT + 2*s.link.Jitter + frame + snapshotInterval
	t.start = (frame + 4*exchange + settle).Truncate(snapshotInterval) + snapshotInterval
	t.spawn = t.start - settle - (exchange - snapshotInterval)
	t.lead = int(t.start.Seconds()*s.fps) - 1
	t.dial = t.start - t.frames(t.lead)
	return t
}

// frames returns the length of n frames, rounded as harness.Player.SetFPS does.
func (t timeline) frames(n int) time.Duration {
	return time.Duration(float64(n) * float64(time.Second) / t.fps)
}

func (t timeline) lineAt(line int) time.Duration { return t.dial + t.frames(t.lead+line) }

// newMatch plays a scenario up to just before t = 0. Its level is found from folder.
func newMatch(s *scenario, folder string) (*match, error) {
	m := &match{scenario: s, timeline: s.timeline(), pilot: pilot{look: s.yaw}}
	m.boxes = boxes{map[string]ecs.Entity{}, map[components.NetID]string{}}
	level, err := s.buildLevel(folder, m.timeline.start)
	if err != nil {
		return nil, err
	}
	m.Match, err = harness.New(harness.Config{
		Plugins: func() []ecs.Plugin { return append(s.abilities(), systems.Movement{Level: level}) },
		Seed:    s.seed,
		Server: &systems.Server{Seed: s.seed, Admit: func(systems.Applicant) (systems.Admission, error) {
			// The character comes later, so that how long it falls does not hang on the handshake.
			return systems.Admission{Position: s.spawn, Spectator: true}, nil
		}},
	})
	if err != nil {
		return nil, err
	}
	if err := m.join(); err != nil {
		return nil, fmt.Errorf("joining: %w", err)
	}
	if err := m.spawn(); err != nil {
		return nil, fmt.Errorf("spawning: %w", err)
	}
	return m, nil
}

func (m *match) runTo(t time.Duration) error { return m.Run(t - m.Now()) }

func (m *match) join() (err error) {
	if err := m.runTo(m.timeline.dial); err != nil {
		return err
	}
	s := m.scenario
	// With loss, no time would be sure to be long enough.
	lossless := simlink.Conditions{RTT: s.link.RTT, Jitter: s.link.Jitter}
	if m.owner, err = m.Dial(harness.PlayerConfig{Link: lossless, FPS: s.fps, Client: &systems.Client{NoCombining: !s.combining}}); err != nil {
		return err
	}
	if m.observer, err = m.Dial(harness.PlayerConfig{Link: lossless, FPS: s.fps}); err != nil {
		return err
	}
	return m.runTo(m.timeline.spawn)
}

func (m *match) spawn() (err error) {
	if m.character, err = m.Server.Spawn(m.scenario.spawn, m.scenario.yaw); err != nil {
		return err
	}
	if err := m.Server.Possess(m.owner.ID(), m.character); err != nil {
		return err
	}
	if err := m.runTo(m.timeline.start - 1); err != nil {
		return err
	}
	if m.owner.Character().IsZero() || m.observer.Sees(m.character).IsZero() {
		return errors.New("the character did not reach both clients")
	}
	return errors.Join(m.owner.Link.SetConditions(m.scenario.link), m.observer.Link.SetConditions(m.scenario.link))
}
