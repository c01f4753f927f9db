package session

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/surefoot-go/surefoot/net"
	"github.com/surefoot-go/surefoot/net/internal/rules"
)

// A frame is its kind in one byte, its length in three, and its payload.
type kind uint8

const (
	kindWelcome kind = iota + 1
	kindRefusal
	kindMessage
	kindDatagram
	kindPing
	kindPong
	kindClose

	headerSize  = 4
	version     = 1
	welcomeSize = 9
)

var maxPayload = [...]int{
	kindWelcome:  64, // room for a later version to be recognised as one
	kindRefusal:  1 + net.MaxReason,
	kindMessage:  net.MaxMessage,
	kindDatagram: net.MaxDatagram,
	kindPing:     0,
	kindPong:     0,
	kindClose:    net.MaxReason,
}

// ErrMalformed is wrapped by every error that the peer's bytes caused.
var ErrMalformed = errors.New("malformed data")

func appendFrame(dst []byte, k kind, payload []byte) []byte {
	dst = binary.BigEndian.AppendUint32(dst, uint32(k)<<24|uint32(len(payload)))
	return append(dst, payload...)
}

type decoder struct {
	from    io.Reader
	header  [headerSize]byte
	payload []byte
}

// next reads a frame, whose payload is valid until the next call.
func (d *decoder) next() (kind, []byte, error) {
	if _, err := io.ReadFull(d.from, d.header[:]); err != nil {
		return 0, nil, err
	}
	k, size := kind(d.header[0]), int(binary.BigEndian.Uint32(d.header[:])&(1<<24-1))
	if k == 0 || int(k) >= len(maxPayload) {
		return 0, nil, fmt.Errorf("%w: unknown frame kind %d", ErrMalformed, k)
	}
	if size > maxPayload[k] {
		return 0, nil, fmt.Errorf("%w: a frame of %d bytes is over the limit of %d", ErrMalformed, size, maxPayload[k])
	}
	d.payload = slices.Grow(d.payload[:0], size)[:size]
	if _, err := io.ReadFull(d.from, d.payload); err != nil {
		return 0, nil, err
	}
	return k, d.payload, nil
}

// The ranges of Terms.
const (
	MinTimeout     = 100 * time.Millisecond
	MaxTimeout     = 10 * time.Minute
	MinQueuedBytes = 2 * net.MaxMessage
	MaxQueuedBytes = 64 << 20
)

// Terms are the limits that a server sets for both ends.
type Terms struct {
	IdleTimeout time.Duration
	QueuedBytes int
}

func (t Terms) encode() []byte {
	payload := binary.BigEndian.AppendUint32([]byte{version}, uint32(t.IdleTimeout.Milliseconds()))
	return binary.BigEndian.AppendUint32(payload, uint32(t.QueuedBytes))
}

// greeting reads the server's first frame: its terms, or a refusal.
func (d *decoder) greeting() (Terms, error) {
	k, payload, err := d.next()
	switch {
	case err != nil:
		return Terms{}, err
	case k == kindRefusal && len(payload) > 0:
		return Terms{}, &net.RefusedError{Cause: net.Refusal(payload[0]), Reason: rules.Reason(string(payload[1:]))}
	case k == kindWelcome && len(payload) > 0 && payload[0] != version:
		return Terms{}, fmt.Errorf("the server speaks transport version %d, and this client %d", payload[0], version)
	case k != kindWelcome || len(payload) != welcomeSize:
		return Terms{}, fmt.Errorf("%w: the server sent no welcome", ErrMalformed)
	}
	idle := time.Duration(binary.BigEndian.Uint32(payload[1:])) * time.Millisecond
	queued := binary.BigEndian.Uint32(payload[5:])
	if idle < MinTimeout || idle > MaxTimeout || queued < MinQueuedBytes || queued > MaxQueuedBytes {
		return Terms{}, fmt.Errorf("%w: the server's limits are out of range", ErrMalformed)
	}
	return Terms{IdleTimeout: idle, QueuedBytes: int(queued)}, nil
}
