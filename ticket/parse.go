package ticket

import (
	"crypto/ed25519"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// verify checks a token's header and signature, and returns its claims as JSON. The JWT library
// reports a claim of the wrong type as a malformed token, and before it looks at the signature.
func verify(token string, keys []ed25519.PublicKey) ([]byte, error) {
	if len(token) > maxLength || strings.Count(token, ".") != 2 {
		return nil, ErrNoTicket
	}
	parts := strings.Split(token, ".")
	var header map[string]json.RawMessage
	var alg string
	text, _ := base64.RawURLEncoding.DecodeString(strings.TrimRight(parts[0], "=")) // what is not base64 is not JSON
	if json.Unmarshal(text, &header) != nil || json.Unmarshal(header["alg"], &alg) != nil {
		return nil, ErrNoTicket
	}
	// RFC 9864 gives the second name to the same signature.
	if alg != "EdDSA" && alg != "Ed25519" {
		return nil, fmt.Errorf("%w: its alg is %.20q, want EdDSA or Ed25519", ErrSignature, alg)
	}
	payload, badPayload := base64.RawURLEncoding.DecodeString(parts[1])
	signature, badSignature := base64.RawURLEncoding.DecodeString(parts[2])
	if badPayload != nil || badSignature != nil {
		return nil, fmt.Errorf("%w: its parts must be base64url, with no padding", ErrSignature)
	}
	signed := []byte(parts[0] + "." + parts[1])
	if !slices.ContainsFunc(keys, func(key ed25519.PublicKey) bool {
		return len(key) == ed25519.PublicKeySize && ed25519.Verify(key, signed, signature)
	}) {
		return nil, ErrSignature
	}
	// RFC 7515, 4.1.11: an extension that is listed there must be understood.
	if _, has := header["crit"]; has {
		return nil, fmt.Errorf("%w: its header has crit, and this server supports no extension", ErrInvalid)
	}
	return payload, nil
}

// readClaims names the first claim that is missing, or of the wrong type.
func readClaims(payload []byte) (*claims, error) {
	var raw map[string]json.RawMessage
	if json.Unmarshal(payload, &raw) != nil {
		return nil, fmt.Errorf("%w: its claims are not a JSON object", ErrInvalid)
	}
	const text, date = "a string", "a number of seconds since 1970"
	said := &claims{}
	for _, claim := range []struct {
		name, want string
		into       any
	}{
		{"sub", text, &said.Subject},
		{"aud", "a string, or an array of one", &said.Audience},
		{"jti", text, &said.ID},
		{"iat", date, &said.IssuedAt},
		{"exp", date, &said.ExpiresAt},
		{"nbf", date, &said.NotBefore},
		{"data", text, &said.Data},
		{"character", "a string of standard base64", &said.Character},
		{"handover", "true or false", &said.HandOver},
		{"version", "a whole number", &said.Version},
	} {
		if value, has := raw[claim.name]; has && json.Unmarshal(value, claim.into) != nil {
			return nil, fmt.Errorf("%w: its %s must be %s, and is %.40s", ErrInvalid, claim.name, claim.want, value)
		}
	}
	var missing string
	switch {
	case said.Subject == "":
		missing = "sub"
	case len(said.Audience) == 0:
		missing = "aud"
	case said.ID == "":
		missing = "jti"
	case said.IssuedAt == nil:
		missing = "iat"
	case said.ExpiresAt == nil:
		missing = "exp"
	default:
		return said, nil
	}
	return nil, fmt.Errorf("%w: it needs %s", ErrInvalid, missing)
}
