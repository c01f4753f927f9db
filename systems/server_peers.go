package systems

import (
	"errors"
	"fmt"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/internal/pace"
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

// peer is a client, as the server knows it.
type peer struct {
	link
	stage     stage
	applicant Applicant
	admission Admission
	// age is the time since it connected, and allowance the packets that it may still send.
	age       time.Duration
	allowance pace.Allowance
	clock     pace.ClientClock
	// heard says that a packet came in this tick.
	heard bool
	// refusal is why this end closed the connection.
	refusal string

	character *netEntity
	// epoch counts the characters that it has been given. controlDue says that
	// it has yet to be told of the last.
	epoch      uint8
	controlDue bool
	// told is the character of the last Control, until it is taken and parting is filled.
	told    *netEntity
	parting wire.Parting

	// controlled are the characters that it has been given since its interest was last chosen.
	controlled []*netEntity
	// released is the last that was taken from it in that time, when it had had releasedEvents.
	released       *netEntity
	releasedEvents uint8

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

// Close ends every connection, and tells each client why. Any that connects
// later is told the same. The Listener stays the game's to close.
func (s *Server) Close(reason string) {
	s.closed = "server closed: " + reason
	for _, p := range s.peers {
		p.close(s.closed)
	}
	if s.pool != nil {
		s.pool.Close()
	}
}

// ended is false for a connection that was heard in this tick. If that has
// closed since, the next tick will show it.
func (p *peer) ended() bool { return p.refusal != "" || !p.heard && p.conn.Err() != nil }

func (p *peer) endReason() string {
	if p.refusal != "" {
		return p.refusal
	}
	err := p.conn.Err()
	if closed, ok := errors.AsType[*net.ClosedError](err); ok {
		return closed.Reason
	}
	return err.Error()
}

func (s *Server) dropIfEnded(p *peer) bool {
	if !p.ended() {
		return false
	}
	reason := p.endReason()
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
