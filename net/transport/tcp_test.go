//go:build !js

package transport_test

import (
	"crypto/tls"
	"crypto/x509"
	"io"
	stdnet "net"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/net"
	"github.com/surefoot-go/surefoot/net/transport"
)

func rootsOf(donor *httptest.Server) *x509.CertPool {
	roots := x509.NewCertPool()
	roots.AddCert(donor.Certificate())
	return roots
}

func TestAnACMEChallengeIsNegotiated(t *testing.T) {
	donor := httptest.NewTLSServer(nil)
	donor.Close()
	asAutocert := []string{"h2", "http/1.1", "acme-tls/1"}
	config := &tls.Config{
		NextProtos:     slices.Clone(asAutocert),
		GetCertificate: func(*tls.ClientHelloInfo) (*tls.Certificate, error) { return &donor.TLS.Certificates[0], nil },
	}
	listener := listen(t, transport.Config{TLS: config})
	for want, offered := range map[string][]string{"acme-tls/1": {"acme-tls/1"}, "http/1.1": {"h2", "http/1.1"}} {
		conn, err := tls.Dial("tcp", listener.Bound(), &tls.Config{RootCAs: rootsOf(donor), NextProtos: offered})
		require.NoError(t, err)
		assert.Equal(t, want, conn.ConnectionState().NegotiatedProtocol)
		conn.Close()
	}
	eachKind(t, func(t *testing.T, dial transport.DialConfig) {
		dial.RootCAs = rootsOf(donor)
		pair, _ := connect(t, listener, listener.Address(), dial)
		pair.Works(t)
	})
	assert.Equal(t, asAutocert, config.NextProtos)
}

// download starts a response of more than the kernel's buffers hold. The channel
// has the result of the handler's one write.
func download(t *testing.T, config transport.Config, client *http.Client, before func(http.ResponseWriter)) (io.Reader, <-chan error) {
	result := make(chan error, 1)
	config.Handler = http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		before(w)
		_, err := w.Write(make([]byte, downloadSize))
		result <- err
	})
	response, err := client.Get(listen(t, config).URL())
	require.NoError(t, err)
	t.Cleanup(func() {
		response.Body.Close()
		client.CloseIdleConnections()
	})
	return response.Body, result
}

const downloadSize = 48 << 20

func await(t *testing.T, result <-chan error) error {
	select {
	case err := <-result:
		return err
	case <-time.After(20 * time.Second):
		require.FailNow(t, "the handler is still writing")
		return nil
	}
}

func TestAStalledDownloadIsDropped(t *testing.T) {
	t.Parallel()
	donor := httptest.NewTLSServer(nil)
	donor.Close()
	for _, certificates := range []*tls.Config{nil, donor.TLS} {
		config := transport.Config{TLS: certificates, Limits: net.Limits{IdleTimeout: 200 * time.Millisecond}}
		body, result := download(t, config, donor.Client(), func(http.ResponseWriter) {})
		require.ErrorIs(t, await(t, result), os.ErrDeadlineExceeded)
		_, err := io.Copy(io.Discard, body)
		assert.Error(t, err)
	}
}

func TestASlowDownloadOutlastsTheIdleTimeout(t *testing.T) {
	t.Parallel()
	const idle = time.Second
	config := transport.Config{Limits: net.Limits{IdleTimeout: idle}}
	body, result := download(t, config, &http.Client{Transport: &http.Transport{}}, func(http.ResponseWriter) {})
	for range 25 {
		_, err := io.CopyN(io.Discard, body, 256<<10)
		require.NoError(t, err)
		time.Sleep(idle / 10)
	}
	_, err := io.Copy(io.Discard, body)
	require.NoError(t, err)
	assert.NoError(t, await(t, result))
}

func TestAHandlersOwnWriteDeadlineHolds(t *testing.T) {
	t.Parallel()
	config := transport.Config{Limits: net.Limits{IdleTimeout: 10 * time.Minute}}
	_, result := download(t, config, &http.Client{Transport: &http.Transport{}}, func(w http.ResponseWriter) {
		assert.NoError(t, http.NewResponseController(w).SetWriteDeadline(time.Now().Add(time.Second)))
	})
	assert.ErrorIs(t, await(t, result), os.ErrDeadlineExceeded)
}

func TestAHijackedSocketMayStall(t *testing.T) {
	t.Parallel()
	const idle = 100 * time.Millisecond
	listener := listen(t, transport.Config{
		Limits: net.Limits{IdleTimeout: idle},
		Handler: http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			conn, _, err := http.NewResponseController(w).Hijack()
			if assert.NoError(t, err) {
				_, _ = conn.Write(make([]byte, downloadSize))
				conn.Close()
			}
		}),
	})
	conn, err := stdnet.Dial("tcp", listener.Bound())
	require.NoError(t, err)
	defer conn.Close()
	_, err = io.WriteString(conn, "GET / HTTP/1.0\r\n\r\n")
	require.NoError(t, err)
	time.Sleep(8 * idle)
	size, err := io.Copy(io.Discard, conn)
	require.NoError(t, err)
	assert.EqualValues(t, downloadSize, size)
}
