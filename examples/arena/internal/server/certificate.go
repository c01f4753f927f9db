package server

import (
	"bytes"
	"crypto/tls"
	"encoding/pem"
	"errors"
	"log/slog"
	"os"
	"sync"

	"github.com/surefoot-go/surefoot/internal/files/textfile"
)

// Certificate serves what a pair of PEM files holds, and follows their renewal.
// It is safe for concurrent use.
type Certificate struct {
	certPath, keyPath string
	log               *slog.Logger
	// renewable is false for a pipe, which can be read only once.
	renewable bool

	mu              sync.Mutex
	current         *tls.Certificate
	certPEM, keyPEM []byte
	// complaint is the last fault logged, so that it is logged once.
	complaint string
}

// LoadCertificate fails unless the files hold a certificate and its key.
func LoadCertificate(certPath, keyPath string, log *slog.Logger) (*Certificate, error) {
	c := &Certificate{certPath: certPath, keyPath: keyPath, log: log, renewable: isRegular(certPath) && isRegular(keyPath)}
	if err := c.load(); err != nil {
		return nil, err
	}
	return c, nil
}

func isRegular(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// Get is a tls.Config's GetCertificate. It reads the files for each handshake,
// and keeps the last good pair while they are missing or half written.
func (c *Certificate) Get(*tls.ClientHelloInfo) (*tls.Certificate, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.renewable {
		return c.current, nil
	}
	if err := c.load(); err == nil {
		c.complaint = ""
	} else if err.Error() != c.complaint {
		c.complaint = err.Error()
		c.log.Warn("the certificate's files cannot be used, so the earlier certificate stays", "error", err)
	}
	return c.current, nil
}

// KeyPEM is the private key in use.
func (c *Certificate) KeyPEM() []byte {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.keyPEM
}

func (c *Certificate) load() error {
	certPEM, err := textfile.Read(c.certPath)
	if err != nil {
		return err
	}
	keyPEM, err := textfile.Read(c.keyPath)
	if err != nil {
		return err
	}
	renewal := c.current != nil
	if renewal && bytes.Equal(certPEM, c.certPEM) && bytes.Equal(keyPEM, c.keyPEM) {
		return nil
	}
	if renewal && endsInsideABlock(certPEM) {
		return errors.New("the certificate's chain is cut short")
	}
	pair, err := tls.X509KeyPair(certPEM, keyPEM)
	if err != nil {
		return err
	}
	c.current = &pair
	c.certPEM = certPEM
	c.keyPEM = keyPEM
	if renewal {
		c.log.Info("serving a renewed certificate", "file", c.certPath)
	}
	return nil
}

// endsInsideABlock finds what tls.X509KeyPair passes over: it would serve a leaf
// without the intermediate that is still being written.
func endsInsideABlock(text []byte) bool {
	for {
		block, rest := pem.Decode(text)
		if block == nil {
			return bytes.HasPrefix(bytes.TrimSpace(rest), []byte("-")) || bytes.Contains(rest, []byte("-----BEGIN"))
		}
		text = rest
	}
}
