package wire

import (
	"errors"
	"time"

	"github.com/surefoot-go/surefoot/net"
)

// Version changes whenever peers could no longer understand each other.
const Version = 3

// Unit is the grain of a move's duration and of the server's time.
const Unit = 250 * time.Microsecond

// Kind is the first field of every packet. Zero is none.
type Kind uint8

// The kinds of packet. KindHello keeps its number in every version.
const (
	KindHello Kind = iota + 1
	KindWelcome
	KindLevel
	KindSwitch
	KindControl
	KindReport
	KindSnapshot
	KindCorrection
	KindAnnouncement
	KindMessage
	KindScenery
	KindReceipt Kind = 1<<kindBits - 1
)

const kindBits = 4

// The widths of counters that wrap on the wire.
const (
	MoveBits     = 20
	SnapshotBits = 16
	TimeBits     = 24
)

// ErrKind is for a packet that this end or this channel does not take.
var ErrKind = errors.New("unexpected kind of packet")

// Begin empties w and starts a packet.
func Begin(w *net.BitWriter, kind Kind) {
	w.Reset()
	w.Bits(uint64(kind), kindBits)
}

// Open starts reading a packet.
func Open(r *net.BitReader, data []byte) Kind {
	r.Reset(data)
	return Kind(r.Bits(kindBits))
}

// Unwrap returns the number nearest to near that has the given low bits.
func Unwrap(low int64, bits int, near int64) int64 {
	shift := 64 - bits
	return near + (low-near)<<shift>>shift
}

// Later reports whether a wrapping count is past another.
func Later(a, b uint16) bool { return int16(a-b) > 0 }
