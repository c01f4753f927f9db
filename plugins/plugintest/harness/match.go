package harness

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/net/simlink"
	"github.com/surefoot-go/surefoot/systems"
)

// Config describes a match. The zero value is a server with no abilities on a flat floor.
type Config struct {
	// Plugins returns the plugins that server and clients share. It is called
	// once for each, so that they share no memory.
	Plugins func() []ecs.Plugin
	// Server is the server's role plugin. Its Listener is replaced.
	Server *systems.Server
	// ServerPlugins are the server's alone.
	ServerPlugins []ecs.Plugin
	// TickRate is the server's frames a second. Default 60.
	TickRate float64
	// Seed drives the links' faults.
	Seed uint64
}

// Match is a server, and the clock that runs it and its players.
type Match struct {
	App    *ecs.App
	Server *systems.Server
	// Network is the server's listener, and holds the clock.
	Network *simlink.Network

	plugins func() []ecs.Plugin
	ticks   metronome
	players []*Player
}

// New builds a match at time zero, with no players.
func New(config Config) (*Match, error) {
	m := &Match{Server: cmp.Or(config.Server, &systems.Server{}), Network: simlink.New(config.Seed), plugins: config.Plugins}
	if m.plugins == nil {
		m.plugins = func() []ecs.Plugin { return nil }
	}
	var err error
	if m.ticks, err = newMetronome("TickRate", cmp.Or(config.TickRate, 60), 0); err != nil {
		return nil, err
	}
	m.Server.Listener = m.Network
	if m.App, err = ecs.New(slices.Concat(m.plugins(), config.ServerPlugins, []ecs.Plugin{m.Server})...); err != nil {
		return nil, err
	}
	return m, nil
}

// Now returns the simulated time.
func (m *Match) Now() time.Duration { return m.Network.Now() }

// FreezeServer makes the server run no tick for a while. Its next tick is given all that time.
func (m *Match) FreezeServer(d time.Duration) { m.ticks.frozenUntil = m.Now() + d }

// Run plays for a while. It runs every tick and frame that falls within it, up
// to and including its end, the server's first where they fall together. It
// stops at the first error of any app, such as a client's disconnection.
func (m *Match) Run(d time.Duration) error {
	if d < 0 {
		return fmt.Errorf("harness: cannot run for %v", d)
	}
	for end := m.Now() + d; ; {
		next := m.ticks.next()
		for _, p := range m.players {
			next = min(next, p.frames.next())
		}
		if m.Network.Advance(min(next, end) - m.Now()); next > end {
			return nil
		}
		if dt, ok := m.ticks.beat(next); ok {
			if err := m.App.Update(dt); err != nil {
				return fmt.Errorf("server: %w", err)
			}
		}
		for i, p := range m.players {
			if dt, ok := p.frames.beat(next); ok {
				if err := p.frame(dt); err != nil {
					return fmt.Errorf("player %d: %w", i+1, err)
				}
			}
		}
	}
}

// RunUntil plays until done returns true, asking every millisecond, and fails after limit.
func (m *Match) RunUntil(limit time.Duration, done func() bool) error {
	for end := m.Now() + limit; !done(); {
		if m.Now() >= end {
			return fmt.Errorf("harness: still waiting after %v", limit)
		}
		if err := m.Run(time.Millisecond); err != nil {
			return err
		}
	}
	return nil
}

// metronome beats at a rate with no drift from rounding.
type metronome struct {
	rate                     float64
	beats                    int64
	start, last, frozenUntil time.Duration
}

func newMetronome(name string, rate float64, now time.Duration) (metronome, error) {
	if !(rate >= 0.01 && rate <= 1e5) {
		return metronome{}, fmt.Errorf("harness: %s is %v, want 0.01 to 100000", name, rate)
	}
	return metronome{rate: rate, start: now, last: now}, nil
}

func (t *metronome) next() time.Duration {
	return t.start + time.Duration(float64(t.beats+1)*float64(time.Second)/t.rate)
}

// beat reports whether a frame runs now, and the time since the last that did.
func (t *metronome) beat(now time.Duration) (time.Duration, bool) {
	if t.next() > now {
		return 0, false
	}
	if t.beats++; now < t.frozenUntil {
		return 0, false
	}
	dt := now - t.last
	t.last = now
	return dt, true
}
