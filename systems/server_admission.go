package systems

import (
	"fmt"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/internal/pace"
	"github.com/surefoot-go/surefoot/internal/wire"
	"github.com/surefoot-go/surefoot/net"
)

func (s *Server) accept() {
	for s.Listener != nil {
		conn, ok := s.Listener.Accept()
		if !ok {
			return
		}
		if reason := s.doorShut(); reason != "" {
			conn.Close(reason)
			s.log.Info("client refused", "addr", conn.RemoteAddr(), "reason", reason)
			continue
		}
		for s.lastClient++; s.lastClient == 0 || s.byClient[s.lastClient] != nil; {
			s.lastClient++
		}
		s.peers = append(s.peers, &peer{
			link:      link{conn: conn, stats: Stats{Client: s.lastClient, Addr: conn.RemoteAddr()}},
			allowance: pace.Allowance(s.packetBurst()),
			clock:     pace.NewClientClock(s.real),
		})
	}
}

// doorShut says why no client can connect now, or returns "".
func (s *Server) doorShut() string {
	if s.closed == "" && len(s.peers) >= s.limits.Clients {
		return refusal(ErrServerFull) + fmt.Sprintf("it takes %d clients", s.limits.Clients)
	}
	return s.closed
}

func (s *Server) greet(p *peer, r *net.BitReader) error {
	var hello wire.Hello
	if err := hello.Read(r); err != nil {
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
	(&wire.Welcome{Client: uint32(p.stats.Client), Snapshot: s.snapshot, Time: s.now, Interval: s.interval, PacketRate: s.limits.PacketRate}).Write(&s.writer)
	p.send(&s.writer, Reliable)
	s.sendLevel(p)
}

func (s *Server) join(p *peer) {
	if p.stage != welcomed || p.refusal != "" {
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
