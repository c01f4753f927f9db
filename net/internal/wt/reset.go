//go:build !js

package wt

import (
	"crypto/hkdf"
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"net"
	"os"

	"github.com/quic-go/quic-go"
)

const minResetSecret = 16

// resetKey derives the key by which a restarted server ends the connections of
// its earlier run. It is nil if no secret outlives the process.
//
// Whoever sees a connection's packets can have it reset by any other server with
// the same key (RFC 9000, section 21.11), so the key depends on the address too.
func resetKey(secret []byte, config *tls.Config, bound net.Addr) (*quic.StatelessResetKey, error) {
	if len(secret) > 0 && len(secret) < minResetSecret {
		return nil, fmt.Errorf("Config.ResetKey has %d bytes, want at least %d", len(secret), minResetSecret)
	}
	if len(secret) == 0 {
		secret = certificateSecret(config)
	}
	if len(secret) == 0 {
		return nil, nil
	}
	key, err := hkdf.Key(sha256.New, secret, nil, "surefoot stateless reset "+bound.String(), len(quic.StatelessResetKey{}))
	if err != nil {
		return nil, fmt.Errorf("deriving the reset key: %w", err)
	}
	return (*quic.StatelessResetKey)(key), nil
}

// certificateSecret includes the machine's name, as a fleet may share a certificate.
func certificateSecret(config *tls.Config) []byte {
	if len(config.Certificates) == 0 {
		return nil
	}
	private, err := x509.MarshalPKCS8PrivateKey(config.Certificates[0].PrivateKey)
	if err != nil {
		return nil // a key in hardware cannot be read
	}
	machine, err := os.Hostname()
	if err != nil {
		return nil
	}
	return append(private, machine...)
}
