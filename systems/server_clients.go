package systems

import (
	"fmt"
	"time"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/internal/netcode/authority"
	"github.com/surefoot-go/surefoot/internal/netcode/link"
	"github.com/surefoot-go/surefoot/internal/netcode/snapshot/interest"
	"github.com/surefoot-go/surefoot/internal/netcode/wire"
)

// Events on the server about clients. Their entity is the client's character, if any.
type (
	// Joined follows a client's admission and the spawning of its character.
	Joined struct{ Applicant }
	// Left follows the end of a joined client's connection. Its character is
	// despawned in the same frame, unless a handler calls Possess or Release on it.
	Left struct {
		Client components.ClientID
		// Reason may be the client's own text.
		Reason string
	}
	// NeverJoined follows the end of the connection of a client that was admitted, or put off with
	// ErrPending, and had yet to join. So every client that Server.Admit accepts ends in either Left or
	// NeverJoined: free whatever Admit reserved on both.
	NeverJoined struct {
		Applicant
		// Reason may be the client's own text.
		Reason string
	}
	// ClockAbuse says that a client's clock keeps outrunning the server's, at
	// most once a second. The client gains nothing by it.
	ClockAbuse struct{ Client components.ClientID }
)

// connection is a client, as the server knows it.
type connection struct {
	link.Peer
	seat   authority.Seat
	viewer interest.Viewer

	applicant  Applicant
	admission  Admission
	admittedAt time.Duration
	// pendingHello is kept while Admit returns ErrPending.
	pendingHello *wire.Hello
}

// entity returns the client's character, or the zero Entity.
func (c *connection) entity() ecs.Entity {
	if c.seat.Character == nil {
		return ecs.Entity{}
	}
	return c.seat.Character.Entity
}

func (s *Server) joined(id components.ClientID) (*connection, error) {
	if c := s.byClient[id]; c != nil {
		return c, nil
	}
	return nil, fmt.Errorf("client %d has not joined, or has left", id)
}

// Disconnect ends a client's connection, and tells it why.
func (s *Server) Disconnect(client components.ClientID, reason string) error {
	c, err := s.joined(client)
	if err == nil {
		c.Close("disconnected: " + reason)
	}
	return err
}

// Close ends every connection, and tells each client why. A client that connects later is told the
// same. Close also runs the OnClose hooks. The game must close the Listener itself.
func (s *Server) Close(reason string) {
	s.closedFor = "server closed: " + reason
	for _, c := range s.connections {
		c.Close(s.closedFor)
	}
	if s.pool != nil {
		s.pool.Close()
	}
	s.core.runCloseHooks()
}

func (s *Server) dropIfEnded(c *connection) bool {
	if !c.Ended() {
		return false
	}
	reason := c.EndReason()
	link.AddCounts(&s.ended, &c.Stats)
	if c.Stage != link.Joined {
		s.log.Info("client refused", "addr", c.Stats.Addr, "reason", reason)
		if c.Stage == link.Welcomed || c.pendingHello != nil {
			ecs.Emit(s.core.app, ecs.Entity{}, NeverJoined{c.applicant, reason})
		}
		return true
	}
	s.log.Info("client left", "client", c.Stats.Client, "reason", reason)
	ecs.Emit(s.core.app, c.entity(), Left{Client: c.Stats.Client, Reason: reason})
	if c.seat.Character != nil {
		n := s.byID[c.seat.Character.ID]
		s.release(n)
		n.abandoned = true
	}
	delete(s.byClient, c.Stats.Client)
	return true
}
