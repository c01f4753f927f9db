package record

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"

	"github.com/surefoot-go/surefoot/net"
)

const (
	maxHeader      = 1 << 20
	maxTickBytes   = 16 << 20
	maxTickEntries = 1 << 19
	// maxEntryHead is the most that an entry takes besides its data.
	maxEntryHead = 1 + 3*binary.MaxVarintLen64
)

// kind says what an entry is. The values are in the file.
type kind byte

const (
	tickEnd kind = iota + 1
	note
	gameState
	accepted
	datagram
	message
	closed
	sendFailed
	sentDigest
	answered
)

// call is a question that the server asks of a connection or the listener.
type call uint8

const (
	noCall call = iota
	acceptCall
	receiveCall
	errCall
	sendCall
	askCall
	callKinds
)

// kinds gives the sizes that each kind's data may have, and the call that it answers.
var kinds = [...]struct {
	name        string
	least, most int
	answers     call
}{
	tickEnd:    {"a tick's time", 8, 8, noCall},
	note:       {"a note", 0, 1 << 20, noCall},
	gameState:  {"a state digest", 8, 8, noCall},
	accepted:   {"an address", 0, 255, acceptCall},
	datagram:   {"a datagram", 0, maxTickBytes, receiveCall},
	message:    {"a message", 0, maxTickBytes, receiveCall},
	closed:     {"a connection's error", 1, 64 << 10, errCall},
	sendFailed: {"a send's error", 1, 64 << 10, sendCall},
	sentDigest: {"a digest", 4, 4, noCall},
	answered:   {"an answer", 0, 1 << 20, askCall},
}

// entry is one thing that happened in a tick.
type entry struct {
	kind kind
	// conn is 0 for the listener and the game.
	conn int64
	// quiet counts the calls that gave nothing, since the tick's start or the
	// last answer to this call. A packet that arrives in the middle of a tick
	// is thus replayed to the very call that got it.
	quiet uint64
	data  []byte
}

func (k kind) checkSize(size int) error {
	if rule := &kinds[k]; size < rule.least || size > rule.most {
		return fmt.Errorf("%s takes %d bytes, want %d to %d", rule.name, size, rule.least, rule.most)
	}
	return nil
}

// appendTo writes conn as a step from the entry before, which deflates well.
func (e entry) appendTo(block []byte, lastConn int64) []byte {
	block = binary.AppendVarint(append(block, byte(e.kind)), e.conn-lastConn)
	block = binary.AppendUvarint(block, e.quiet)
	return append(binary.AppendUvarint(block, uint64(len(e.data))), e.data...)
}

var errBrokenEntry = errors.New("an entry runs past its block")

func readEntry(block []byte, lastConn int64) (e entry, rest []byte, err error) {
	if len(block) == 0 {
		return e, nil, errBrokenEntry
	}
	if e.kind = kind(block[0]); e.kind < tickEnd || int(e.kind) >= len(kinds) {
		return e, nil, fmt.Errorf("an entry has the unknown kind %d", e.kind)
	}
	step, n := binary.Varint(block[1:])
	if n <= 0 {
		return e, nil, errBrokenEntry
	}
	e.conn, rest = lastConn+step, block[1+n:]
	if e.quiet, n = binary.Uvarint(rest); n <= 0 {
		return e, nil, errBrokenEntry
	}
	rest = rest[n:]
	size, n := binary.Uvarint(rest)
	if n <= 0 || size > uint64(len(rest)-n) {
		return e, nil, errBrokenEntry
	}
	if ofConn := e.kind > accepted && e.kind != answered; e.conn < 0 || ofConn != (e.conn > 0) {
		return e, nil, fmt.Errorf("%s belongs to connection %d", kinds[e.kind].name, e.conn)
	}
	rest = rest[n:]
	e.data = rest[:size:size]
	return e, rest[size:], e.kind.checkSize(len(e.data))
}

// An error's first byte gives its type.
const (
	otherError byte = iota
	closedHere
	closedByPeer
	tooLarge
)

func encodeError(err error) []byte {
	if e, ok := errors.AsType[*net.ClosedError](err); ok {
		if e.Remote {
			return append([]byte{closedByPeer}, e.Reason...)
		}
		return append([]byte{closedHere}, e.Reason...)
	}
	if e, ok := errors.AsType[*net.TooLargeError](err); ok {
		data := binary.LittleEndian.AppendUint32([]byte{tooLarge}, uint32(min(e.Size, math.MaxInt32)))
		return binary.LittleEndian.AppendUint32(data, uint32(e.Limit))
	}
	return append([]byte{otherError}, err.Error()...)
}

func decodeError(data []byte) error {
	switch class, rest := data[0], data[1:]; {
	case class == closedHere || class == closedByPeer:
		return &net.ClosedError{Reason: string(rest), Remote: class == closedByPeer}
	case class == tooLarge && len(rest) == 8:
		return &net.TooLargeError{Size: int(binary.LittleEndian.Uint32(rest)), Limit: int(binary.LittleEndian.Uint32(rest[4:]))}
	default:
		return errors.New(string(rest))
	}
}
