package systems

import (
	"fmt"
	"time"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/internal/netcode/wire"
	"github.com/surefoot-go/surefoot/net"
)

func (c *Client) receive(dt time.Duration) error {
	c.core.kinds.Age(dt)
	if !c.connected() {
		return nil
	}
	c.restoreOwn()
	// A frozen client has not been listening, so it cannot blame the server.
	c.link.Silence += min(dt, time.Second)
	for c.connected() {
		packet, ok := c.link.Receive()
		if !ok {
			break
		}
		c.link.Handled(c.handle(packet))
	}
	c.proxies.Advance(dt)
	switch {
	case !c.connected():
	case c.link.Conn.Err() != nil:
		c.end(wire.WithRefusal(c.link.Conn.Err(), refusalCauses))
	case c.link.Silence > c.timeout:
		c.hangUp(fmt.Sprintf("timed out: the server sent nothing for %v", c.timeout))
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
		return c.core.world.ReadSwitch(&c.reader)
	case kind == wire.KindControl && packet.Reliable:
		return c.readControl()
	case kind == wire.KindSnapshot:
		return c.readSnapshot()
	case kind == wire.KindScenery:
		return c.readScenery(packet.Data)
	case kind == wire.KindCorrection:
		return c.readCorrection()
	case kind == wire.KindAnnouncement:
		return c.readAnnouncement()
	case kind == wire.KindMessage:
		c.link.CountMessage(packet)
		return c.core.catalog.ReceiveMessage(&c.reader, 0, ecs.Entity{})
	case kind == wire.KindReceipt && packet.Reliable:
		return c.link.ReadReceipt(&c.reader)
	}
	return wire.ErrKind
}

func (c *Client) readWelcome() error {
	var welcome wire.Welcome
	if err := welcome.Read(&c.reader); err != nil {
		return err
	}
	c.welcomed = true
	c.link.Stats.Client = components.ClientID(welcome.Client)
	c.sender.PacketRate = welcome.PacketRate
	c.sender.SnapshotInterval = welcome.Interval
	c.link.LimitMessages(welcome.PacketRate)
	c.proxies.Welcome(&welcome)
	c.log.Info("joined", "client", c.link.Stats.Client, "addr", c.link.Stats.Addr)
	return nil
}

func (c *Client) readSnapshot() error {
	var head wire.Snapshot
	head.Read(&c.reader)
	if err := c.reader.Err(); err != nil {
		return err
	}
	before := c.proxies.Snapshot()
	if isNews, err := c.proxies.ReadSnapshot(&c.reader, &head); !isNews {
		return err
	}
	c.sender.Acknowledge(c.proxies.Snapshot(), c.proxies.Ack())
	if c.proxies.Snapshot() == before {
		return nil // each of its datagrams has the same head
	}
	c.link.Stats.RTT = head.RTT
	if c.hasCharacter() {
		c.owner.HearSnapshot(&head)
	}
	return nil
}

// readScenery reads a chunk, and the part of a snapshot that may follow it in the packet.
func (c *Client) readScenery(packet []byte) error {
	isNews, err := c.proxies.ReadScenery(&c.reader)
	if isNews {
		c.sender.AcknowledgeChunks(c.proxies.Scenery.Ack)
	}
	rest := packet[len(packet)-c.reader.Len()/8:]
	switch {
	case err != nil || len(rest) == 0:
		return err
	case wire.Open(&c.reader, rest) != wire.KindSnapshot:
		return wire.ErrKind
	}
	return c.readSnapshot()
}

func (c *Client) readCorrection() error {
	if err := c.correction.Read(&c.reader, &c.core.catalog.Types); err != nil {
		return err
	}
	if c.hasCharacter() {
		c.owner.HearCorrection(&c.correction)
	}
	return nil
}

func (c *Client) readAnnouncement() error {
	if err := c.announcement.Read(&c.reader, &c.core.catalog.Types); err != nil {
		return err
	}
	if c.owner != nil {
		c.owner.HearAnnouncement(&c.announcement)
	}
	return nil
}
