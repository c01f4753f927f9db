//go:build !js

package trust

import (
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
)

// CertPool is named here so that js builds need not link crypto/x509.
type CertPool = x509.CertPool

// Sum is a certificate's pin.
func Sum(certificate []byte) Pin { return sha256.Sum256(certificate) }

// ClientConfig verifies a server by pin or, if that is nil, as usual by roots.
func ClientConfig(pin *Pin, roots *CertPool) *tls.Config {
	if pin == nil {
		return &tls.Config{RootCAs: roots}
	}
	return &tls.Config{
		InsecureSkipVerify: true, // VerifyConnection takes its place
		VerifyConnection: func(state tls.ConnectionState) error {
			var chain [][]byte
			for _, certificate := range state.PeerCertificates {
				chain = append(chain, certificate.Raw)
			}
			return pin.Check(chain, Sum)
		},
	}
}
