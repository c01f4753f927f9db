package authority

import (
	"time"

	"github.com/surefoot-go/surefoot/internal/netcode/wire"
	"github.com/surefoot-go/surefoot/net"
)

const (
	// largeEvery is the longest time between copies of a correction that needs the reliable channel.
	largeEvery = time.Second
	// A correction is repeated only while the client has been heard within repeatWhileHeard, so that
	// copies do not pile up for a client that has stopped.
	repeatWhileHeard = 60 * time.Millisecond
)

// SendUpdates sends the client whatever is due: a new character, a correction, and acknowledged effects.
// It reports whether it sent a new character.
func (s *Seat) SendUpdates(w *Worker) (given bool) {
	c := s.Character
	if c != nil && (s.controlDue || c.Owner.owesCorrection()) {
		c.prepareToSend(w)
	}
	if c != nil && w.Runner.World.Scenery != nil {
		c.awaitScenery(w)
	}
	if s.controlDue {
		s.sendControl(w)
		given = c != nil
	}
	if c == nil {
		return false
	}
	if c.Owner.owesCorrection() {
		c.sendCorrection(w)
	}
	c.Owner.sendAnnouncement(w)
	return given
}

// owesCorrection reports whether to send a correction now. No correction is sent while the server runs
// idle moves: the owner's missing moves cover the same time, and the owner would replay them on top of the
// idle moves.
func (o *Owner) owesCorrection() bool {
	if o.done == 0 || o.balance.Idling() {
		return false
	}
	return o.corrections.due || o.corrections.inFlight() && o.Seat.Link.Silence < repeatWhileHeard
}

// prepareToSend takes note of what the game has written since the last move. It resets floats
// that are NaN or infinite, which a client would refuse for ever.
func (c *Character) prepareToSend(w *Worker) {
	r := c.bind(w)
	c.Owner.corrections.noticeWrites(r)
	r.Repair(c.lastPlace)
	if fault := r.TakeFault(); fault != nil {
		c.Owner.corrections.remember(r)
		w.noteFault(fault)
	}
}

func (s *Seat) sendControl(w *Worker) {
	control := wire.Control{Epoch: s.epoch, Recent: s.recent, FinalEvents: s.final}
	c := s.Character
	if c != nil {
		r := c.bind(w)
		// The owner's first move will arrive a round trip from now.
		r.WaitUntil(w.Tick.Time() + min(s.Link.Stats.RTT, maxHold).Truncate(wire.Unit))
		r.Books.Meeting.Set = 0
		control.Entity = uint32(c.ID)
		control.Kind = c.Kind.Kind
		control.State = r.Saved()
		control.Events = c.Owner.corrections.events
		c.Owner.last = r.RestingMove(c.Owner.last)
	}
	control.Write(&w.writer, &w.Runner.Catalog.Types)
	s.Link.SendReliable(&w.writer)

	s.told = c
	s.final, s.recent = wire.FinalEvents{}, wire.RecentEvents{}
	s.controlDue = false
	if c != nil {
		c.Owner.corrections.agree()
		c.Owner.corrections.remember(w.Runner)
	}
}

// sendCorrection sends the newest state, every tick until the owner echoes its number.
func (c *Character) sendCorrection(w *Worker) {
	o, r := c.Owner, c.bind(w)
	k, to := &o.corrections, o.Seat.Link
	if k.begin() {
		to.Stats.Corrections++
	}
	responses := w.Hooks.Respond(w.correction.Responses[:0])
	w.correction = wire.Correction{
		Epoch: o.Seat.epoch, Number: k.number, Move: o.done, Cause: k.cause,
		Kind: c.Kind.Kind, State: r.Saved(), Events: k.events, Responses: responses,
	}
	w.correction.Write(&w.writer, &r.Catalog.Types)
	switch {
	case len(w.writer.Data()) <= net.MaxDatagram:
		to.SendDatagram(&w.writer)
	case w.Tick.Now >= k.nextLarge:
		to.SendReliable(&w.writer)
		k.nextLarge = w.Tick.Now + min(2*to.Stats.RTT+w.Tick.SnapshotInterval, largeEvery)
	}
}

// sendAnnouncement repeats the effects that wait for the owner, in as many datagrams as they need.
func (o *Owner) sendAnnouncement(w *Worker) {
	for rest := o.effects.List; len(rest) > 0; {
		part := wire.Announcement{Epoch: o.Seat.epoch, Continues: len(rest) < len(o.effects.List), Effects: rest}
		for {
			part.Write(&w.writer, &w.Runner.Catalog.Types)
			size := len(w.writer.Data())
			if size <= net.MaxDatagram || len(part.Effects) == 1 {
				break
			}
			part.Effects = part.Effects[:max(1, len(part.Effects)*net.MaxDatagram/size)]
		}
		o.Seat.Link.SendDatagram(&w.writer)
		rest = rest[len(part.Effects):]
	}
}
