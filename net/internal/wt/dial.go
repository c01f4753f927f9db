//go:build !js

package wt

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"slices"
	"time"

	"github.com/quic-go/quic-go"
	"github.com/quic-go/quic-go/http3"
	"github.com/quic-go/webtransport-go"

	"github.com/surefoot-go/surefoot/net/internal/lane"
	"github.com/surefoot-go/surefoot/net/internal/session"
	"github.com/surefoot-go/surefoot/net/internal/trust"
)

// Dial connects to an https URL. It verifies the server by pin or, if that is
// nil, by roots. withLane asks for a datagram lane.
func Dial(ctx context.Context, rawURL string, pin *trust.Pin, roots *trust.CertPool, withLane bool) (*session.Conn, error) {
	u, err := parseURL(rawURL)
	if err != nil {
		return nil, err
	}
	ctx, cancel := session.DialContext(ctx)
	defer cancel()
	conn, socket, abort, err := dialQUIC(ctx, u, pin, roots)
	if errors.Is(err, context.DeadlineExceeded) {
		return nil, fmt.Errorf("no answer over UDP: %w", err)
	} else if err != nil {
		return nil, err
	}
	// Not every wait in the HTTP/3 handshake heeds a context.
	stop := context.AfterFunc(ctx, abort)
	header := http.Header{}
	if withLane {
		header.Set(laneHeader, laneVersion)
	}
	carrier, response, err := openSession(ctx, conn, u, header, abort)
	if err == nil {
		carrier.Lane, err = joinLane(conn, socket, response)
	}
	if !stop() || err != nil {
		abort()
		return nil, cmp.Or(ctx.Err(), err)
	}
	return session.Join(ctx, carrier)
}

func dialQUIC(ctx context.Context, u *url.URL, pin *trust.Pin, roots *trust.CertPool) (_ *quic.Conn, _ *lane.Socket, abort func(), _ error) {
	remote, err := resolve(ctx, u)
	if err != nil {
		return nil, nil, nil, err
	}
	// A local game opens no port to the network, and raises no firewall prompt.
	local := &net.UDPAddr{}
	if remote.IP.To4() != nil && remote.IP.IsLoopback() {
		local.IP = net.IPv4(127, 0, 0, 1)
	} else if remote.IP.IsLoopback() {
		local.IP = net.IPv6loopback
	}
	udp, err := net.ListenUDP("udp", local)
	if err != nil {
		return nil, nil, nil, err
	}
	socket := lane.ForClient(udp)
	silenceBufferWarning()
	transport := &quic.Transport{Conn: socket.QUIC()}
	release := func() {
		_ = transport.Close()
		_ = socket.Close()
	}

	tlsConfig := trust.ClientConfig(pin, roots)
	tlsConfig.ServerName, tlsConfig.NextProtos = u.Hostname(), []string{http3.NextProtoH3}
	config := quicConfig()
	// ctx limits the handshake, and the session times out by the server's terms.
	config.HandshakeIdleTimeout, config.MaxIdleTimeout = time.Hour, session.MaxTimeout
	conn, err := transport.Dial(ctx, remote, tlsConfig, config)
	if err != nil {
		release()
		if failure, ok := errors.AsType[*quic.TransportError](err); ok && !failure.Remote && failure.ErrorCode.IsCryptoError() {
			err = tlsCause(failure)
		}
		return nil, nil, nil, err
	}
	return conn, socket, func() {
		hangUp(conn, "")
		release()
	}, nil
}

// tlsCause drops QUIC's error code from a certificate's rejection.
func tlsCause(failure *quic.TransportError) error {
	for _, cause := range failure.Unwrap() {
		if cause != nil && !errors.Is(cause, net.ErrClosed) {
			return cause
		}
	}
	return failure
}

// resolve prefers IPv4, as the standard library does for a listener.
func resolve(ctx context.Context, u *url.URL) (*net.UDPAddr, error) {
	port, err := net.DefaultResolver.LookupPort(ctx, "udp", u.Port())
	if err != nil {
		return nil, err
	}
	addrs, err := net.DefaultResolver.LookupIPAddr(ctx, u.Hostname())
	if err != nil {
		return nil, err
	}
	addr := addrs[max(0, slices.IndexFunc(addrs, func(a net.IPAddr) bool { return a.IP.To4() != nil }))]
	return &net.UDPAddr{IP: addr.IP, Zone: addr.Zone, Port: port}, nil
}

func openSession(ctx context.Context, conn *quic.Conn, u *url.URL, header http.Header, abort func()) (session.Carrier, *http.Response, error) {
	var dialer webtransport.Transport
	client, err := dialer.NewClientConn(conn)
	if err != nil {
		return session.Carrier{}, nil, err
	}
	response, sess, err := client.Dial(ctx, u.String(), header)
	if err != nil {
		return session.Carrier{}, nil, err
	}
	stream, err := sess.AcceptStream(ctx)
	if err != nil {
		return session.Carrier{}, nil, err
	}
	return newCarrier(conn, sess, stream, abort), response, nil
}

// parseURL returns an https URL that names its port.
func parseURL(text string) (*url.URL, error) {
	u, err := url.Parse(text)
	if err != nil || u.Scheme != "https" || u.Hostname() == "" {
		return nil, errURL(text)
	}
	if u.Port() == "" {
		u.Host += ":" + defaultPort
	}
	u.Path, u.Fragment = cmp.Or(u.Path, "/"), ""
	return u, nil
}
