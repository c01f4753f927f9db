//go:build !js

package trust

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"errors"
	"fmt"
	"sync"
	"time"
)

const (
	day = 24 * time.Hour
	// Browsers accept a pinned certificate only if it is ECDSA and lives under
	// two weeks. The back-dating forgives a client's slow clock.
	lifetime   = 10 * day
	backdate   = day
	renewAfter = 5 * day
	// keptEarlier certificates follow the current one in the chain, and then the
	// very first, so that their pins still work.
	keptEarlier = 6
)

// Identity is how a server proves who it is: by the certificates that it was
// given, or by its own, renewed under one key.
type Identity struct {
	supplied *tls.Config
	now      func() time.Time
	key      *ecdsa.PrivateKey

	mu       sync.Mutex
	chain    [][]byte
	issuedAt time.Time
}

// NewIdentity makes its own certificate if supplied is nil.
func NewIdentity(supplied *tls.Config, now func() time.Time) (*Identity, error) {
	if supplied != nil {
		if len(supplied.Certificates) == 0 && supplied.GetCertificate == nil && supplied.GetConfigForClient == nil {
			return nil, errors.New("Config.TLS has no certificate; leave it nil for a self-signed one")
		}
		return &Identity{supplied: supplied}, nil
	}
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, fmt.Errorf("making a key: %w", err)
	}
	id := &Identity{now: now, key: key}
	return id, id.renew()
}

// ServerConfig returns a new config for a listener.
func (id *Identity) ServerConfig() *tls.Config {
	if id.supplied != nil {
		return id.supplied.Clone()
	}
	return &tls.Config{
		MinVersion: tls.VersionTLS13,
		GetCertificate: func(*tls.ClientHelloInfo) (*tls.Certificate, error) {
			return &tls.Certificate{Certificate: id.Chain(), PrivateKey: id.key}, nil
		},
	}
}

// Chain is the current certificate and then earlier ones; nil if they were supplied.
func (id *Identity) Chain() [][]byte {
	if id.supplied != nil {
		return nil
	}
	id.mu.Lock()
	defer id.mu.Unlock()
	if age := id.now().Sub(id.issuedAt); age >= renewAfter || age < -backdate/2 {
		_ = id.renew() // the old one has days left, and the next call tries again
	}
	return id.chain
}

// Pin is the current certificate's pin; "" if it was supplied.
func (id *Identity) Pin() string {
	if id.supplied != nil {
		return ""
	}
	return Sum(id.Chain()[0]).String()
}

func (id *Identity) renew() error {
	now := id.now().Round(0) // by the wall clock, which runs on while a machine sleeps
	template := &x509.Certificate{
		Subject:     pkix.Name{CommonName: "surefoot"},
		NotBefore:   now.Add(-backdate),
		NotAfter:    now.Add(lifetime - backdate),
		KeyUsage:    x509.KeyUsageDigitalSignature,
		ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth},
	}
	certificate, err := x509.CreateCertificate(rand.Reader, template, template, id.key.Public(), id.key)
	if err != nil {
		return fmt.Errorf("making a certificate: %w", err)
	}
	chain := append([][]byte{certificate}, id.chain...)
	if last := len(chain) - 1; last > keptEarlier+1 {
		chain = append(chain[:last-1], chain[last])
	}
	id.chain, id.issuedAt = chain, now
	return nil
}
