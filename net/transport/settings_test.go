//go:build !js

package transport_test

import (
	"crypto/tls"
	"io"
	"testing"

	"github.com/quic-go/quic-go"
	"github.com/quic-go/quic-go/http3"
	"github.com/quic-go/webtransport-go"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/net/internal/conformance"
	"github.com/surefoot-go/surefoot/net/transport"
)

func dialQUIC(t *testing.T, listener *transport.Listener) *quic.Conn {
	conn, err := quic.DialAddr(t.Context(), listener.Bound(),
		&tls.Config{InsecureSkipVerify: true, NextProtos: []string{http3.NextProtoH3}},
		&quic.Config{EnableDatagrams: true, EnableStreamResetPartialDelivery: true, RequireStreamCreditRelease: true})
	require.NoError(t, err)
	t.Cleanup(func() { _ = conn.CloseWithError(0, "") })
	return conn
}

func TestTheServerSendsItsFlowControlSettings(t *testing.T) {
	client := (&http3.Transport{EnableDatagrams: true}).NewClientConn(dialQUIC(t, listen(t, transport.Config{})))
	select {
	case <-client.ReceivedSettings():
	case <-client.Context().Done():
		require.FailNow(t, "no settings came")
	}
	for name, id := range map[string]uint64{
		"WT_MAX_SESSIONS":             0x14e9cd29,
		"WT_INITIAL_MAX_DATA":         0x2b61,
		"WT_INITIAL_MAX_STREAMS_UNI":  0x2b64,
		"WT_INITIAL_MAX_STREAMS_BIDI": 0x2b65,
	} {
		assert.Positive(t, client.Settings().Other[id], name)
	}
}

func TestAClientWithSessionFlowControlIsServed(t *testing.T) {
	listener := listen(t, transport.Config{})
	dialer := webtransport.Transport{Config: &webtransport.Config{MaxIncomingStreams: 1, MaxIncomingData: 1 << 10}}
	client, err := dialer.NewClientConn(dialQUIC(t, listener))
	require.NoError(t, err)
	_, session, err := client.Dial(t.Context(), "https://"+listener.Bound()+"/surefoot/connect", nil)
	require.NoError(t, err)
	stream, err := session.AcceptStream(t.Context())
	require.NoError(t, err)
	server := conformance.Accept(t, listener)

	const pastTheWindow = 8 << 10
	require.NoError(t, server.SendMessage(make([]byte, pastTheWindow)))
	_, err = io.CopyN(io.Discard, stream, pastTheWindow)
	require.NoError(t, err)
	_, err = stream.Write([]byte("\x03\x00\x00\x02hi"))
	require.NoError(t, err)
	assert.Equal(t, "hi", string(conformance.Pair{}.Receive(t, server).Data))
}
