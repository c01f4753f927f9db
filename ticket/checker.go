package ticket

import (
	"crypto/ed25519"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"
)

// leeway is how far the signer's clock may differ from the server's.
const leeway = 5 * time.Second

// Why a token is refused. The words are fit to show to a player.
var (
	ErrNoTicket    = errors.New("this server needs a ticket")
	ErrSignature   = errors.New("the ticket is not signed by a key that this server trusts")
	ErrExpired     = errors.New("the ticket has expired")
	ErrOtherServer = errors.New("the ticket is for another server")
	ErrUsed        = errors.New("the ticket has been used")
	// ErrInvalid is for a ticket that is correctly signed, but breaks the format's rules.
	ErrInvalid = errors.New("the ticket is not valid")
)

// Checker checks the tickets of one server. It is not safe for concurrent use.
type Checker struct {
	server string
	keys   []ed25519.PublicKey
	// oldest is the earliest iat that is accepted.
	oldest time.Time
	// used has when each ticket expires, after which it need not be remembered.
	used      map[string]time.Time
	nextSweep time.Time
}

// NewChecker returns a Checker that trusts all the given keys, so that a key can be replaced without a gap. It
// refuses tickets from before now, since an earlier process may have accepted them, but allows 5 s for a signer
// whose clock is slow. So a ticket from the last 5 s before a restart works once more after it.
func NewChecker(server string, now time.Time, keys ...ed25519.PublicKey) *Checker {
	oldest := now.Add(-leeway).Truncate(time.Second)
	return &Checker{server: ServerAt(server), keys: slices.Clone(keys), oldest: oldest, used: map[string]time.Time{}}
}

// Server returns the name that this server's tickets must have.
func (c *Checker) Server() string { return c.server }

// Use returns what a token says, and refuses it from then on.
func (c *Checker) Use(token string, now time.Time) (Ticket, error) {
	payload, err := verify(token, c.keys)
	if err != nil {
		return Ticket{}, err
	}
	said, err := readClaims(payload)
	if err == nil {
		err = checkTimes(said, now)
	}
	if err != nil {
		return Ticket{}, err
	}
	life := said.ExpiresAt.Sub(said.IssuedAt.Time)
	_, used := c.used[said.ID]
	switch {
	case !slices.ContainsFunc(said.Audience, func(name string) bool { return ServerAt(name) == c.server }):
		return Ticket{}, fmt.Errorf("%w: this is %s, and its aud is %.100q", ErrOtherServer, c.server, said.Audience[0])
	case len(said.Audience) > 1:
		return Ticket{}, fmt.Errorf("%w: its aud names several servers", ErrInvalid)
	case life > longestLife:
		return Ticket{}, fmt.Errorf("%w: from iat to exp it lasts %v, want at most %v", ErrInvalid, life, longestLife)
	case said.IssuedAt.Before(c.oldest):
		return Ticket{}, fmt.Errorf("%w: by its iat it was made before this server started", ErrExpired)
	case used:
		return Ticket{}, ErrUsed
	}
	if now.After(c.nextSweep) {
		maps.DeleteFunc(c.used, func(_ string, expires time.Time) bool { return now.Sub(expires) > longestLife })
		c.nextSweep = now.Add(usualLife)
	}
	c.used[said.ID] = said.ExpiresAt.Time
	return Ticket{
		Player: said.Subject, Server: c.server, Life: life, Data: said.Data,
		Character: said.Character, HandOver: said.HandOver, Version: said.Version,
	}, nil
}

// checkTimes names the claim that puts a ticket in the past or the future.
func checkTimes(said *claims, now time.Time) error {
	early := func(claim string, at time.Time) error {
		return fmt.Errorf("%w yet: its %s is %d and the server's time is %d, so their clocks may differ", ErrInvalid, claim, at.Unix(), now.Unix())
	}
	switch {
	case !now.Before(said.ExpiresAt.Add(leeway)):
		return fmt.Errorf("%w: its exp was %v ago", ErrExpired, now.Sub(said.ExpiresAt.Time).Round(time.Second))
	case said.IssuedAt.After(now.Add(leeway)):
		return early("iat", said.IssuedAt.Time)
	case said.NotBefore != nil && said.NotBefore.After(now.Add(leeway)):
		return early("nbf", said.NotBefore.Time)
	}
	return nil
}
