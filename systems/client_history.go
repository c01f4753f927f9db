package systems

import (
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
)

// SavedMoves returns the moves that the client may have to send or run again, oldest
// first, or nil if it has no character. Their numbers are consecutive. The slice is
// for inspection: do not write to it, or keep it past the next Update.
func (c *Client) SavedMoves() []components.SavedMove {
	if !c.hasCharacter() {
		return nil
	}
	return c.owner.Moves()
}

// ProxySamples returns the samples that a proxy is interpolated between, oldest
// first, or nil for any other entity. The slice is for inspection, like SavedMoves.
func (c *Client) ProxySamples(e ecs.Entity) []components.ProxySample {
	if c.core == nil {
		return nil
	}
	return c.proxies.Samples(IDOf(c.core.app, e))
}
