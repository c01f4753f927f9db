package link

import (
	"errors"
	"fmt"
	"time"

	"github.com/surefoot-go/surefoot/internal/netcode/wire"
	"github.com/surefoot-go/surefoot/net"
)

// The game's messages are under flow control, so that a game cannot overflow the
// transport's queues or the server's packet rate, either of which ends the connection.
// Costs are those of costOf: one for a message, and one more for each 256 bytes.
const (
	// window is the most cost of reliable messages that may be sent and not yet read.
	// It fits in the smallest queue that a transport allows, 128 KiB.
	window = 384
	// receiptAfter is the cost that a receiver reads before it sends a receipt.
	receiptAfter = 32
	// maxWaiting bounds the bytes of the messages that wait, each with waitingOverhead.
	// With the window, they fit in a transport's default queue when a server closes.
	maxWaiting      = 880 << 10
	waitingOverhead = 64
	// messageShare is the part of the packet rate for a client's messages. Moves have half.
	messageShare = 0.45
)

// ErrBacklog refuses a message while too many are waiting to be sent.
var ErrBacklog = errors.New("too many messages are waiting for the connection: send it again later")

// messages is the flow control of one connection.
type messages struct {
	// waiting are the reliable messages that are yet to be sent, oldest first.
	waiting      [][]byte
	waitingBytes int
	// unread is the cost sent with no receipt, and owed is the cost read with no receipt.
	unread, owed int
	// rate is the server's packet rate on a client, and zero on a server, which has no limit.
	rate      int
	allowance Allowance
}

// LimitMessages keeps a client's messages within the server's packet rate.
func (l *Link) LimitMessages(packetRate int) {
	l.messages.rate = packetRate
	l.messages.allowance = Allowance(packetRate)
}

// SendMessage sends a message of the game's, queues it, or says why it can do
// neither. It keeps data, which must not change afterwards.
func (l *Link) SendMessage(data []byte, reliable bool) error {
	m, cost := &l.messages, costOf(len(data))
	switch {
	case m.rate > 0 && cost > m.rate*3/2:
		return fmt.Errorf("it takes %d bytes, which is too many for the server's Limits.PacketRate of %d", len(data), m.rate)
	case !reliable && !m.canBorrow(cost), reliable && m.waitingBytes+len(data)+waitingOverhead > maxWaiting:
		return ErrBacklog
	case !reliable:
		m.allowance.Spend(len(data))
		l.Send(data)
		return nil
	}
	m.waiting = append(m.waiting, data)
	m.waitingBytes += len(data) + waitingOverhead
	l.sendWaiting()
	return nil
}

// canBorrow lets small, urgent packets through while reliable messages use up the allowance.
func (m *messages) canBorrow(cost int) bool {
	return m.rate == 0 || float64(m.allowance)-float64(cost) >= -float64(m.rate)/4
}

// canSend reports whether the window and the allowance have room for a reliable message.
// A message that is larger than either goes alone.
func (m *messages) canSend(cost int) bool {
	room := window
	if m.rate > 0 {
		if float64(m.allowance) < float64(min(cost, m.rate)) {
			return false
		}
		room = min(room, m.rate/2)
	}
	return m.unread < receiptAfter || m.unread+cost <= room
}

func (l *Link) sendWaiting() {
	for m := &l.messages; len(m.waiting) > 0 && m.canSend(costOf(len(m.waiting[0]))); {
		l.sendOldest()
	}
}

func (l *Link) sendOldest() {
	m := &l.messages
	data := m.waiting[0]
	m.waiting[0] = nil
	m.waiting = m.waiting[1:]
	m.waitingBytes -= len(data) + waitingOverhead
	m.unread += costOf(len(data))
	m.allowance.Spend(len(data))
	_ = l.Conn.SendMessage(l.counted(data))
}

// PaceMessages sends a receipt if one is due, and the waiting messages that now
// fit. dt is the time since the last call, and matters only on a client.
func (l *Link) PaceMessages(dt time.Duration) {
	m := &l.messages
	m.allowance.Earn(dt, float64(messageShare*float64(m.rate)), float64(m.rate))
	if m.owed >= receiptAfter && m.canBorrow(1) {
		var w net.BitWriter
		(&wire.Receipt{Cost: m.owed}).Write(&w)
		l.SendReliable(&w)
		m.allowance.Spend(len(w.Data()))
		m.owed = 0
	}
	l.sendWaiting()
}

// FlushMessages hands waiting messages to the transport, before the connection is closed, and returns how
// many are left. A server leaves none. A client stops short of the largest burst that the server takes.
func (l *Link) FlushMessages() (left int) {
	m := &l.messages
	for len(m.waiting) > 0 && (m.rate == 0 || float64(m.allowance)-float64(costOf(len(m.waiting[0]))) >= -float64(m.rate)*3/4) {
		l.sendOldest()
	}
	return len(m.waiting)
}

// CountMessage notes that a packet with a message of the game's has been read.
func (l *Link) CountMessage(packet net.Packet) {
	if packet.Reliable {
		l.messages.owed += costOf(len(packet.Data))
	}
}

// ReadReceipt reads the rest of a receipt.
func (l *Link) ReadReceipt(r *net.BitReader) error {
	var receipt wire.Receipt
	if err := receipt.Read(r, l.messages.unread); err != nil {
		return err
	}
	l.messages.unread -= receipt.Cost
	return nil
}
