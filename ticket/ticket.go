package ticket

import (
	"cmp"
	"crypto/ed25519"
	"crypto/rand"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"time"

	"github.com/golang-jwt/jwt/v5"

	"github.com/surefoot-go/surefoot/internal/files/textfile"
)

const (
	usualLife, longestLife = time.Minute, 5 * time.Minute
	// maxLength is the longest systems.Client.Token.
	maxLength = 4 << 10
)

// Ticket is what a token says.
type Ticket struct {
	// Player is the game's own id of a player.
	Player string
	// Server is the host:port that clients dial: see ServerAt.
	Server string
	// Life is how long the ticket is valid, from 1 s to 5 min. Default 1 min.
	Life time.Duration
	// Data is the game's own, such as a name or a team.
	Data string
	// Character is from save.Character, or nil. About 2,000 bytes fit. The server uses it only if neither
	// the server nor its store has a character for the player.
	Character []byte
	// HandOver says that Character comes straight from play elsewhere, so it replaces any character that
	// the server or its store still holds for the player.
	HandOver bool
	// Version, if not zero, says that the player's character is in the servers' store, in this version
	// or a later one. A server whose store lacks it refuses the player, who would otherwise start afresh.
	Version uint64
}

type claims struct {
	jwt.RegisteredClaims
	Data      string `json:"data,omitempty"`
	Character []byte `json:"character,omitempty"`
	HandOver  bool   `json:"handover,omitempty"`
	Version   uint64 `json:"version,omitempty"`
}

// Sign returns a ticket as a token, good from now.
func Sign(key ed25519.PrivateKey, t Ticket, now time.Time) (string, error) {
	life := cmp.Or(t.Life, usualLife)
	switch {
	case len(key) != ed25519.PrivateKeySize:
		return "", errors.New("signing a ticket: there is no private key")
	case t.Player == "" || t.Server == "":
		return "", errors.New("signing a ticket: it needs a Player and a Server")
	case life < time.Second || life > longestLife:
		return "", fmt.Errorf("signing a ticket: its Life is %v, want 1s to %v", life, longestLife)
	}
	c := claims{Data: t.Data, Character: t.Character, HandOver: t.HandOver, Version: t.Version, RegisteredClaims: jwt.RegisteredClaims{
		ID: rand.Text(), Subject: t.Player, Audience: jwt.ClaimStrings{ServerAt(t.Server)},
		IssuedAt: jwt.NewNumericDate(now), ExpiresAt: jwt.NewNumericDate(now.Add(life)),
	}}
	token, err := jwt.NewWithClaims(jwt.SigningMethodEdDSA, c).SignedString(key)
	if len(token) > maxLength {
		return "", fmt.Errorf("signing a ticket: with a character of %d bytes it takes %d, and a client's Token holds %d", len(t.Character), len(token), maxLength)
	}
	return token, err
}

// LooksStored reports whether a token has the form of a ticket with a Version. It checks
// no signature, so a server that has no key may use it to refuse, and never to admit.
func LooksStored(token string) bool {
	var said claims
	parsed, _, err := jwt.NewParser().ParseUnverified(token, &said)
	return err == nil && parsed.Method == jwt.SigningMethodEdDSA && said.Version != 0 && said.ID != "" && len(said.Audience) == 1
}

// ServerAt returns the name that tickets have for the server at an address: its host
// and port, in lower case. Any text that is no URL is a name as it stands.
func ServerAt(address string) string {
	address = strings.ToLower(strings.TrimSpace(address))
	u, err := url.Parse(address)
	switch {
	case err != nil || u.Host == "":
		return address
	case u.Port() != "":
		return u.Host
	case u.Scheme == "https":
		return u.Host + ":443"
	}
	return u.Host + ":80"
}

// ParseKey reads a PEM file of either half of a key, as "openssl genpkey -algorithm
// ed25519" and "openssl pkey -pubout" write them. private is nil for the public half.
func ParseKey(file []byte) (public ed25519.PublicKey, private ed25519.PrivateKey, err error) {
	text, err := textfile.Decode(file)
	if err != nil {
		return nil, nil, err
	}
	if key, err := jwt.ParseEdPrivateKeyFromPEM(text); err == nil {
		private = key.(ed25519.PrivateKey)
		return private.Public().(ed25519.PublicKey), private, nil
	}
	key, err := jwt.ParseEdPublicKeyFromPEM(text)
	if err != nil {
		return nil, nil, errors.New("it is not an Ed25519 key in PEM: make one with openssl genpkey -algorithm ed25519")
	}
	return key.(ed25519.PublicKey), nil, nil
}
