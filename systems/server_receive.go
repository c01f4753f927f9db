package systems

import (
	"slices"
	"time"
	"unsafe"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/internal/netcode/link"
	"github.com/surefoot-go/surefoot/internal/netcode/wire"
	"github.com/surefoot-go/surefoot/internal/sim/mover"
	"github.com/surefoot-go/surefoot/internal/sys/prefetch"
	"github.com/surefoot-go/surefoot/net"
)

// heldPacket is one that may reach the game, so a worker leaves it, and all
// after it, for the goroutine that calls Update.
type heldPacket struct {
	net.Packet
	from *connection
}

func (s *Server) receive(dt time.Duration) error {
	s.core.kinds.Age(dt)
	s.frame = dt
	s.realTime += dt
	s.tick.Length = min(dt, mover.MaxFrame)
	s.tick.Dropped = dt - s.tick.Length
	s.tick.Now += s.tick.Length
	s.accept()
	s.admitPending()
	batches := s.share(len(s.connections), s.receiveJob)
	anyEnded := false
	for _, b := range batches {
		for _, held := range b.held {
			s.receiveRest(held)
		}
		anyEnded = anyEnded || b.ended || len(b.held) > 0
		b.clearHeld()
	}
	if anyEnded {
		s.connections = slices.DeleteFunc(s.connections, s.dropIfEnded)
	}
	for _, b := range batches {
		for _, c := range b.fastClocks {
			if !c.Ended() {
				ecs.Emit(s.core.app, c.entity(), ClockAbuse{c.Stats.Client})
			}
		}
		b.fastClocks = nil
	}
	return nil
}

// receiveBatch reads its clients' reports, up to any other packet.
func (s *Server) receiveBatch(worker, batch int) {
	b := s.batches[batch]
	b.ended = false
	for rest := itemsOf(s.connections, b); len(rest) > 0; rest = rest[min(len(rest), readTogether):] {
		s.receiveFirst(s.crew[worker], b, rest)
	}
}

// readTogether is how many clients' packets are fetched at once.
const readTogether = 32

// receiveFirst is receiveBatch for the first few of a list.
func (s *Server) receiveFirst(w *worker, b *batch, list []*connection) {
	connections := list[:min(len(list), readTogether)]
	// Each client's first packet is taken before any is read, so that the
	// processor fetches all their bytes at once.
	var first [readTogether]net.Packet
	var hasFirst [readTogether]bool
	for i, c := range connections {
		prefetchConnections(list[i+1:])
		c.Elapse(s.frame, s.tick.Length)
		first[i], hasFirst[i] = c.NextPacket()
		prefetch.Slice(first[i].Data)
	}
	for i, c := range connections {
		packet, ok := first[i], hasFirst[i]
		for ok && c.Stage == link.Joined && !packet.Reliable && wire.Open(&w.reader, packet.Data) == wire.KindReport {
			c.Handled(s.readReport(w, c, len(packet.Data)))
			packet, ok = c.NextPacket()
		}
		if c.Clock.Abused(s.realTime) {
			b.fastClocks = append(b.fastClocks, c)
		}
		if ok {
			b.hold(c, packet)
			continue
		}
		c.CheckTimeouts()
		b.ended = b.ended || c.Ended()
	}
}

// prefetchConnections asks for what the next few will need, a pointer further each time.
func prefetchConnections(next []*connection) {
	const stages = 3
	if len(next) > stages {
		c := next[stages]
		prefetch.Bytes(unsafe.Pointer(c), unsafe.Offsetof(c.viewer))
	}
	if len(next) > 0 {
		next[0].viewer.PrefetchAcknowledge()
	}
	for before := range min(stages, len(next)) {
		next[before].seat.Prefetch(before)
	}
}

func (s *Server) receiveRest(held heldPacket) {
	c := held.from
	for packet, ok := held.Packet, !c.Closed(); ok; packet, ok = c.NextPacket() {
		c.Handled(s.handle(c, packet))
	}
	c.PaceMessages(0)
	c.CheckTimeouts()
}

func (s *Server) handle(c *connection, packet net.Packet) error {
	w := s.crew[0]
	switch kind := wire.Open(&w.reader, packet.Data); {
	case kind == wire.KindHello && packet.Reliable && c.Stage == link.Greeting && c.pendingHello == nil:
		return s.readHello(c, &w.reader)
	case kind == wire.KindReport && !packet.Reliable && c.Stage != link.Greeting:
		return s.readReport(w, c, len(packet.Data))
	case kind == wire.KindMessage && c.Stage != link.Greeting:
		// A client counts as joined once welcomed, so this can overtake its first report.
		s.join(c)
		c.CountMessage(packet)
		return s.core.catalog.ReceiveMessage(&w.reader, c.Stats.Client, c.entity())
	case kind == wire.KindReceipt && packet.Reliable:
		return c.ReadReceipt(&w.reader)
	}
	return wire.ErrKind
}

// readReport queues a client's new moves, and notes the snapshot that it has read.
func (s *Server) readReport(w *worker, c *connection, length int) error {
	var report wire.Report
	report.Read(&w.reader, length)
	played, err := c.seat.ReadMoves(&w.authority, &w.reader, &report)
	if err != nil {
		return err
	}
	c.Clock.Moved(played)
	if !report.HasAck {
		return nil
	}
	if sent, isNews := c.viewer.Acknowledge(&report, s.tick.Now); isNews {
		if !c.seat.AwaitsMoves() { // those moves were made before the client read the snapshot
			c.Clock.Saw(sent.Real)
		}
		c.seat.NoteAcknowledged(sent.Server)
		c.MeasureRTT(s.tick.Now - sent.Server)
	}
	if c.Stage != link.Joined && c.viewer.Answered() {
		s.join(c)
	}
	return nil
}
