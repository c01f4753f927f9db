package record

import (
	"encoding/binary"
	"time"

	"github.com/surefoot-go/surefoot/net"
)

// Tick is what reached the server in one tick. Each list is in the order that
// it happened. Connections are counted from 1, in the order of Accept.
type Tick struct {
	// Duration is the time that the server's update was given.
	Duration time.Duration
	Notes    [][]byte
	// Answers are the results of Recorder.Ask.
	Answers  [][]byte
	Accepted []Accepted
	Packets  []Packet
	// Closed has the connections that ended, and FailedSends the sends that gave an error.
	Closed      []ConnError
	FailedSends []ConnError
	// State is made from the digests given to Recorder.State, and is 0 if there were none.
	State uint64
}

// Accepted is a new connection.
type Accepted struct {
	Conn int64
	Addr string
}

// Packet is a packet that the server received, in the protocol of the release that recorded it.
type Packet struct {
	Conn int64
	net.Packet
}

// ConnError is an error that a connection gave the server.
type ConnError struct {
	Conn int64
	Err  error
}

func (t *Tick) add(e entry) {
	switch e.kind {
	case note:
		t.Notes = append(t.Notes, e.data)
	case answered:
		t.Answers = append(t.Answers, e.data)
	case accepted:
		t.Accepted = append(t.Accepted, Accepted{Conn: e.conn, Addr: string(e.data)})
	case datagram, message:
		packet := net.Packet{Data: e.data, Reliable: e.kind == message}
		t.Packets = append(t.Packets, Packet{Conn: e.conn, Packet: packet})
	case closed:
		t.Closed = append(t.Closed, ConnError{Conn: e.conn, Err: decodeError(e.data)})
	case sendFailed:
		t.FailedSends = append(t.FailedSends, ConnError{Conn: e.conn, Err: decodeError(e.data)})
	case gameState:
		t.State = binary.LittleEndian.Uint64(e.data)
	case tickEnd, sentDigest:
		// A checksum of what was sent is of use only to a Player.
	}
}
