package systems

import (
	"fmt"
	"time"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/internal/netcode/wire"
)

// LevelChanged tells a client's game that another level is in play. Movement.Level has no Name.
type LevelChanged struct{ Name string }

// Time returns the world time at which to draw the level's bodies: the client's
// own character's, or ProxyTime if it has none.
func (c *Client) Time() time.Duration {
	if c.hasCharacter() {
		return c.core.store.Clock(c.owner.Entity).World
	}
	return c.ProxyTime()
}

// ProxyTime returns the server time at which proxies are shown.
func (c *Client) ProxyTime() time.Duration { return c.proxies.Time() }

// Level returns the level as it is at Time, for queries.
func (c *Client) Level() collision.Moment { return c.LevelAt(c.Time()) }

// LevelAt returns the level as it is at a world time.
func (c *Client) LevelAt(t time.Duration) collision.Moment {
	if c.core == nil {
		panic("systems: this Client is not part of an app: list it in ecs.New")
	}
	return c.core.world.At(t)
}

func (c *Client) readLevel() error {
	var wanted wire.Level
	if err := wanted.Read(&c.reader); err != nil {
		return err
	}
	level, err := c.core.world.Find(&wanted, c.LoadLevel)
	if err != nil {
		c.hangUp(fmt.Sprintf("cannot load level %q: %v", wanted.Name, err))
		return nil
	}
	if isOther := c.core.world.Receive(&wanted, level); isOther {
		ecs.Emit(c.core.app, ecs.Entity{}, LevelChanged{wanted.Name})
	}
	return nil
}
