package simlink

import (
	"errors"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/surefoot-go/surefoot/net"
	"github.com/surefoot-go/surefoot/net/internal/rules"
)

// Network is a server's net.Listener and the clock of all its links.
type Network struct {
	seed  uint64
	clock atomic.Int64

	mu      sync.Mutex
	dialled uint64
	closed  bool
	waiting []*Link
	// served holds the server's ends for Close, and is swept when it is full.
	served []*Link
	// Links lie side by side and share one clock function, since a server visits each in every tick.
	spare []wire
	now   func() time.Duration
}

var _ net.Listener = (*Network)(nil)

// New returns a network at time zero. Each direction of each link draws its own
// random stream from seed, so one link's traffic never changes another's.
func New(seed uint64) *Network {
	n := &Network{seed: seed}
	n.now = n.Now
	return n
}

// Advance moves the clock on. It panics if dt is negative.
func (n *Network) Advance(dt time.Duration) {
	if dt < 0 {
		panic("simlink: Advance by a negative time, " + dt.String())
	}
	n.clock.Add(int64(dt))
}

// Now is the sum of all calls to Advance.
func (n *Network) Now() time.Duration { return time.Duration(n.clock.Load()) }

// Dial returns the client's end of a new link, and queues the server's end for
// Accept at once.
func (n *Network) Dial(c Conditions) (*Link, error) {
	if err := c.Validate(); err != nil {
		return nil, err
	}
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.closed {
		return nil, errors.New("simlink: the network is closed")
	}
	n.dialled++
	if len(n.spare) == 0 {
		n.spare = make([]wire, min(n.dialled, 64))
	}
	client, server := n.spare[0].open(c, n.seed, n.dialled, n.now)
	n.spare = n.spare[1:]
	client.addr, server.addr = "server", "client-"+strconv.FormatUint(n.dialled, 10)
	if len(n.served) == cap(n.served) {
		n.served = slices.DeleteFunc(n.served, func(l *Link) bool { return l.Err() != nil })
		n.served = slices.Grow(n.served, len(n.served))
	}
	n.served = append(n.served, server)
	n.waiting = append(n.waiting, server)
	return client, nil
}

// Accept implements net.Listener. The connection is a *Link.
func (n *Network) Accept() (net.Conn, bool) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if len(n.waiting) == 0 {
		return nil, false
	}
	link := n.waiting[0]
	n.waiting[0] = nil
	n.waiting = n.waiting[1:]
	return link, true
}

// Close implements net.Listener. The clock still runs, so that clients hear of it.
func (n *Network) Close() error {
	n.mu.Lock()
	defer n.mu.Unlock()
	for _, link := range n.served {
		link.Close(rules.Shutdown)
	}
	n.closed = true
	n.served = nil
	n.waiting = nil
	return nil
}
