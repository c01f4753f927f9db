package ticket

import (
	"crypto/ed25519"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/golang-jwt/jwt/v5"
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
	// ErrInvalid is for one that is rightly signed, but against the rules.
	ErrInvalid = errors.New("the ticket is not valid")
)

// Checker checks the tickets of one server. It is not safe for concurrent use.
type Checker struct {
	server  string
	keys    jwt.VerificationKeySet
	started time.Time
	// used has when each ticket expires, after which it need not be remembered.
	used      map[string]time.Time
	nextSweep time.Time
}

// NewChecker trusts any of some keys, so that one can be replaced without a gap. It
// refuses tickets from before now, since an earlier process may have taken those.
func NewChecker(server string, now time.Time, keys ...ed25519.PublicKey) *Checker {
	c := &Checker{server: ServerAt(server), started: now.Truncate(time.Second), used: map[string]time.Time{}}
	for _, key := range keys {
		c.keys.Keys = append(c.keys.Keys, key)
	}
	return c
}

// Use returns what a token says, and refuses it from then on.
func (c *Checker) Use(token string, now time.Time) (Ticket, error) {
	said, err := c.parse(token, now)
	if err != nil {
		return Ticket{}, err
	}
	if said.Subject == "" || said.ID == "" || said.IssuedAt == nil {
		return Ticket{}, fmt.Errorf("%w: it needs sub, jti and iat", ErrInvalid)
	}
	life := said.ExpiresAt.Sub(said.IssuedAt.Time)
	_, used := c.used[said.ID]
	switch {
	case !slices.ContainsFunc(said.Audience, func(name string) bool { return ServerAt(name) == c.server }):
		return Ticket{}, fmt.Errorf("%w: this is %s", ErrOtherServer, c.server)
	case len(said.Audience) > 1:
		return Ticket{}, fmt.Errorf("%w: it is for several servers", ErrInvalid)
	case life > longestLife:
		return Ticket{}, fmt.Errorf("%w: it lasts %v, want at most %v", ErrInvalid, life, longestLife)
	case said.IssuedAt.Before(c.started):
		return Ticket{}, fmt.Errorf("%w: it was made before this server started", ErrExpired)
	case used:
		return Ticket{}, ErrUsed
	}
	if now.After(c.nextSweep) {
		maps.DeleteFunc(c.used, func(_ string, expires time.Time) bool { return now.Sub(expires) > longestLife })
		c.nextSweep = now.Add(usualLife)
	}
	c.used[said.ID] = said.ExpiresAt.Time
	return Ticket{Player: said.Subject, Server: c.server, Life: life, Data: said.Data, Character: said.Character, HandOver: said.HandOver}, nil
}

func (c *Checker) parse(token string, now time.Time) (said claims, err error) {
	if len(token) > maxLength {
		return said, ErrNoTicket
	}
	_, err = jwt.ParseWithClaims(token, &said, func(*jwt.Token) (any, error) { return c.keys, nil },
		jwt.WithValidMethods([]string{jwt.SigningMethodEdDSA.Alg()}), jwt.WithExpirationRequired(), jwt.WithIssuedAt(),
		jwt.WithLeeway(leeway), jwt.WithTimeFunc(func() time.Time { return now }))
	switch {
	case err == nil:
		return said, nil
	case errors.Is(err, jwt.ErrTokenMalformed):
		return said, ErrNoTicket
	case errors.Is(err, jwt.ErrTokenExpired):
		return said, fmt.Errorf("%w: it ended %v ago", ErrExpired, now.Sub(said.ExpiresAt.Time).Round(time.Second))
	case errors.Is(err, jwt.ErrTokenUsedBeforeIssued), errors.Is(err, jwt.ErrTokenNotValidYet):
		return said, fmt.Errorf("%w yet: the clocks of its signer and this server may differ", ErrInvalid)
	case errors.Is(err, jwt.ErrTokenRequiredClaimMissing):
		return said, fmt.Errorf("%w: it needs exp", ErrInvalid)
	}
	return said, ErrSignature
}
