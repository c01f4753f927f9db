package systems

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/internal/replica"
	"github.com/surefoot-go/surefoot/internal/wire"
	"github.com/surefoot-go/surefoot/net"
)

type stage uint8

const (
	// greeting waits for the hello.
	greeting stage = iota
	// welcomed waits for the first snapshot to be acknowledged, which shows
	// that datagrams pass and measures the round trip.
	welcomed
	joined
)

// packetCost is the size up to which a packet counts as one against the rate.
const packetCost = 256

// peer is a client, as the server knows it.
type peer struct {
	link
	stage     stage
	applicant Applicant
	admission Admission
	// age is the time since it connected, and allowance the packets that it may still send.
	age       time.Duration
	allowance float64
	// heard says that a packet came in this tick.
	heard bool
	// refusal is why this end closed the connection.
	refusal string

	character *netEntity
	// epoch counts the characters that it has been given. controlDue says that
	// it has yet to be told of the last.
	epoch      uint8
	controlDue bool

	// controlled are the characters that it has been given since its interest was last chosen.
	controlled []*netEntity

	viewer    replica.Viewer
	viewpoint mgl64.Vec3
	// reach is how far its interest went when last chosen, and stale asks for a new choice.
	reach float64
	stale bool
	acked int64
}

func (p *peer) close(reason string) {
	if p.refusal == "" {
		p.refusal = reason
		p.conn.Close(reason)
	}
}

func (p *peer) entity() ecs.Entity {
	if p.character == nil {
		return ecs.Entity{}
	}
	return p.character.entity
}

func (s *Server) peer(id components.ClientID) (*peer, error) {
	if p := s.byClient[id]; p != nil {
		return p, nil
	}
	return nil, fmt.Errorf("client %d has not joined, or has left", id)
}

// Clients appends the statistics of every client that has joined to list.
func (s *Server) Clients(list []Stats) []Stats {
	for _, p := range s.peers {
		if p.stage == joined {
			list = append(list, p.stats)
		}
	}
	return list
}

// Totals sums the counts of every connection that the server has taken on,
// joined or not, open or ended. Its other fields are zero.
func (s *Server) Totals() Stats {
	totals := s.ended
	for _, p := range s.peers {
		totals.add(&p.stats)
	}
	return totals
}

// Disconnect ends a client's connection, and tells it why.
func (s *Server) Disconnect(client components.ClientID, reason string) error {
	p, err := s.peer(client)
	if err == nil {
		p.close("disconnected: " + reason)
	}
	return err
}

// Close ends every connection, and tells each client why. The Listener stays
// the game's to close.
func (s *Server) Close(reason string) {
	for _, p := range s.peers {
		p.close("server closed: " + reason)
	}
	if s.pool != nil {
		s.pool.Close()
	}
}

func (s *Server) receive(dt time.Duration) error {
	s.tick = min(dt, maxFrame)
	s.now += s.tick
	s.accept()
	for i, p := range s.peers {
		prefetchPeers(s.peers[i+1:])
		if p.character != nil && dt > s.tick {
			p.character.pilot.balance.Excuse(dt - s.tick)
		}
		s.drain(p, dt)
	}
	s.peers = slices.DeleteFunc(s.peers, s.dropIfClosed)
	return nil
}

func (s *Server) accept() {
	for s.Listener != nil {
		conn, ok := s.Listener.Accept()
		if !ok {
			return
		}
		if len(s.peers) >= s.limits.Clients {
			reason := refusal(ErrServerFull) + fmt.Sprintf("it takes %d clients", s.limits.Clients)
			conn.Close(reason)
			s.log.Info("client refused", "addr", conn.RemoteAddr(), "reason", reason)
			continue
		}
		for s.lastClient++; s.lastClient == 0 || s.byClient[s.lastClient] != nil; {
			s.lastClient++
		}
		s.peers = append(s.peers, &peer{
			link:      link{conn: conn, stats: Stats{Client: s.lastClient, Addr: conn.RemoteAddr()}},
			allowance: 2 * float64(s.limits.PacketRate),
		})
	}
}

func (s *Server) drain(p *peer, dt time.Duration) {
	burst := 2 * float64(s.limits.PacketRate)
	// What a stall held up arrives all at once.
	heldUp := float64((p.silence + dt).Seconds() * float64(s.limits.PacketRate))
	p.allowance = min(max(burst, heldUp), p.allowance+float64(dt.Seconds()*float64(s.limits.PacketRate)))
	p.age, p.silence, p.heard = p.age+s.tick, p.silence+s.tick, false
	for p.refusal == "" {
		packet, ok := p.receive()
		if !ok {
			break
		}
		p.allowance, p.heard = p.allowance-float64(1+len(packet.Data)/packetCost), true
		switch {
		case p.allowance >= 0:
			p.account(s.handle(p, packet))
		case packet.Reliable || p.allowance < -burst:
			p.close(fmt.Sprintf("over the limit of %d packets a second", s.limits.PacketRate))
		default:
			p.stats.OverRate++
		}
	}
	if p.stage != joined && p.age > s.limits.HandshakeTimeout {
		p.close(fmt.Sprintf("refused: the handshake took over %v", s.limits.HandshakeTimeout))
	} else if p.stage == joined && p.silence > s.limits.IdleTimeout {
		p.close(fmt.Sprintf("timed out: the client sent nothing for %v", s.limits.IdleTimeout))
	}
}

func (s *Server) handle(p *peer, packet net.Packet) error {
	switch kind := wire.Open(&s.reader, packet.Data); {
	case kind == wire.KindHello && packet.Reliable && p.stage == greeting:
		return s.greet(p)
	case kind == wire.KindReport && !packet.Reliable && p.stage != greeting:
		return s.readReport(p, len(packet.Data))
	case kind == wire.KindMessage && p.stage != greeting:
		// A client counts as joined once welcomed, so this can overtake its first report.
		s.join(p)
		return s.core.receiveMessage(&s.reader, p.stats.Client, p.entity())
	}
	return wire.ErrKind
}

func (s *Server) greet(p *peer) error {
	var hello wire.Hello
	if err := hello.Read(&s.reader); err != nil {
		p.close(refusal(ErrMismatch) + "its hello is malformed: " + err.Error())
		return err
	}
	s.admit(p, &hello)
	return nil
}

func (s *Server) admit(p *peer, hello *wire.Hello) {
	if mismatch := s.mismatch(hello); mismatch != "" {
		p.close(refusal(ErrMismatch) + mismatch)
		return
	}
	p.applicant = Applicant{Client: p.stats.Client, Token: hello.Token, Addr: p.stats.Addr}
	if s.Admit != nil {
		var err error
		if p.admission, err = s.Admit(p.applicant); err != nil {
			p.close("refused: " + err.Error())
			return
		}
	}
	p.stage, p.viewpoint, p.stale, p.acked = welcomed, p.admission.Position, true, s.snapshot
	p.viewer.Reserve(s.Interest.Nearest * 3 / 2) // some wait to be forgotten as others come
	(&wire.Welcome{Client: uint32(p.stats.Client), Snapshot: s.snapshot, Time: s.now, Interval: s.interval}).Write(&s.writer)
	p.send(&s.writer, Reliable)
	s.sendLevel(p)
}

func (s *Server) join(p *peer) {
	if p.stage != welcomed {
		return
	}
	if !p.admission.Spectator {
		e, err := s.Spawn(p.admission.Position, p.admission.Yaw)
		if err != nil {
			p.close("refused: " + err.Error())
			return
		}
		s.possess(p, s.byEntity[e])
	}
	p.stage, s.byClient[p.stats.Client] = joined, p
	s.log.Info("client joined", "client", p.stats.Client, "addr", p.stats.Addr)
	ecs.Emit(s.core.app, p.entity(), Joined{p.applicant})
}

func (s *Server) dropIfClosed(p *peer) bool {
	reason := p.refusal
	if reason == "" {
		if p.heard {
			return false // if it has closed since, the next tick will show it
		}
		err := p.conn.Err()
		if err == nil {
			return false
		}
		reason = err.Error()
		if closed, ok := errors.AsType[*net.ClosedError](err); ok {
			reason = closed.Reason
		}
	}
	s.ended.add(&p.stats)
	if p.stage != joined {
		s.log.Info("client refused", "addr", p.stats.Addr, "reason", reason)
		return true
	}
	s.log.Info("client left", "client", p.stats.Client, "reason", reason)
	delete(s.byClient, p.stats.Client)
	ecs.Emit(s.core.app, p.entity(), Left{Client: p.stats.Client, Reason: reason})
	if character := p.character; character != nil {
		s.release(character)
		character.abandoned = true
	}
	return true
}
