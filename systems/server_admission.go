package systems

import (
	"errors"
	"fmt"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/internal/netcode/link"
	"github.com/surefoot-go/surefoot/internal/netcode/wire"
	"github.com/surefoot-go/surefoot/internal/sim/world"
	"github.com/surefoot-go/surefoot/net"
)

// Applicant is a client that has passed the handshake and asks to join.
type Applicant struct {
	Client components.ClientID
	// Token is the client's Client.Token, which the server has not verified.
	Token string
	Addr  string
}

// Admission says how a client starts.
type Admission struct {
	// Position is in the world as it is when Admit returns. On or just over a moving body, it goes along with the body.
	Position mgl64.Vec3
	Yaw      float64
	// Spectator gives the client no character. It watches from Position.
	Spectator bool
	// Kind names the Kind of the client's character, if any.
	Kind string
}

// ErrPending is for Server.Admit to return when it cannot decide yet, as while a database or a login
// service answers on another goroutine. Admit is then called again in every tick, until it decides or
// the connection ends, which Limits.HandshakeTimeout bounds. If the connection ends first, NeverJoined follows.
var ErrPending = errors.New("the admission is not decided yet")

// admitPending asks Admit again about each client that it has put off.
func (s *Server) admitPending() {
	s.pending = slices.DeleteFunc(s.pending, func(c *connection) bool {
		if c.Ended() {
			return true
		}
		s.admit(c, c.pendingHello)
		return c.pendingHello == nil
	})
}

func (s *Server) accept() {
	for s.Listener != nil {
		conn, ok := s.Listener.Accept()
		if !ok {
			return
		}
		if reason := s.whyNoMore(); reason != "" {
			conn.Close(reason)
			s.log.Info("client refused", "addr", conn.RemoteAddr(), "reason", reason)
			continue
		}
		c := &connection{Peer: link.NewPeer(conn, nextID(&s.lastClient, s.byClient), &s.peerLimits, s.realTime)}
		c.seat.Link = &c.Link
		c.seat.Sets = &c.viewer.Sets
		c.seat.Views = &c.viewer.Views
		s.connections = append(s.connections, c)
	}
}

// nextID returns the first id after the last that is neither zero nor in use.
func nextID[ID ~uint32, T any](last *ID, inUse map[ID]*T) ID {
	*last++
	for *last == 0 || inUse[*last] != nil {
		*last++
	}
	return *last
}

// whyNoMore says why no client can connect now, or returns "".
func (s *Server) whyNoMore() string {
	if s.closedFor == "" && len(s.connections) >= s.limits.Clients {
		return wire.Refusal{Code: wire.RefusedFull, Detail: fmt.Sprintf("it takes %d clients", s.limits.Clients)}.Reason()
	}
	return s.closedFor
}

func (s *Server) readHello(c *connection, r *net.BitReader) error {
	var hello wire.Hello
	if err := hello.Read(r); err != nil {
		c.Refuse(wire.RefusedMismatch, "its hello is malformed: "+err.Error())
		return err
	}
	if s.admit(c, &hello); c.pendingHello != nil {
		s.pending = append(s.pending, c)
	}
	return nil
}

func (s *Server) admit(c *connection, hello *wire.Hello) {
	if mismatch := s.mismatch(hello); mismatch != "" {
		c.Refuse(wire.RefusedMismatch, mismatch)
		return
	}
	c.applicant = Applicant{Client: c.Stats.Client, Token: hello.Token, Addr: c.Stats.Addr}
	if s.Admit != nil {
		admission, err := s.Admit(c.applicant)
		if errors.Is(err, ErrPending) {
			c.pendingHello = hello
			return
		}
		c.pendingHello = nil
		if err != nil {
			c.Refuse(wire.Refused, err.Error())
			return
		}
		c.admission = admission
	}
	c.Stage = link.Welcomed
	c.admittedAt = s.Time()
	c.viewer.Start(c.Stats.Client, c.admission.Position, &s.Interest, &s.roster)
	welcome := wire.Welcome{
		Client: uint32(c.Stats.Client), Snapshot: s.roster.Cadence.Number, Time: s.tick.Now,
		Interval: s.roster.Cadence.Interval, PacketRate: s.limits.PacketRate,
	}
	var packet net.BitWriter
	welcome.Write(&packet)
	c.SendReliable(&packet)
	s.core.world.SendLevel(&c.Link)
}

func (s *Server) join(c *connection) {
	if c.Stage != link.Welcomed || c.Closed() {
		return
	}
	if !c.admission.Spectator {
		// A deck has moved on since Admit chose the place.
		place := s.core.world.CarriedPlace(world.Place{Position: c.admission.Position, Yaw: c.admission.Yaw}, c.admittedAt, s.Time())
		e, err := s.SpawnKind(c.admission.Kind, place.Position, place.Yaw)
		if err != nil {
			c.Refuse(wire.Refused, err.Error())
			return
		}
		s.possess(c, s.byEntity[e])
	}
	c.Stage = link.Joined
	s.byClient[c.Stats.Client] = c
	s.log.Info("client joined", "client", c.Stats.Client, "addr", c.Stats.Addr)
	ecs.Emit(s.core.app, c.entity(), Joined{c.applicant})
}
