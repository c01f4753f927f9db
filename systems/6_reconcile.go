package systems

import (
	"time"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/exact"
)

// reconcile rewinds to the server's state, and runs the later moves again.
func (c *Client) reconcile(time.Duration) error {
	if !c.hasCharacter() || !c.owner.HasCorrection() {
		return nil
	}
	store, e := c.core.store, c.owner.Entity
	store.Lock()
	defer store.Unlock()
	result := c.owner.Reconcile(plugins{c.core.move})
	if !result.Teleported {
		jump := result.From.Position.Sub(result.To.Position)
		c.proxies.Smoother.HideJump(store.Shown(e), jump, exact.Turn(result.To.Yaw, result.From.Yaw))
	}
	c.deliverOwnEvents()
	c.syncOwnSpans()
	c.link.Stats.Corrections++

	report := newCorrected(&result)
	if report.Causes == 0 {
		c.log.Warn("desync", "correction", report.String())
	}
	ecs.Emit(c.core.app, e, report)
	return nil
}
