package systems

import (
	"time"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/internal/netcode/snapshot/proxy"
)

// interpolate shows every entity as it was at the proxy time.
func (c *Client) interpolate(dt time.Duration) error {
	c.proxies.Smoother.Off = c.NoSmoothing
	c.proxies.Interpolate(dt, c.Time())
	c.deliverNotices()
	return nil
}

// despawn ends the frame, after the game has heard of what is to go.
func (c *Client) despawn(time.Duration) error {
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
			ecs.Emit(c.core.app, notice.Entity, Despawned{})
		case proxy.Emitted:
			c.core.deliver(notice.Entity, &notice.Event)
		}
	}
	c.proxies.Notices = c.proxies.Notices[:0]
}
