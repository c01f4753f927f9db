package net

// Limits that every transport holds in both directions.
const (
	// MaxDatagram keeps a datagram within one QUIC packet on any path.
	MaxDatagram = 1100
	// MaxMessage is the largest reliable message.
	MaxMessage = 64 << 10
)

// Packet is one datagram or one whole reliable message.
type Packet struct {
	Data     []byte
	Reliable bool
}

// Conn joins a client to a server. No method blocks, and one goroutine at a
// time may use it. A server with several workers uses several Conns at once.
type Conn interface {
	// SendDatagram copies data and sends it at most once, in any order. A
	// congested link drops stale datagrams and reports no error.
	SendDatagram(data []byte) error
	// SendMessage copies data and delivers it once, in order with other
	// messages. If the peer leaves too much unread, the connection closes.
	SendMessage(data []byte) error
	// Receive returns the next packet that has arrived, if any. Its Data is
	// valid until the next call.
	Receive() (Packet, bool)
	// Close ends the connection and tells the peer why.
	Close(reason string)
	// Err is nil while the connection is open, and then a *ClosedError.
	// Packets that arrived earlier can still be received.
	Err() error
	// RemoteAddr names the peer, as host:port on a real network.
	RemoteAddr() string
}

// Listener hands a server its new connections.
type Listener interface {
	// Accept returns a waiting connection, if any. It never blocks.
	Accept() (Conn, bool)
	// Close stops listening and closes the listener's connections.
	Close() error
}

// ClosedError says why a connection ended.
type ClosedError struct {
	Reason string
	// Remote is true when the peer gave the reason.
	Remote bool
}

func (e *ClosedError) Error() string {
	if e.Remote {
		return "closed by the peer: " + e.Reason
	}
	return "closed: " + e.Reason
}
