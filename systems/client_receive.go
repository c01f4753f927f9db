package systems

import (
	"fmt"
	"time"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/internal/replica"
	"github.com/surefoot-go/surefoot/internal/wire"
	"github.com/surefoot-go/surefoot/net"
)

func (c *Client) receive(dt time.Duration) error {
	if !c.connected() {
		return nil
	}
	c.restoreOwn()
	// A frozen client has not been listening, so it cannot blame the server.
	c.silence += min(dt, time.Second)
	before := c.snapshot
	for c.connected() {
		packet, ok := c.link.receive()
		if !ok {
			break
		}
		c.account(c.handle(packet))
	}
	c.playout.Advance(dt)
	switch {
	case !c.connected():
	case c.conn.Err() != nil:
		c.end(withCause(c.conn.Err()))
	case c.silence > c.timeout:
		c.hangUp(fmt.Sprintf("timed out: the server sent nothing for %v", c.timeout))
	case c.snapshot != before:
		c.listBlockers()
	}
	return nil
}

func (c *Client) handle(packet net.Packet) error {
	switch kind := wire.Open(&c.reader, packet.Data); {
	case kind == wire.KindWelcome && packet.Reliable && !c.welcomed:
		return c.readWelcome()
	case !c.welcomed && !packet.Reliable:
		return nil // it has overtaken the welcome
	case !c.welcomed:
	case kind == wire.KindLevel && packet.Reliable:
		return c.readLevel()
	case kind == wire.KindSwitch && packet.Reliable:
		return c.readSwitch()
	case kind == wire.KindControl && packet.Reliable:
		return c.readControl()
	case kind == wire.KindSnapshot:
		return c.readSnapshot()
	case kind == wire.KindCorrection:
		return c.readCorrection()
	case kind == wire.KindAnnouncement:
		return c.readAnnouncement()
	case kind == wire.KindMessage:
		return c.core.receiveMessage(&c.reader, 0, ecs.Entity{})
	}
	return wire.ErrKind
}

func (c *Client) readWelcome() error {
	var welcome wire.Welcome
	if err := welcome.Read(&c.reader); err != nil {
		return err
	}
	c.welcomed, c.stats.Client = true, components.ClientID(welcome.Client)
	c.snapshot, c.serverTime, c.playout.Interval = welcome.Snapshot, welcome.Time, welcome.Interval
	c.reportRate = float64(welcome.PacketRate) / 2 // the rest is for the game's messages
	c.receiver = replica.Receiver{Format: c.core.rows.Format, Interval: welcome.Interval}
	c.log.Info("joined", "client", c.stats.Client, "addr", c.stats.Addr)
	return nil
}

func (c *Client) readLevel() error {
	var wanted wire.Level
	if err := wanted.Read(&c.reader); err != nil {
		return err
	}
	level, err := c.loadLevel(&wanted)
	if err != nil {
		c.hangUp(fmt.Sprintf("cannot load level %q: %v", wanted.Name, err))
		return nil
	}
	if level != c.core.level || wanted.Name != c.core.levelName {
		ecs.Emit(c.core.app, ecs.Entity{}, LevelChanged{wanted.Name})
	}
	c.core.setLevel(wanted.Name, level)
	return nil
}

func (c *Client) loadLevel(wanted *wire.Level) (*collision.Level, error) {
	switch {
	case wanted.Hash == c.core.levelHash:
		return c.core.level, nil
	case wanted.Hash == c.core.firstLevel.Hash():
		return c.core.firstLevel, nil
	case c.LoadLevel == nil:
		return nil, fmt.Errorf("%s, and Client.LoadLevel is not set", levelMismatch(wanted.Hash, c.core.levelHash))
	}
	level, err := c.LoadLevel(wanted.Name)
	if err == nil {
		err = level.Validate()
	}
	if err == nil && level.Hash() != wanted.Hash {
		err = fmt.Errorf("%s", levelMismatch(wanted.Hash, level.Hash()))
	}
	return level, err
}

func (c *Client) readSwitch() error {
	var change wire.Switch
	if err := change.Read(&c.reader, len(c.core.switches)); err != nil {
		return err
	}
	c.core.switches[change.Body] = collision.Switch{On: change.On, At: change.At}
	return nil
}

func (c *Client) readSnapshot() error {
	var head wire.Snapshot
	if head.Read(&c.reader); c.reader.Err() != nil {
		return c.reader.Err()
	}
	number := wire.Unwrap(head.Number, wire.SnapshotBits, c.snapshot)
	if number <= c.snapshot {
		return nil // a later one has said all that this does
	}
	serverTime := time.Duration(wire.Unwrap(head.Time, wire.TimeBits, int64(c.serverTime/wire.Unit))) * wire.Unit
	fresh, err := c.receiver.Read(&c.reader, number, serverTime)
	if err != nil {
		return err
	}
	c.snapshot, c.serverTime, c.hasAck, c.ackDue, c.stats.RTT = number, serverTime, true, true, head.RTT
	c.playout.Arrive(serverTime)
	for _, rp := range fresh {
		c.remote(components.NetID(rp.ID)).adopt(rp)
	}
	if head.Owner && c.controlling() && head.Epoch == c.owner.epoch {
		c.hearServer(&head)
	}
	return nil
}

func (c *Client) readAnnouncement() error {
	if err := c.announcement.Read(&c.reader, &c.core.types); err != nil {
		return err
	}
	if c.owner != nil && c.announcement.Epoch == c.owner.epoch {
		c.owner.effects.hear(c.announcement.Effects)
	}
	return nil
}

func (c *Client) listBlockers() {
	c.core.blockers.clear()
	for _, r := range c.entities {
		if r.replica != nil && !r.replica.Gone {
			c.core.blockers.add(c.core, r.id, r.replica.Newest())
		}
	}
	c.core.blockers.index()
}
