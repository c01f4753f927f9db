package simlink

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAnEndedLinkKeepsNoBuffersOnceItIsRead(t *testing.T) {
	network := New(1)
	client, err := network.Dial(Conditions{RTT: 100 * time.Millisecond})
	require.NoError(t, err)
	server := client.peer
	require.NoError(t, client.SendMessage([]byte("goodbye")))
	client.Close("left")

	_, ok := server.Receive()
	require.False(t, ok, "the message is still on its way")
	network.Advance(time.Second)
	packet, ok := server.Receive()
	require.True(t, ok)
	assert.Equal(t, "goodbye", string(packet.Data))

	_, ok = server.Receive()
	require.False(t, ok)
	assert.Zero(t, server.in.messages)
}
