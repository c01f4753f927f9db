package wt

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"syscall/js"

	"github.com/surefoot-go/surefoot/net/internal/jsutil"
	"github.com/surefoot-go/surefoot/net/internal/session"
	"github.com/surefoot-go/surefoot/net/internal/trust"
	"github.com/surefoot-go/surefoot/net/internal/weburl"
)

// ErrHandshake is wrapped when the browser fails to connect. It keeps from the
// page whether the network or the certificate was at fault.
var ErrHandshake = errors.New("the server is unreachable over UDP, or its certificate or pin is not accepted")

// Dial connects to an https URL. The browser verifies the server by pin or, if
// that is nil, by its own roots.
func Dial(ctx context.Context, rawURL string, pin *trust.Pin, _ *trust.CertPool, _ bool) (*session.Conn, error) {
	u, ok := weburl.Parse(rawURL)
	if !ok || u.Scheme != "https" {
		return nil, errURL(rawURL)
	}
	u.Port = cmp.Or(u.Port, defaultPort)
	class := js.Global().Get("WebTransport")
	if !class.Truthy() {
		return nil, errors.New("this browser has no WebTransport, or hides it from a page that is neither https nor on localhost")
	}
	options := map[string]any{"requireUnreliable": true, "congestionControl": "low-latency"}
	if pin != nil {
		options["serverCertificateHashes"] = []any{map[string]any{"algorithm": "sha-256", "value": jsutil.Array(pin[:])}}
		if u.Hostname == "localhost" {
			u.Hostname = "127.0.0.1" // Chromium tries only ::1
		}
	}
	var transport js.Value
	if err := jsutil.Try(func() { transport = class.New(u.String(), options) }); err != nil {
		return nil, err
	}
	jsutil.Ignore(transport.Get("closed"))
	alive, end := context.WithCancel(context.Background())
	carrier := session.Carrier{RemoteAddr: u.Host(), Abort: func() {
		end()
		_ = jsutil.Try(func() { transport.Call("close") })
	}}

	ctx, cancel := session.DialContext(ctx)
	defer cancel()
	var err error
	if thrown := jsutil.Try(func() { err = open(ctx, alive, transport, &carrier) }); thrown != nil || err != nil {
		carrier.Abort()
		return nil, errors.Join(thrown, err)
	}
	return session.Join(ctx, carrier)
}

func open(ctx, alive context.Context, transport js.Value, carrier *session.Carrier) error {
	if _, err := jsutil.Await(ctx, transport.Get("ready")); ctx.Err() != nil {
		return fmt.Errorf("no answer over UDP: %w", ctx.Err())
	} else if err != nil {
		return fmt.Errorf("%w (%w)", ErrHandshake, err)
	}
	stream, err := newReader(transport.Get("incomingBidirectionalStreams")).next(ctx)
	if err != nil {
		return err
	}
	carrier.Stream = newDuplex(alive, stream.Get("readable"), stream.Get("writable"))

	datagrams := transport.Get("datagrams")
	datagrams.Set("outgoingMaxAge", session.StaleAfter.Milliseconds())
	// The browser's own queues are too short for the packets of a slow frame.
	// Each limit has an older and a newer name.
	for _, names := range [...][2]string{
		{"incomingMaxBufferedDatagrams", "incomingHighWaterMark"},
		{"outgoingMaxBufferedDatagrams", "outgoingHighWaterMark"},
	} {
		name := names[0]
		if datagrams.Get(name).IsUndefined() {
			name = names[1]
		}
		datagrams.Set(name, 64)
	}
	var writable js.Value
	if datagrams.Get("createWritable").Truthy() {
		writable = datagrams.Call("createWritable")
	} else {
		writable = datagrams.Get("writable")
	}
	carrier.Datagrams = newDuplex(alive, datagrams.Get("readable"), writable)
	return nil
}

// reader reads one of the browser's streams.
type reader struct {
	read   js.Value
	waiter *jsutil.Waiter
}

func newReader(readable js.Value) reader {
	return reader{jsutil.Method(readable.Call("getReader"), "read"), jsutil.NewWaiter()}
}

func (r reader) next(ctx context.Context) (js.Value, error) {
	result, err := r.waiter.Await(ctx, r.read.Invoke())
	if err != nil {
		return result, err
	}
	value := result.Get("value")
	if value.IsUndefined() { // which only the end of the stream gives
		return value, io.EOF
	}
	return value, nil
}

// duplex is a pair of the browser's streams, of bytes or of datagrams.
type duplex struct {
	alive         context.Context
	reader        reader
	write         js.Value
	written       *jsutil.Waiter
	chunk, unread []byte
}

func newDuplex(alive context.Context, readable, writable js.Value) *duplex {
	return &duplex{alive: alive, reader: newReader(readable), write: jsutil.Method(writable.Call("getWriter"), "write"), written: jsutil.NewWaiter()}
}

func (d *duplex) ReceiveDatagram(ctx context.Context) ([]byte, error) {
	chunk, err := d.reader.next(ctx)
	if err != nil {
		return nil, err
	}
	d.chunk = jsutil.Bytes(d.chunk, chunk)
	return d.chunk, nil
}

func (d *duplex) SendDatagram(data []byte) error {
	_, err := d.written.Await(d.alive, d.write.Invoke(jsutil.Array(data)))
	return err
}

func (d *duplex) Read(p []byte) (n int, err error) {
	for len(d.unread) == 0 {
		if d.unread, err = d.ReceiveDatagram(d.alive); err != nil {
			return 0, err
		}
	}
	n = copy(p, d.unread)
	d.unread = d.unread[n:]
	return n, nil
}

func (d *duplex) Write(p []byte) (int, error) {
	if err := d.SendDatagram(p); err != nil {
		return 0, err
	}
	return len(p), nil
}
