package hub

import (
	"cmp"
	"math"
	"time"

	"github.com/surefoot-go/surefoot/internal/valid"
	"github.com/surefoot-go/surefoot/net"
	"github.com/surefoot-go/surefoot/net/internal/rules"
	"github.com/surefoot-go/surefoot/net/internal/session"
)

const defaultPerAddr = 32

// withDefaults leaves MaxConnsPerAddr alone: its default depends on the address.
func withDefaults(l net.Limits) (net.Limits, error) {
	l.MaxConns = cmp.Or(l.MaxConns, 1024)
	l.HandshakeTimeout = cmp.Or(l.HandshakeTimeout, 10*time.Second)
	l.IdleTimeout = cmp.Or(l.IdleTimeout, 30*time.Second)
	l.MaxQueuedBytes = cmp.Or(l.MaxQueuedBytes, rules.DefaultQueuedBytes)
	return l, cmp.Or(
		valid.Range("Limits.MaxConns", l.MaxConns, 1, math.MaxInt),
		valid.Range("Limits.MaxConnsPerAddr", l.MaxConnsPerAddr, 0, math.MaxInt),
		valid.Range("Limits.HandshakeTimeout", l.HandshakeTimeout, session.MinTimeout, session.MaxTimeout),
		valid.Range("Limits.IdleTimeout", l.IdleTimeout, session.MinTimeout, session.MaxTimeout),
		valid.Range("Limits.MaxQueuedBytes", l.MaxQueuedBytes, session.MinQueuedBytes, session.MaxQueuedBytes),
	)
}
