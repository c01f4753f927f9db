package systems

import (
	"errors"
	"slices"
	"time"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/internal/replica"
	"github.com/surefoot-go/surefoot/internal/wire"
)

// handOverWait is how long a character that the client has lost control of
// stays, waiting to be sent as a proxy.
const handOverWait = 250 * time.Millisecond

// remoteEntity is one of the server's entities, as a client knows it. It lasts
// while the client controls it or is sent it.
type remoteEntity struct {
	id components.NetID
	// entity is zero until the moment of its first snapshot is shown.
	entity              ecs.Entity
	isCharacter, doomed bool
	replica             *replica.Replica
	// ownerShown says that components.Owner matches the replica.
	ownerShown bool
	// keepUntil is the proxy time up to which it stays with nothing to show.
	keepUntil time.Duration

	// settled says which of rows.proxied hold just their lanes of settledAt.
	settled   []bool
	settledAt []uint32

	// last is how it was drawn in the previous frame, if drawn is set.
	last         sighting
	drawn, guess bool
	lastSnapshot int64
}

// Possessed tells a client's game that it has been given a character, or has
// had its character respawned or its level changed. Its input has been reset, with the view set.
type Possessed struct{}

// Released tells a client's game that it no longer controls a character.
type Released struct{}

func (c *Client) remote(id components.NetID) *remoteEntity {
	r := c.byID[id]
	if r == nil {
		r = &remoteEntity{id: id}
		c.entities, c.byID[id] = append(c.entities, r), r
	}
	return r
}

func (r *remoteEntity) adopt(rp *replica.Replica) {
	if r.replica != nil {
		rp.Follow(r.replica)
	}
	r.replica, r.ownerShown = rp, false
}

// create puts the entity in the world, if it is not there.
func (c *Client) create(r *remoteEntity, isCharacter bool) {
	app := c.core.app
	if !ecs.Alive(app, r.entity) {
		r.entity, r.isCharacter, r.ownerShown = app.World().NewEntity(c.core.history), false, false
		ecs.Set(app, r.entity, r.id)
		ecs.Set(app, r.entity, components.Proxy)
		ecs.Set(app, r.entity, components.Owner{})
		ecs.Emit(app, r.entity, Spawned{})
	}
	if isCharacter && !r.isCharacter {
		c.core.makeCharacter(r.entity)
		r.isCharacter, r.settled = true, nil
	}
}

func (c *Client) doom(r *remoteEntity) {
	if r.doomed {
		return
	}
	r.doomed = true
	delete(c.byID, r.id)
	if ecs.Alive(c.core.app, r.entity) {
		ecs.Emit(c.core.app, r.entity, Despawned{})
	}
}

// despawn ends the frame, after the game has heard of what is to go.
func (c *Client) despawn(time.Duration) error {
	c.entities = slices.DeleteFunc(c.entities, func(r *remoteEntity) bool {
		if r.doomed {
			ecs.RemoveEntity(c.core.app, r.entity)
		}
		return r.doomed
	})
	return nil
}

// readControl takes a character from the server, or gives one up.
func (c *Client) readControl() error {
	control, core := &c.control, c.core
	if err := control.Read(&c.reader, &core.types); err != nil {
		return err
	}
	if parting := &control.Parting; len(parting.Counts) > 0 && c.controlling() {
		c.settleEvents(parting.Events, parting.Counts)
	}
	id := components.NetID(control.Entity)
	again := c.controlling() && c.owner.id == id
	if !again {
		c.letGo()
	}
	if id == 0 {
		return nil
	}
	r := c.remote(id)
	c.create(r, true)
	e, shown := r.entity, *core.shownOf(r.entity)
	core.unpackInto(e, control.State)
	state := *core.movementOf(e)
	core.resetInput(e, state.ViewYaw, state.ViewPitch)
	*core.shownOf(e) = components.Shown{Position: state.Position, Yaw: state.Yaw}
	if r.drawn && r.last.cuts == uint32(state.Teleports) {
		c.hideJump(core.shownOf(e), shown.Position.Sub(state.Position), 0)
	}
	r.drawn, r.settled = false, nil
	c.takeControl(r, control, again)
	ecs.Emit(core.app, e, Possessed{})
	return nil
}

func (c *Client) takeControl(r *remoteEntity, control *wire.Control, again bool) {
	app, previous := c.core.app, c.owner
	c.owner = newOwner(c.core, r, control)
	counts := ecs.Get[components.EventCounts](app, r.entity).OfType[:len(c.core.events)]
	if again {
		c.owner.ledger = previous.ledger
		c.settleEvents(control.Events, counts)
	} else {
		c.owner.ledger.Open(counts)
		// These have happened since the server handed it over.
		for i := range control.Events {
			c.core.deliver(r.entity, &control.Events[i])
		}
	}
	c.markOwn(r.entity)
}

func (c *Client) markOwn(e ecs.Entity) {
	ecs.Set(c.core.app, e, c.owner.backup)
	ecs.Set(c.core.app, e, components.Predicted)
	ecs.Set(c.core.app, e, components.Owner{Client: c.stats.Client})
}

var errOwnRemoved = errors.New("the game removed the client's own character, which has been made again: only the server can take it away, with Despawn or Release")

// restoreOwn makes the client's character again if the game has removed it. The
// server still has it, and would otherwise wait for its moves for ever.
func (c *Client) restoreOwn() {
	if c.owner == nil || c.controlling() {
		return
	}
	r := c.owner.remoteEntity
	c.create(r, true)
	c.core.unpackInto(r.entity, newest(&c.owner.backup).After)
	state := c.core.movementOf(r.entity)
	c.core.resetInput(r.entity, state.ViewYaw, state.ViewPitch)
	c.markOwn(r.entity)
	ecs.Emit(c.core.app, r.entity, Possessed{})
	c.faults = errors.Join(c.faults, errOwnRemoved)
}

// letGo turns the client's character back into a proxy.
func (c *Client) letGo() {
	if c.controlling() {
		app, r := c.core.app, c.owner.remoteEntity
		ecs.Remove[components.SavedMoves](app, r.entity)
		ecs.Set(app, r.entity, components.Proxy)
		ecs.Set(app, r.entity, components.Owner{})
		// Its first frame as a proxy is smoothed from here.
		state := c.core.movementOf(r.entity)
		r.last = sighting{Pose: Pose{Position: state.Position, Yaw: state.Yaw}, cuts: uint32(state.Teleports)}
		r.drawn, r.guess, r.keepUntil = true, true, c.ProxyTime()+handOverWait
		ecs.Emit(app, r.entity, Released{})
	}
	c.owner = nil
}
