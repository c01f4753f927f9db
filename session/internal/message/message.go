// Package message has what a keeper and its clients say to each other.
package message

// Pass has the token with which a client can come back.
type Pass struct{ Token string }

// Receipt answers a Pass.
type Receipt struct{ Kept bool }

// Transfer sends a client to another server.
type Transfer struct{ Address, Ticket string }
