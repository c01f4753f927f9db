package sim

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/systems"
)

// play runs the scenario, and gives each line to emit, which must not keep it.
func (m *match) play(emit func(*line) error) error {
	l := &m.line
	l.Owner.Shown = new(mgl64.Vec3)
	listen(m.owner.App, &l.Owner.Events)
	listen(m.App, &l.Server.Events)
	ecs.On(m.owner.App, func(_ ecs.Entity, c systems.Corrected) { l.Correction = describe(c) })
	ecs.On(m.App, m.noteDeparture)
	m.owner.BeforeFrame = func(dt time.Duration) { m.pilot.drive(m.owner.App, m.owner.Character(), dt) }

	steps, start, builds := m.scenario.steps, m.totals(), m.scenario.builds()
	for i := range m.scenario.lines() {
		l.T = m.scenario.timeOf(i)
		l.Owner.Events = []string{}
		l.Server.Events = []string{}
		l.Correction = nil
		if err := m.advance(m.timeline.lineAt(i) - 1); err != nil {
			return err
		}
		for ; len(steps) > 0 && steps[0].at <= l.T; steps = steps[1:] {
			if err := m.apply(&steps[0]); err != nil {
				return fmt.Errorf("step %d: %w", steps[0].number, err)
			}
		}
		if err := m.advance(m.timeline.lineAt(i)); err != nil {
			return err
		}
		l.Owner.read(m.owner.App, m.owner.Character())
		l.Server.read(m.App, m.character)
		l.Proxy.read(m.observer.App, m.observer.Sees(m.character))
		if builds {
			l.Owner.Boxes = m.boxes.drawnBy(m.owner.App)
			l.Proxy.Boxes = m.boxes.drawnBy(m.observer.App)
		}
		l.Totals = m.totals().since(start)
		if err := emit(l); err != nil {
			return err
		}
	}
	return nil
}

// advance plays to a server time. It fails if either connection ends, at either end.
func (m *match) advance(to time.Duration) error {
	err := m.runTo(to)
	switch {
	case m.departure != nil:
		err = m.departure
	case m.owner.Client.Err() != nil:
		err = fmt.Errorf("the owner lost its connection: %w", m.owner.Client.Err())
	case m.observer.Client.Err() != nil:
		err = fmt.Errorf("the observer lost its connection: %w", m.observer.Client.Err())
	case err == nil:
		return nil
	}
	return fmt.Errorf("the trace ends early, at t = %.3f: %w", m.line.T, err)
}

func (m *match) noteDeparture(_ ecs.Entity, left systems.Left) {
	who := "observer"
	if left.Client == m.owner.ID() {
		who = "owner"
	}
	m.departure = cmp.Or(m.departure, fmt.Errorf("the server lost the %s: %s", who, left.Reason))
}

func (m *match) apply(s *step) error {
	m.pilot.waiting = append(m.pilot.waiting, s)
	if s.clock != nil {
		m.owner.ClockRate = *s.clock
	}
	// A short hitch does not end a long one.
	if until := m.Now() + s.hitch; s.hitch > 0 && until > m.frozenUntil {
		m.frozenUntil = until
		m.owner.Freeze(s.hitch)
	}
	if s.outage > 0 {
		m.owner.Link.Outage(s.outage)
	}
	if s.stall > 0 {
		m.owner.Link.Stall(s.stall)
	}
	var err error
	if s.teleport != nil {
		err = m.Server.Teleport(m.character, *s.teleport)
	}
	return errors.Join(err, m.boxes.apply(m.App, s), affect(m.App, m.character, s))
}

// totals counts since the clients dialled.
func (m *match) totals() totals {
	owner := m.owner.Client.Stats()
	t := totals{Corrections: owner.Corrections, PacketsUp: owner.PacketsOut, BytesUp: owner.BytesOut}
	m.clients = m.Server.Clients(m.clients[:0])
	for _, stats := range m.clients {
		if stats.Client == owner.Client {
			t.Moves = stats.Moves
		} else {
			t.ObserverBytesDown = stats.BytesOut
		}
	}
	return t
}
