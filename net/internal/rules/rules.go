// Package rules holds the parts of the net.Conn contract that every
// implementation applies alike.
package rules

import (
	"strings"

	"github.com/surefoot-go/surefoot/net"
)

// Backlog is the reason given when messages pile up past their limit.
const Backlog = "too many messages left unread"

// Shutdown is the reason given when a listener closes.
const Shutdown = "the server is shutting down"

// DefaultQueuedBytes is the default of net.Limits.MaxQueuedBytes.
const DefaultQueuedBytes = 1 << 20

// Limit is the size of the largest packet of a kind.
func Limit(reliable bool) int {
	if reliable {
		return net.MaxMessage
	}
	return net.MaxDatagram
}

// CheckSize refuses a packet that is too large for its kind.
func CheckSize(size int, reliable bool) error {
	if limit := Limit(reliable); size > limit {
		return &net.TooLargeError{Size: size, Limit: limit}
	}
	return nil
}

// Reason makes a close reason valid UTF-8 of at most net.MaxReason bytes.
func Reason(reason string) string {
	reason = strings.ToValidUTF8(reason, "\uFFFD")
	if len(reason) > net.MaxReason {
		reason = strings.ToValidUTF8(reason[:net.MaxReason], "")
	}
	return reason
}
