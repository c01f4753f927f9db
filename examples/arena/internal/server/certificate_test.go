package server_test

import (
	"bytes"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"log/slog"
	"net"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"github.com/surefoot-go/surefoot/examples/arena/internal/server"
	"github.com/surefoot-go/surefoot/net/transport"
)

var quiet = slog.New(slog.DiscardHandler)

func issue(t *testing.T) (certPEM, keyPEM []byte) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	require.NoError(t, err)
	template := &x509.Certificate{NotAfter: time.Now().Add(time.Hour), IPAddresses: []net.IP{{127, 0, 0, 1}}}
	cert, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	require.NoError(t, err)
	private, err := x509.MarshalPKCS8PrivateKey(key)
	require.NoError(t, err)
	return pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: cert}), pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: private})
}

func TestACertificateLoadsAsWindowsSavesIt(t *testing.T) {
	certPEM, keyPEM := issue(t)
	leaf, _ := pem.Decode(certPEM)
	for _, saving := range []encoding.Encoding{unicode.UTF8BOM, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)} {
		write := func(text []byte) string {
			saved, err := saving.NewEncoder().Bytes(bytes.ReplaceAll(text, []byte("\n"), []byte("\r\n")))
			require.NoError(t, err)
			path := filepath.Join(t.TempDir(), "file.pem")
			require.NoError(t, os.WriteFile(path, saved, 0o600))
			return path
		}
		certificate, err := server.LoadCertificate(write(certPEM), write(keyPEM), quiet)
		require.NoError(t, err, saving)
		served, err := certificate.Get(nil)
		require.NoError(t, err)
		assert.Equal(t, [][]byte{leaf.Bytes}, served.Certificate, saving)
	}
}

func TestARenewalReachesBothTransportsOnceItIsWhole(t *testing.T) {
	certPath, keyPath := filepath.Join(t.TempDir(), "cert.pem"), filepath.Join(t.TempDir(), "key.pem")
	write := func(path string, data []byte) { require.NoError(t, os.WriteFile(path, data, 0o600)) }
	oldCert, oldKey := issue(t)
	write(certPath, oldCert)
	write(keyPath, oldKey)
	certificate, err := server.LoadCertificate(certPath, keyPath, quiet)
	require.NoError(t, err)
	listener, err := transport.Listen("", transport.Config{TLS: &tls.Config{GetCertificate: certificate.Get}})
	require.NoError(t, err)
	defer listener.Close()
	serves := func(cert []byte, when string) {
		roots := x509.NewCertPool()
		roots.AppendCertsFromPEM(cert)
		for _, kind := range []transport.Kind{transport.WebTransport, transport.WebSocket} {
			conn, err := transport.Dial(t.Context(), listener.Address(), transport.DialConfig{Transport: kind, RootCAs: roots})
			require.NoError(t, err, when)
			conn.Close("")
			<-conn.Done()
		}
	}

	newCert, newKey := issue(t)
	intermediate, _ := issue(t)
	chain := slices.Concat(newCert, intermediate)
	require.NoError(t, os.Remove(certPath))
	serves(oldCert, "with a file missing")
	write(certPath, chain)
	serves(oldCert, "with the old key")
	write(keyPath, newKey)
	for _, size := range []int{0, len(newCert) / 2, len(newCert) + 3, len(chain) - 40} {
		write(certPath, chain[:size])
		serves(oldCert, "with the chain half written")
	}
	write(certPath, chain)
	serves(newCert, "after the renewal")
}

func TestTheDefaultResetKeyOutlivesARenewalOrALostCache(t *testing.T) {
	useCache := func(dir string) {
		for _, variable := range []string{"XDG_CACHE_HOME", "HOME", "LocalAppData"} {
			t.Setenv(variable, dir)
		}
	}
	key := func(privateKey string) []byte { return server.DefaultResetKey([]byte(privateKey), quiet) }
	useCache(t.TempDir())
	first := key("first")
	assert.Equal(t, first, key("renewed"))
	useCache("")
	assert.Equal(t, first, key("first"))
	assert.NotEqual(t, key(""), key(""), "with no secret to start from, it is random")
	useCache(t.TempDir())
	assert.Equal(t, key(""), key(""))
}
