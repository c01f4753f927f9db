package record_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"github.com/surefoot-go/surefoot/net"
	"github.com/surefoot-go/surefoot/net/record"
)

func TestMain(m *testing.M) {
	home, err := os.MkdirTemp("", "record-home-")
	check(err)
	for _, name := range homeVariables {
		check(os.Setenv(name, home)) // the default key goes there
	}
	goleak.VerifyTestMain(m, goleak.Cleanup(func(code int) {
		check(os.RemoveAll(home))
		os.Exit(code)
	}))
}

// toy is a server with no game protocol, which echoes what it gets. It plays
// testdata/v1.rec, so what it calls and sends must never change.
type toy struct {
	listener net.Listener
	conns    []net.Conn
	heard    []string
	ticks    int
}

func (s *toy) hear(format string, args ...any) {
	s.heard = append(s.heard, fmt.Sprintf("%d: ", s.ticks)+fmt.Sprintf(format, args...))
}

func (s *toy) update(dt time.Duration, notes [][]byte) {
	s.ticks++
	s.hear("%v %q", dt, notes)
	for conn, ok := s.listener.Accept(); ok; conn, ok = s.listener.Accept() {
		s.conns = append(s.conns, conn)
		s.hear("accepted %s", conn.RemoteAddr())
	}
	var open []net.Conn
	for _, conn := range s.conns {
		s.echo(conn, "first")
		s.echo(conn, "second")
		if err := conn.Err(); err != nil {
			s.hear("%s ended: %T %v", conn.RemoteAddr(), err, err)
		} else {
			open = append(open, conn)
		}
	}
	s.conns = open
}

func (s *toy) echo(conn net.Conn, pass string) {
	for packet, ok := conn.Receive(); ok; packet, ok = conn.Receive() {
		send := conn.SendDatagram
		if packet.Reliable {
			send = conn.SendMessage
		}
		s.hear("%s %s %.8q %v", pass, conn.RemoteAddr(), packet.Data, packet.Reliable)
		if err := send(packet.Data); err != nil {
			s.hear("sending: %T %v", err, err)
		}
		if string(packet.Data) == "quit" {
			conn.Close("as asked")
		}
	}
}

// stub is a connection whose every answer a test decides. A nil packet is a
// call to Receive that gets nothing.
type stub struct {
	addr         string
	packets      []*net.Packet
	err, sendErr error
}

func (c *stub) Receive() (net.Packet, bool) {
	if len(c.packets) == 0 {
		return net.Packet{}, false
	}
	next := c.packets[0]
	if c.packets = c.packets[1:]; next == nil {
		return net.Packet{}, false
	}
	return *next, true
}

func (c *stub) SendDatagram(data []byte) error {
	if len(data) > net.MaxDatagram {
		return &net.TooLargeError{Size: len(data), Limit: net.MaxDatagram}
	}
	return c.sendErr
}

func (c *stub) SendMessage([]byte) error { return c.sendErr }
func (c *stub) Close(reason string)      { c.err = &net.ClosedError{Reason: reason} }
func (c *stub) Err() error               { return c.err }
func (c *stub) RemoteAddr() string       { return c.addr }

type door struct {
	waiting []net.Conn
	closed  bool
}

func (d *door) Accept() (net.Conn, bool) {
	if len(d.waiting) == 0 {
		return nil, false
	}
	conn := d.waiting[0]
	d.waiting = d.waiting[1:]
	return conn, true
}

func (d *door) Close() error {
	d.closed = true
	return nil
}

func datagram(text string) *net.Packet { return &net.Packet{Data: []byte(text)} }
func message(text string) *net.Packet  { return &net.Packet{Data: []byte(text), Reliable: true} }

// recordToy records six ticks, two to a block, with every kind of entry.
func recordToy(t testing.TB) (file []byte, heard []string) {
	var buffer bytes.Buffer
	a, b, listener := &stub{addr: "192.0.2.1:1"}, &stub{addr: "[2001:db8::2]:2"}, &door{}
	recorder, err := record.NewRecorder(listener, &buffer, record.Config{Header: []byte("toy"), FlushEvery: 20 * ms})
	require.NoError(t, err)
	server := toy{listener: recorder}
	tick := func(dt time.Duration, notes ...[]byte) {
		for _, note := range notes {
			recorder.Note(note)
		}
		require.NoError(t, recorder.Tick(dt, func(dt time.Duration) error {
			server.update(dt, notes)
			recorder.State(uint64(len(server.heard)))
			return nil
		}))
	}
	tick(0)
	listener.waiting, a.packets = []net.Conn{a, b}, []*net.Packet{message("hello"), datagram("")}
	tick(20*ms+1, []byte("one"), nil)
	a.packets, b.packets = []*net.Packet{datagram("early"), nil, datagram("late")}, []*net.Packet{nil, message("b")}
	tick(10 * ms)
	a.packets = []*net.Packet{datagram("fits"), datagram(string(bytes.Repeat([]byte("x"), 1101)))}
	b.packets, b.sendErr = []*net.Packet{message("again")}, errors.New("broken")
	tick(10 * ms)
	b.err = &net.ClosedError{Reason: "bye", Remote: true}
	tick(10*ms, []byte("two"))
	a.packets = []*net.Packet{message("quit")}
	tick(5 * ms)
	require.NoError(t, recorder.Close())
	require.True(t, listener.closed)
	return buffer.Bytes(), server.heard
}

func playToy(file io.Reader, keys ...[]byte) (*toy, error) {
	player, err := record.NewPlayer(file, keys...)
	if err != nil {
		return &toy{}, err
	}
	server := &toy{listener: player}
	return server, player.Play(func(dt time.Duration) error {
		server.update(dt, player.Notes())
		player.State(uint64(len(server.heard)))
		return nil
	})
}
