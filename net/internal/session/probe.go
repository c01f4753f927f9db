package session

import (
	"time"

	"github.com/surefoot-go/surefoot/net"
)

const (
	probeEvery = 100 * time.Millisecond
	// A stream is backed up when a ping is later than the best round trip by
	// patience, or has window bytes of datagrams behind it.
	patience = 300 * time.Millisecond
	window   = 64 << 10
)

// probe finds out when a stream that carries datagrams is backed up. A write
// cannot tell: the kernel and proxies take many seconds' worth without blocking.
type probe struct {
	wanted, flying bool
	sentAt, best   time.Duration
	// behind counts the bytes of datagrams written since the last ping.
	behind int
}

func (p *probe) wrote(now time.Duration, bytes int) {
	p.behind += bytes
	p.wanted = p.wanted || now-p.sentAt >= probeEvery || p.behind >= window/4
}

// launch reports whether a ping should be written now.
func (p *probe) launch(now time.Duration) bool {
	if !p.wanted || p.flying {
		return false
	}
	*p = probe{flying: true, sentAt: now, best: p.best}
	return true
}

func (p *probe) answered(now time.Duration) {
	if rtt := max(now-p.sentAt, 1); p.flying && (p.best == 0 || rtt < p.best) {
		p.best = rtt
	}
	p.flying = false
}

func (p *probe) backedUp(now time.Duration) bool {
	return p.flying && (now-p.sentAt > p.best+patience || p.behind >= window)
}

// KeepAlive is the time between keep-alives.
func KeepAlive(idleTimeout time.Duration) time.Duration { return min(idleTimeout/4, 5*time.Second) }

// watch pings the peer, and hangs up on a silent one. It counts ticks and not
// time, so that a process that was itself suspended does not blame its peer.
func (c *Conn) watch() {
	period := KeepAlive(c.terms.IdleTimeout)
	for silence := time.Duration(0); c.pause(period); {
		if silence += period; c.heard.Swap(false) {
			silence = 0
		}
		if silence >= c.terms.IdleTimeout {
			c.hangUp(&net.ClosedError{Reason: ErrIdle.Error()})
			return
		}
		c.keepAlive()
	}
}

// keepAlive sends a ping, which also shows QUIC at the other end where this one is.
func (c *Conn) keepAlive() {
	c.mu.Lock()
	c.probe.wanted = true
	c.mu.Unlock()
	wake(c.wakeStream)
}

// pingCarrier keeps a page connected while its scripts do not run.
func (c *Conn) pingCarrier() {
	for c.pause(KeepAlive(c.terms.IdleTimeout)) {
		if c.carrier.Ping(c.alive) == nil {
			c.heard.Store(true)
		}
	}
}

// pause reports false once the connection is aborted.
func (c *Conn) pause(d time.Duration) bool {
	return c.sleep(After(d))
}

// After is like time.After, which would add the runtime's metrics to a browser's download.
func After(d time.Duration) <-chan struct{} {
	due := make(chan struct{})
	time.AfterFunc(d, func() { close(due) })
	return due
}
