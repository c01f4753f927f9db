package systems

import (
	"fmt"
	"slices"
	"time"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/internal/prefetch"
	"github.com/surefoot-go/surefoot/internal/wire"
	"github.com/surefoot-go/surefoot/net"
)

// heldPacket is one that may reach the game, so a worker leaves it, and all
// after it, for the caller's goroutine.
type heldPacket struct {
	net.Packet
	from *peer
}

func (s *Server) receive(dt time.Duration) error {
	s.frame, s.tick = dt, min(dt, maxFrame)
	s.now += s.tick
	s.real += dt
	s.accept()
	anyEnded := false
	for _, b := range s.share(len(s.peers), s.receiveJob) {
		for _, held := range b.held {
			s.receiveRest(held)
		}
		anyEnded = anyEnded || b.ended || len(b.held) > 0
		clear(b.held)
		if b.held, b.heldData = b.held[:0], b.heldData[:0]; cap(b.heldData) > batchSize*256 {
			b.heldData = nil // hellos are large, and come once
		}
	}
	if anyEnded {
		s.peers = slices.DeleteFunc(s.peers, s.dropIfEnded)
	}
	for _, p := range s.peers {
		if p.clock.Abused(s.real) {
			ecs.Emit(s.core.app, p.entity(), ClockAbuse{p.stats.Client})
		}
	}
	return nil
}

func (s *Server) receiveBatch(worker, batch int) {
	w, b, peers := s.crew[worker], s.batches[batch], batchOf(s.peers, batch)
	b.ended = false
	// Taking every first packet before reading came lets their bytes be fetched together.
	var first [batchSize]net.Packet
	var came [batchSize]bool
	for i, p := range peers {
		prefetchPeers(peers[i+1:])
		s.elapse(p)
		first[i], came[i] = s.nextPacket(p)
		prefetch.Slice(first[i].Data)
	}
	for i, p := range peers {
		packet, ok := first[i], came[i]
		for ; ok && p.stage == joined && !packet.Reliable && wire.Open(&w.reader, packet.Data) == wire.KindReport; packet, ok = s.nextPacket(p) {
			p.account(s.readReport(w, p, len(packet.Data)))
		}
		if ok {
			b.hold(p, packet)
		} else if s.timeOut(p); p.ended() {
			b.ended = true
		}
	}
}

func (b *batch) hold(from *peer, packet net.Packet) {
	b.heldData = append(b.heldData, packet.Data...)
	packet.Data = b.heldData[len(b.heldData)-len(packet.Data):]
	b.held = append(b.held, heldPacket{packet, from})
}

func (s *Server) receiveRest(held heldPacket) {
	p := held.from
	for packet, ok := held.Packet, p.refusal == ""; ok; packet, ok = s.nextPacket(p) {
		p.account(s.handle(p, packet))
	}
	s.timeOut(p)
}

func (s *Server) handle(p *peer, packet net.Packet) error {
	w := s.crew[0]
	switch kind := wire.Open(&w.reader, packet.Data); {
	case kind == wire.KindHello && packet.Reliable && p.stage == greeting:
		return s.greet(p, &w.reader)
	case kind == wire.KindReport && !packet.Reliable && p.stage != greeting:
		return s.readReport(w, p, len(packet.Data))
	case kind == wire.KindMessage && p.stage != greeting:
		// A client counts as joined once welcomed, so this can overtake its first report.
		s.join(p)
		return s.core.receiveMessage(&w.reader, p.stats.Client, p.entity())
	}
	return wire.ErrKind
}

func (s *Server) packetBurst() float64 { return 2 * float64(s.limits.PacketRate) }

// elapse moves a client's clocks on by this frame.
func (s *Server) elapse(p *peer) {
	rate := float64(s.limits.PacketRate)
	// What a stall held up arrives all at once.
	heldUp := float64((p.silence + s.frame).Seconds() * rate)
	p.allowance.Earn(s.frame, rate, max(s.packetBurst(), heldUp))
	p.age, p.silence, p.heard = p.age+s.tick, p.silence+s.tick, false
}

// nextPacket returns a client's next packet that is within its rate.
func (s *Server) nextPacket(p *peer) (net.Packet, bool) {
	for p.refusal == "" {
		packet, ok := p.receive()
		if !ok {
			break
		}
		p.allowance.Spend(len(packet.Data))
		p.heard = true
		switch {
		case p.allowance >= 0:
			return packet, true
		case packet.Reliable || float64(p.allowance) < -s.packetBurst():
			p.close(fmt.Sprintf("over the limit of %d packets a second", s.limits.PacketRate))
		default:
			p.stats.OverRate++
		}
	}
	return net.Packet{}, false
}

func (s *Server) timeOut(p *peer) {
	if p.stage != joined && p.age > s.limits.HandshakeTimeout {
		p.close(fmt.Sprintf("refused: the handshake took over %v", s.limits.HandshakeTimeout))
	} else if p.stage == joined && p.silence > s.limits.IdleTimeout {
		p.close(fmt.Sprintf("timed out: the client sent nothing for %v", s.limits.IdleTimeout))
	}
}
