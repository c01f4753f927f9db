package hub

import (
	"cmp"
	"fmt"
	"math"
	"time"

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
		inRange("Limits.MaxConns", l.MaxConns, 1, math.MaxInt),
		inRange("Limits.MaxConnsPerAddr", l.MaxConnsPerAddr, 0, math.MaxInt),
		inRange("Limits.HandshakeTimeout", l.HandshakeTimeout, session.MinTimeout, session.MaxTimeout),
		inRange("Limits.IdleTimeout", l.IdleTimeout, session.MinTimeout, session.MaxTimeout),
		inRange("Limits.MaxQueuedBytes", l.MaxQueuedBytes, session.MinQueuedBytes, session.MaxQueuedBytes),
	)
}

func inRange[T int | time.Duration](field string, value, low, high T) error {
	switch {
	case value < low:
		return fmt.Errorf("%s is %v, want at least %v", field, value, low)
	case value > high:
		return fmt.Errorf("%s is %v, want at most %v", field, value, high)
	}
	return nil
}
