package lane

import (
	"crypto/rand"
	"encoding/binary"
	"net/netip"
	"sync"
	"time"
)

// path is where packets go.
type path struct {
	addr netip.AddrPort
	// source is the control message that picks our own address, on a socket that has several.
	source []byte
}

// network is what a lane needs of its socket.
type network interface {
	// send copies a packet.
	send(packet []byte, to path)
	// now is the time on a clock that never goes back.
	now() time.Duration
	poll()
	remove(id uint32)
}

// Lane is one end of a lane. It implements session.Lane.
type Lane struct {
	id      uint32
	network network
	// follows says that it takes up its peer's new address, as a server does.
	follows bool

	mu      sync.Mutex
	deliver func(datagram []byte)
	moved   func()
	out, in direction
	// count is of the packets that this end has sent, and of the peer's that have arrived.
	count  tally
	window window
	path   path
	// probe is for path, and challenge for an address that may take its place.
	probe, challenge probe
	health           health
	payload          [answerSize]byte
}

// An answer has its probe's token and counter, and the count of packets that have arrived.
// A probe is as long, so that no answer is larger than what drew it.
const answerSize = tokenSize + 4 + 4

// newLane makes a client's end if it is given the server's address, and otherwise the server's.
func newLane(n network, id uint32, secret []byte, server netip.AddrPort) (*Lane, error) {
	l := &Lane{id: id, network: n, follows: !server.IsValid(), path: path{addr: server}}
	out, in := secret[:SecretSize/2], secret[SecretSize/2:SecretSize]
	if l.follows {
		out, in = in, out
	}
	var err error
	if l.out, err = newDirection(out); err != nil {
		return nil, err
	}
	l.in, err = newDirection(in)
	return l, err
}

// ID tells the lane from the others on its server's socket.
func (l *Lane) ID() uint32 { return l.id }

// Start implements session.Lane.
func (l *Lane) Start(deliver func(datagram []byte), moved func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.deliver = deliver
	l.moved = moved
	l.probeIfDue(l.network.now())
}

// Send implements session.Lane.
func (l *Lane) Send(datagram []byte) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	now := l.network.now()
	l.probeIfDue(now)
	return l.health.isOpen(&l.probe, now) && l.health.afford(len(datagram), now) && l.write(kindData, datagram, l.path)
}

// Poll implements session.Lane.
func (l *Lane) Poll() { l.network.poll() }

// Close implements session.Lane.
func (l *Lane) Close() { l.network.remove(l.id) }

// buffers are shared, so that they stay in the processor's cache.
var buffers = sync.Pool{New: func() any { return new([maxPacket]byte) }}

// write reports false once the key is worn out.
func (l *Lane) write(k kind, payload []byte, to path) bool {
	if l.count.sent == maxCounter {
		return false
	}
	l.count.sent++
	buffer := buffers.Get().(*[maxPacket]byte)
	defer buffers.Put(buffer)
	l.network.send(l.out.seal(buffer[:], k, l.id, l.count.sent, payload), to)
	return true
}

func (l *Lane) probeIfDue(now time.Duration) {
	if l.path.addr.IsValid() && l.health.wantsProbe(&l.probe, now) {
		l.ask(&l.probe, kindProbe, l.path, now)
	}
}

// ask sends a probe. A repeat has the same token, so that a slow answer still counts.
func (l *Lane) ask(p *probe, k kind, to path, now time.Duration) {
	if !p.waiting || p.to.addr != to.addr {
		*p = probe{waiting: true, to: to, firstAt: now}
		_, _ = rand.Read(p.token[:]) // it never fails
	}
	p.repeated = now
	l.payload = [answerSize]byte{}
	copy(l.payload[:], p.token[:])
	l.write(k, l.payload[:], to)
}

// receive takes a packet that has this lane's id, with the control messages that came with it.
func (l *Lane) receive(packet []byte, from netip.AddrPort, control []byte, now time.Duration) {
	l.mu.Lock()
	defer l.mu.Unlock()
	counter := counterOf(packet)
	if l.deliver == nil || !l.window.isNew(counter) {
		return
	}
	payload, authentic := l.in.open(packet)
	if !authentic {
		return
	}
	l.window.mark(counter)
	l.count.arrived++
	l.health.heardAt = now
	replyTo := l.path
	if l.follows && from != l.path.addr {
		replyTo = path{from, sourceFor(from, control)}
	}
	switch k := kind(packet[0]); {
	case k == kindData:
		l.deliver(payload)
	case len(payload) != answerSize:
	case k == kindAnswer:
		l.hearAnswer(payload, now)
	default:
		l.answer(k, payload, counter, replyTo)
	}
	// Only the newest packet can be news of a move. An older one may have come the old way.
	if c := &l.challenge; replyTo.addr != l.path.addr && counter == l.window.newest && (!c.waiting || now-c.repeated >= retryEvery) {
		l.ask(c, kindChallenge, replyTo, now)
	}
}

func (l *Lane) answer(k kind, question []byte, counter uint32, to path) {
	copy(l.payload[:], question[:tokenSize])
	binary.BigEndian.PutUint32(l.payload[tokenSize:], counter)
	binary.BigEndian.PutUint32(l.payload[tokenSize+4:], l.count.arrived)
	l.write(kindAnswer, l.payload[:], to)
	if k == kindChallenge {
		l.moved()
	}
}

func (l *Lane) hearAnswer(answer []byte, now time.Duration) {
	token := [tokenSize]byte(answer)
	count := tally{sent: binary.BigEndian.Uint32(answer[tokenSize:]), arrived: binary.BigEndian.Uint32(answer[tokenSize+4:])}
	switch {
	case l.challenge.waiting && token == l.challenge.token:
		l.path = l.challenge.to
		l.probe = l.challenge
		l.challenge.waiting = false
		l.health = health{heardAt: now}
		l.health.hear(&l.probe, count, now)
	case l.probe.waiting && token == l.probe.token:
		l.health.hear(&l.probe, count, now)
	}
}
