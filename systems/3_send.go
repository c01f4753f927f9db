package systems

import (
	"time"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/internal/netcode/predict"
)

// send sends the owner's moves when one is sealed or the rate allows, and a
// spectator's acknowledgements.
func (c *Client) send(dt time.Duration) error {
	if !c.Joined() {
		return nil
	}
	var owner *predict.Owner
	if c.hasCharacter() {
		owner = c.owner
	}
	c.sender.Send(&c.link, owner, dt)
	c.link.PaceMessages(dt)
	if owner != nil {
		ecs.Set(c.core.app, owner.Entity, owner.Component())
	}
	return nil
}

// Stalled reports whether the server is late to acknowledge the moves of the client's character,
// as during a gap in the connection. A game can show a warning meanwhile.
func (c *Client) Stalled() bool { return c.hasCharacter() && c.sender.Stalled(&c.link, c.owner) }
