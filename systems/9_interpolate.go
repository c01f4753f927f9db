package systems

import (
	"time"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/internal/netcode/snapshot/proxy"
	"github.com/surefoot-go/surefoot/internal/netcode/spans"
)

// interpolate shows every entity as it was at the proxy time.
func (c *Client) interpolate(dt time.Duration) error {
	c.proxies.Smoother.Off = c.NoSmoothing
	c.proxies.Interpolate(dt, c.Time())
	c.deliverNotices()
	c.checkInferences()
	return nil
}

// despawn ends the frame, after the game has heard of what is to go.
func (c *Client) despawn(time.Duration) error {
	c.forgetRemoved()
	c.proxies.RemoveDespawned()
	return nil
}

// deliverNotices tells the game what the last call into package proxy has done.
func (c *Client) deliverNotices() {
	for i := range c.proxies.Notices {
		switch notice := &c.proxies.Notices[i]; notice.Kind {
		case proxy.Spawned:
			ecs.Emit(c.core.app, notice.Entity, Spawned{})
		case proxy.Despawned:
			c.core.closeSpans(notice.Entity)
			c.core.spans.Forget(notice.Entity)
			ecs.Emit(c.core.app, notice.Entity, Despawned{})
		case proxy.Emitted:
			c.core.deliver(notice.Entity, &notice.Event, spans.Viewer)
		case proxy.MissedEvents:
			c.syncProxySpans(notice.Entity)
		case proxy.KindChanged:
			ecs.Emit(c.core.app, notice.Entity, KindChanged{notice.From.Name, notice.To.Name})
		}
	}
	c.proxies.Notices = c.proxies.Notices[:0]
}
