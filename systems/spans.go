package systems

import (
	"time"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/internal/netcode/pace"
	"github.com/surefoot-go/surefoot/internal/netcode/predict"
	"github.com/surefoot-go/surefoot/internal/netcode/spans"
	"github.com/surefoot-go/surefoot/internal/netcode/wire"
)

// deliver gives the game a character's event, unless that would break the pairing of starts and
// ends. It reports whether it did.
func (c *core) deliver(who ecs.Entity, event *wire.Payload, audience spans.Audience) bool {
	pairs := c.spans.Hear(who, event, audience)
	if pairs {
		c.catalog.Events[event.Type].Deliver(who, event)
	}
	return pairs
}

// deliverOwnEvents gives the game the events of its own character, or takes them back. A correction
// can list an end ahead of its start, so an event that does not pair up is tried again after the others.
func (c *Client) deliverOwnEvents() {
	o := c.owner
	for {
		waiting := o.Events[:0]
		for i := range o.Events {
			if !c.deliverOwn(&o.Events[i]) {
				waiting = append(waiting, o.Events[i])
			}
		}
		if len(waiting) == len(o.Events) {
			break
		}
		o.Events = waiting
	}
	o.Events = o.Events[:0]
}

func (c *Client) deliverOwn(event *predict.Event) bool {
	who := c.owner.Entity
	if !event.Retracted {
		return c.core.deliver(who, &event.Payload, spans.Owner)
	}
	pairs := c.core.spans.Retract(who, &event.Payload)
	if pairs {
		c.core.catalog.Events[event.Type].Retract(who, &event.Payload)
	}
	return pairs
}

// deliverOwed gives events to this app's game alone.
func (c *core) deliverOwed(who ecs.Entity, events []wire.Payload) {
	for i := range events {
		c.deliver(who, &events[i], spans.Server)
	}
}

// closeSpans ends the spans of a character that is leaving this app. Every other app does the same for itself.
func (c *core) closeSpans(who ecs.Entity) {
	if ecs.Alive(c.app, who) {
		c.spans.Refresh(who)
	}
	c.deliverOwed(who, c.spans.Ends(who))
}

// emitOwed has the server emit events as if a step had, so that the owner and proxies hear them too.
func (s *Server) emitOwed(n *netEntity, events []wire.Payload) {
	if len(events) == 0 {
		return
	}
	s.change(n, wire.CauseEffect, func(m *Move) {
		for i := range events {
			payload := m.runner.Emit(s.core.catalog.Events[events[i].Type])
			payload.Type, payload.Data = events[i].Type, events[i].Data
		}
	})
}

// refreshSpans comes before a change that loses some of a character's state.
func (s *Server) refreshSpans(n *netEntity) {
	s.deliverUnchecked()
	s.core.spans.Refresh(n.Entity)
}

// endSpans comes before a reset of all of a character's state.
func (s *Server) endSpans(n *netEntity) {
	s.refreshSpans(n)
	s.emitOwed(n, s.core.spans.Ends(n.Entity))
}

// syncSpans follows any change to a character's state that no step made.
func (s *Server) syncSpans(n *netEntity) {
	s.deliverUnchecked()
	if !n.despawning {
		s.emitOwed(n, s.core.spans.Differences(n.Entity, spans.Server))
	}
}

// syncOwnSpans follows any state from the server, which may have come without some of its events.
func (c *Client) syncOwnSpans() {
	c.core.deliverOwed(c.owner.Entity, c.core.spans.Differences(c.owner.Entity, spans.Owner))
}

// syncProxySpans follows the first sight of a proxy, or a gap in its events.
func (c *Client) syncProxySpans(e ecs.Entity) {
	c.core.deliverOwed(e, c.core.spans.Differences(e, spans.Viewer))
	if c.core.spans.MarkInferred(e) {
		if c.inferredAt == nil {
			c.inferredAt = map[ecs.Entity]time.Duration{}
		}
		c.inferredAt[e] = c.ProxyTime()
		c.inferences = append(c.inferences, inference{e, c.ProxyTime()})
	}
}

// inference is a proxy whose spans were inferred from its state, at a proxy time.
type inference struct {
	proxy ecs.Entity
	at    time.Duration
}

// checkInferences ends the spans that only a guess had, once any stall must be over.
func (c *Client) checkInferences() {
	wait := pace.LongestStall(pace.MaxPatience) + pace.IdleAbove
	for len(c.inferences) > 0 && (c.ProxyTime()-c.inferences[0].at).Abs() > wait {
		e, at := c.inferences[0].proxy, c.inferences[0].at
		c.inferences = c.inferences[1:]
		if newest, waits := c.inferredAt[e]; !waits || newest != at {
			continue
		}
		if delete(c.inferredAt, e); ecs.Alive(c.core.app, e) {
			c.core.deliverOwed(e, c.core.spans.Unfounded(e))
		}
	}
}

// forgetRemoved ends the spans of the characters that the game has removed from the world by itself.
func (c *Client) forgetRemoved() {
	tracker, alive := &c.core.spans, func(e ecs.Entity) bool { return ecs.Alive(c.core.app, e) }
	for e, found := tracker.Removed(alive); found; e, found = tracker.Removed(alive) {
		c.core.closeSpans(e)
		tracker.Forget(e)
	}
}
