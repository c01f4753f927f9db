package systems

import (
	"errors"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/internal/netcode/predict"
)

// Possessed tells a client's game that it has been given a character, or has
// had its character respawned, or its kind or level changed. Its input has been reset,
// with the view set.
type Possessed struct{}

// Released tells a client's game that it no longer controls a character.
type Released struct{}

// Character returns the character that the client controls, once it has one.
func (c *Client) Character() (ecs.Entity, bool) {
	if !c.hasCharacter() {
		return ecs.Entity{}, false
	}
	return c.owner.Entity, true
}

// hasCharacter allows for a game that removes the entity from the world by itself.
func (c *Client) hasCharacter() bool { return c.owner != nil && ecs.Alive(c.core.app, c.owner.Entity) }

// readControl takes a character from the server, or gives one up.
func (c *Client) readControl() error {
	control := &c.control
	if err := control.Read(&c.reader, &c.core.catalog.Types); err != nil {
		return err
	}
	if final := &control.FinalEvents; len(final.Counts) > 0 && c.hasCharacter() {
		c.owner.SettleEvents(final.Events, final.Counts)
		c.deliverOwnEvents()
	}
	id := components.NetID(control.Entity)
	if !c.hasCharacter() || c.owner.ID != id {
		c.release()
	}
	if id == 0 {
		return nil
	}
	e := c.proxies.Own(control)
	c.deliverNotices()
	c.owner = predict.New(c.core.store.Runner, &c.proxies.Sets, &c.proxies.Scenery.Views, e, control, c.owner)
	c.deliverOwnEvents()
	c.possess(e)
	return nil
}

// possess gives the entity what marks it as the client's own, and tells the game.
func (c *Client) possess(e ecs.Entity) {
	app, state := c.core.app, c.core.store.Movement(e)
	c.core.store.ResetInput(e, c.owner.Kind, state.ViewYaw, state.ViewPitch)
	ecs.Set(app, e, c.owner.Component())
	ecs.Set(app, e, components.Predicted)
	ecs.Set(app, e, components.Owner{Client: c.link.Stats.Client})
	ecs.Emit(app, e, Possessed{})
	c.syncOwnSpans()
}

// release turns the client's character, if any, back into a proxy.
func (c *Client) release() {
	if c.hasCharacter() {
		c.core.deliverOwed(c.owner.Entity, c.core.spans.OwnersEnds(c.owner.Entity))
		ecs.Remove[components.SavedMoves](c.core.app, c.owner.Entity)
		ecs.Emit(c.core.app, c.owner.Entity, Released{})
	}
	c.proxies.Disown()
	c.owner = nil
}

var errOwnRemoved = errors.New("the game removed the client's own character, which has been made again: only the server can take it away, with Despawn or Release")

// restoreOwn makes the client's character again if the game has removed it. The
// server still has it, and would otherwise wait for its moves for ever.
func (c *Client) restoreOwn() {
	if c.owner == nil || c.hasCharacter() {
		return
	}
	e := c.proxies.RespawnOwn()
	c.deliverNotices()
	c.owner.Restore(e)
	c.possess(e)
	c.faults = errors.Join(c.faults, errOwnRemoved)
}
