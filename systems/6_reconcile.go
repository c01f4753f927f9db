package systems

import (
	"time"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/internal/wire"
)

// readCorrection keeps the newest correction of the frame. Further copies of one
// that has been applied are ignored.
func (c *Client) readCorrection() error {
	in := &c.incoming
	if err := in.Read(&c.reader, &c.core.types); err != nil {
		return err
	}
	o := c.owner
	if !c.controlling() || in.Epoch != o.epoch || !wire.Later(in.Number, o.applied) {
		return nil
	}
	saved := c.saved()
	in.Move = wire.Unwrap(in.Move, wire.MoveBits, saved.Sent)
	if in.Move < saved.Moves[0].Number || in.Move > saved.Sent {
		return nil // a later copy will name a move that is still saved
	}
	if held := &o.correction; !o.hasCorrection || wire.Later(in.Number, held.Number) || in.Number == held.Number && in.Move > held.Move {
		*held, *in, o.hasCorrection = *in, *held, true
	}
	return nil
}

// reconcile rewinds to the server's state, and runs the later moves again.
func (c *Client) reconcile(time.Duration) error {
	if !c.controlling() || !c.owner.hasCorrection {
		return nil
	}
	o, m, correction := c.owner, c.core.move, &c.owner.correction
	c.core.lockWorld()
	defer c.core.unlockWorld()
	m.bind(o.entity, o.id, nil)
	saved, before, worldBefore := c.saved(), *m.State, m.clock.World
	moves := saved.Moves[correction.Move-saved.Moves[0].Number:]
	report := c.describe(correction, &moves[0])

	copy(moves[0].After, correction.State)
	m.restore(correction.State)
	m.emitted = append(m.emitted, correction.Events...)
	if wire.Later(m.clock.Effects, o.effects.newest) {
		o.effects.newest = m.clock.Effects
	}
	for i := range correction.Responses {
		response := &correction.Responses[i]
		c.core.responses[response.Type].layout.Unpack(m.responses[response.Type], response.Data[:])
	}
	for _, hook := range c.core.hooks.correction.Ordered() {
		m.between(hook)
	}

	for _, move := range moves[1:] {
		m.run(move.Input, &o.effects)
		m.save(move.After)
	}
	// If world time has jumped, so has a rider's deck, and there is nothing to hide.
	before.Position = c.core.carried(&before, worldBefore, m.clock.World)
	c.finishReplay(m, &before)
	m.save(newest(saved).After)
	m.fault = nil // the first run of these moves has reported it

	c.settleEvents(m.emitted, m.counts.OfType[:len(c.core.events)])
	m.emitted = m.emitted[:0]
	saved.Acknowledged = max(saved.Acknowledged, correction.Move)
	o.applied, o.hasCorrection, o.corrected, o.wrote, o.open = correction.Number, false, true, false, false
	c.stats.Corrections++
	report.From, report.To = before.Position, m.State.Position
	if report.Cause == 0 {
		c.log.Warn("desync", "correction", report.String())
	}
	ecs.Emit(c.core.app, o.entity, report)
	return nil
}

func (c *Client) finishReplay(m *Move, before *components.Movement) {
	shown := c.core.shownOf(m.Entity)
	if m.State.Teleports != before.Teleports {
		return
	}
	for _, hook := range c.core.hooks.afterReplay.Ordered() {
		m.between(func(m *Move) { hook(m, Replay{Before: before.Position}) })
	}
	c.hideJump(shown, before.Position.Sub(m.State.Position), exact.Turn(m.State.Yaw, before.Yaw))
}

func (c *Client) settleEvents(truth []wire.Payload, counts []uint16) {
	e := c.owner.entity
	c.owner.ledger.Settle(truth, counts,
		func(event *wire.Payload) { c.core.deliver(e, event) },
		func(event *wire.Payload) { c.core.events[event.Type].retract(e, event) })
}

// describe names what differed. The owner still holds its own state for the
// move, so that costs no bandwidth.
func (c *Client) describe(correction *wire.Correction, own *components.SavedMove) Corrected {
	report := Corrected{Move: correction.Move, Cause: Cause(correction.Cause)}
	if c.owner.wrote {
		report.Cause |= CauseOwnerWrite
	}
	for _, field := range c.core.reported {
		if field.Differs(own.After, correction.State) && len(report.Differences) < maxDifferences {
			report.Differences = append(report.Differences, Difference{field.Path, field.Format(own.After), field.Format(correction.State)})
		}
	}
	return report
}
