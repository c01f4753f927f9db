// Package hub admits connections within a listener's limits, whichever
// transport they came by, and holds them for Accept.
package hub

import (
	"cmp"
	"fmt"
	"log/slog"
	"net/netip"
	"slices"
	"sync"

	"github.com/surefoot-go/surefoot/net"
	"github.com/surefoot-go/surefoot/net/internal/rules"
	"github.com/surefoot-go/surefoot/net/internal/session"
)

// Hub is safe for concurrent use.
type Hub struct {
	// Limits has its defaults filled in, and Log is never nil.
	Limits  net.Limits
	Log     *slog.Logger
	origins origins
	running sync.WaitGroup

	mu               sync.Mutex
	draining, closed bool
	members          map[*session.Conn]struct{}
	waiting          []*session.Conn
	conns, sockets   census
}

// New checks the limits. log may be nil.
func New(limits net.Limits, log *slog.Logger) (*Hub, error) {
	limits, err := withDefaults(limits)
	if err != nil {
		return nil, err
	}
	origins, err := parseOrigins(limits.Origins)
	if err != nil {
		return nil, err
	}
	log = cmp.Or(log, slog.New(slog.DiscardHandler))
	return &Hub{Limits: limits, Log: log, origins: origins, members: map[*session.Conn]struct{}{}}, nil
}

// AllowsOrigin reports whether a page may connect, given its request's Origin and Host.
func (h *Hub) AllowsOrigin(origin, host string) bool { return h.origins.allow(origin, host) }

// Offer takes over a carrier, given its request's Origin and Host. A refusal
// travels inside the connection, as browsers hide an HTTP status from the page.
func (h *Hub) Offer(carrier session.Carrier, origin, host string) {
	refusal, ok := h.admit(carrier, origin, host)
	if !ok {
		carrier.Abort()
	} else if refusal != nil {
		h.Log.Debug("connection refused", "remote", carrier.RemoteAddr, "reason", refusal.Reason)
	}
}

// admit reports false if the hub is closed.
func (h *Hub) admit(carrier session.Carrier, origin, host string) (*net.RefusedError, bool) {
	from := source(carrier.RemoteAddr)
	terms := session.Terms{IdleTimeout: h.Limits.IdleTimeout, QueuedBytes: h.Limits.MaxQueuedBytes}
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.closed {
		return nil, false
	}
	if refusal := h.judge(from, origin, host); refusal != nil {
		conn := session.Refuse(carrier, terms, refusal)
		h.running.Go(func() { <-conn.Done() })
		return refusal, true
	}
	conn := session.Welcome(carrier, terms)
	h.members[conn] = struct{}{}
	h.conns.add(from, 1)
	if len(h.waiting) >= h.Limits.MaxConns {
		// Nobody is accepting, so forget the connections that came and went.
		h.waiting = slices.DeleteFunc(h.waiting, func(c *session.Conn) bool { return c.Err() != nil })
	}
	h.waiting = append(h.waiting, conn)
	h.running.Go(func() {
		<-conn.Done()
		h.mu.Lock()
		defer h.mu.Unlock()
		delete(h.members, conn)
		h.conns.add(from, -1)
	})
	return nil, true
}

func (h *Hub) judge(from netip.Addr, origin, host string) *net.RefusedError {
	var cause net.Refusal
	var reason string
	switch limit := h.limitFor(from); {
	case !h.origins.allow(origin, host):
		cause, reason = net.OriginDenied, fmt.Sprintf("pages from %.200q may not connect", origin)
	case h.draining:
		cause, reason = net.Draining, "the server is taking no new connections"
	case h.conns.total >= h.Limits.MaxConns:
		cause, reason = net.ServerFull, fmt.Sprintf("the server is full (limit %d)", h.Limits.MaxConns)
	case h.conns.bySource[from] >= limit:
		cause, reason = net.AddressFull, fmt.Sprintf("too many connections from this address (limit %d)", limit)
	default:
		return nil
	}
	return &net.RefusedError{Cause: cause, Reason: reason}
}

// Accept returns a waiting connection, if any.
func (h *Hub) Accept() (net.Conn, bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if len(h.waiting) == 0 {
		return nil, false
	}
	conn := h.waiting[0]
	h.waiting[0] = nil
	h.waiting = h.waiting[1:]
	return conn, true
}

// Drain refuses new connections from now on.
func (h *Hub) Drain() {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.draining = true
}

// Close closes every connection, and waits until their peers have heard or the
// time for that is up.
func (h *Hub) Close() {
	h.mu.Lock()
	h.closed, h.waiting = true, nil
	for conn := range h.members {
		conn.Close(rules.Shutdown)
	}
	h.mu.Unlock()
	h.running.Wait()
}
