package client

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/examples/arena/internal/game"
	"github.com/surefoot-go/surefoot/net"
	"github.com/surefoot-go/surefoot/net/simlink"
	"github.com/surefoot-go/surefoot/session"
)

const (
	// silenceLimit is short, since dialling again costs a visitor nothing.
	silenceLimit = 8 * time.Second
	firstRetry   = 500 * time.Millisecond
	slowestRetry = 4 * time.Second
)

// Dialer connects to the server, and names the transport. It runs in a goroutine of its own.
type Dialer func(ctx context.Context) (conn net.Conn, transport string, err error)

type dialed struct {
	conn      net.Conn
	transport string
	err       error
}

// link keeps the session connected.
type link struct {
	dial Dialer // nil while the session is not trying to play
	// While a dial is under way, result will bring its end and cancel hastens it.
	result chan dialed
	cancel context.CancelFunc

	conn           *simlink.Link
	transport      string
	trouble        Notice
	retryAt, retry time.Duration
}

// Join leaves any game, and joins under a name. A bad name changes nothing.
func (s *Session) Join(name string, dial Dialer) error {
	parsed, err := game.ParseName(name)
	if err != nil {
		return err
	}
	if s.hasUsedTicket {
		return errors.New("your name came with your ticket")
	}
	s.Leave()
	s.client.Token = cmp.Or(s.Ticket, game.Token(parsed.String()))
	s.hasUsedTicket = s.Ticket != ""
	s.link = link{dial: dial, trouble: Notice{Title: "Connecting"}}
	return nil
}

// moved has the page open that of the server which the player has been sent to, since its version may differ.
func (s *Session) moved(_ ecs.Entity, moved session.Moved) {
	isPage := strings.HasPrefix(moved.Address, "http://") || strings.HasPrefix(moved.Address, "https://")
	if isPage && s.Open != nil {
		s.Leave()
		s.link.trouble = Notice{Title: "Moving to another server"}
		s.Open(moved.Address, s.client.Token)
	}
}

// Leave tells the server, and stops dialling.
func (s *Session) Leave() {
	if s.link.cancel != nil {
		s.link.cancel()
	}
	s.client.Close(session.Goodbye)
	s.link = link{}
}

func (s *Session) tendLink() {
	l := &s.link
	switch {
	case s.client.Joined():
		l.trouble, l.retry, s.TurnBack = Notice{}, 0, nil
	case l.result != nil:
		select {
		case got := <-l.result:
			l.cancel()
			l.result, l.cancel = nil, nil
			if err := s.connect(got); err != nil {
				s.lost(err)
			}
		default:
		}
	case l.conn == nil && l.dial != nil && s.now >= l.retryAt:
		l.startDial()
	}
}

func (l *link) startDial() {
	ctx, cancel := context.WithCancel(context.Background())
	dial, result := l.dial, make(chan dialed)
	l.result, l.cancel = result, cancel
	go func() {
		conn, transport, err := dial(ctx)
		select {
		case result <- dialed{conn, transport, err}:
		case <-ctx.Done():
			if err == nil {
				conn.Close(session.Goodbye)
			}
		}
	}()
}

func (s *Session) connect(got dialed) error {
	if got.err != nil {
		return got.err
	}
	// The link starts clean. The lab's faults follow if the server says that the lab is on.
	conn, err := simlink.Wrap(got.conn, simlink.Conditions{}, uint64(s.now), func() time.Duration { return s.now })
	if err != nil {
		return err
	}
	s.link.conn, s.link.transport = conn, got.transport
	err = s.client.Connect(conn)
	s.counted = s.client.Stats() // the handshake would dwarf the rest of the lab's graph
	return err
}

func (s *Session) lost(cause error) {
	l := &s.link
	l.conn = nil
	l.transport = ""
	s.lab.on = false
	if l.trouble = explain(cause, l.trouble); l.trouble.Reload {
		l.dial = nil
	}
	if s.TurnBack != nil {
		s.TurnBack()
		l.dial, l.trouble.Detail = nil, "Going back."
	}
	l.retry = min(max(2*l.retry, firstRetry), slowestRetry)
	l.retryAt = s.now + l.retry
}
