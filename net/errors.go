package net

import (
	"errors"
	"fmt"
)

// MaxReason is the most bytes of a close reason that reach the peer.
const MaxReason = 1000

// TooLargeError is returned for a packet above MaxDatagram or MaxMessage.
// Nothing was sent, and the connection stays open.
type TooLargeError struct {
	Size, Limit int
}

func (e *TooLargeError) Error() string {
	return fmt.Sprintf("a packet of %d bytes is over the limit of %d", e.Size, e.Limit)
}

// ErrWrongPin is wrapped by the error of a dial whose server has a certificate other than the pinned
// certificate. A server makes a new certificate each time that it starts.
var ErrWrongPin = errors.New("the server's certificate does not match the pin")

// Refusal is why a listener turned a client away.
type Refusal uint8

// The values travel on the wire.
const (
	// ServerFull means that Limits.MaxConns was reached.
	ServerFull Refusal = iota + 1
	// AddressFull means that Limits.MaxConnsPerAddr was reached.
	AddressFull
	// OriginDenied means that the page is not among Limits.Origins.
	OriginDenied
	// Draining means that the server takes no new connections.
	Draining
)

// RefusedError is wrapped by a dial that the server turned away.
type RefusedError struct {
	Cause Refusal
	// Reason is the server's own words.
	Reason string
}

func (e *RefusedError) Error() string { return "refused by the server: " + e.Reason }
