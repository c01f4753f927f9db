package net

import "fmt"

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
