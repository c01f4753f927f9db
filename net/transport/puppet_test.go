//go:build !js

package transport_test

import (
	"encoding/base64"
	"errors"
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/internal/test/browsertest"
	"github.com/surefoot-go/surefoot/net"
	"github.com/surefoot-go/surefoot/net/internal/conformance"
	"github.com/surefoot-go/surefoot/net/transport"
)

// reply is what testdata/puppet answers.
type reply struct {
	ID                             int
	RemoteAddr, Error              string
	Transport                      transport.Kind
	Secure, WrongPin, OK, Reliable bool
	Refusal                        net.Refusal
	Data                           []byte
	Closed                         *net.ClosedError
	TooLarge                       *net.TooLargeError
}

func (r reply) err() error {
	switch {
	case r.Closed != nil:
		return r.Closed
	case r.TooLarge != nil:
		return r.TooLarge
	case r.Error != "":
		return errors.New(r.Error)
	}
	return nil
}

// puppet is a net.Conn that lives in a page.
type puppet struct {
	t    *testing.T
	page *browsertest.Page
	reply
}

func dialFrom(t *testing.T, page *browsertest.Page, how, address string) puppet {
	return puppet{t, page, browsertest.Eval[reply](t, page, fmt.Sprintf(`puppet("dial", %q, %q)`, how, address))}
}

func (p puppet) joined(listener *transport.Listener) conformance.Pair {
	p.t.Helper()
	require.NoError(p.t, p.err())
	return conformance.Pair{Listener: listener, Client: p, Server: conformance.Accept(p.t, listener)}
}

func (p puppet) call(verb string, data []byte) reply {
	return browsertest.Eval[reply](p.t, p.page, fmt.Sprintf("puppet(%q, %d, %q)", verb, p.ID, base64.StdEncoding.EncodeToString(data)))
}

func (p puppet) SendDatagram(data []byte) error { return p.call("datagram", data).err() }
func (p puppet) SendMessage(data []byte) error  { return p.call("message", data).err() }
func (p puppet) Close(reason string)            { p.call("close", []byte(reason)) }
func (p puppet) Err() error                     { return p.call("err", nil).err() }
func (p puppet) RemoteAddr() string             { return p.reply.RemoteAddr }

func (p puppet) Receive() (net.Packet, bool) {
	r := p.call("receive", nil)
	return net.Packet{Data: r.Data, Reliable: r.Reliable}, r.OK
}
