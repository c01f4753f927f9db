package record_test

import (
	"bytes"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/net/record"
)

func TestAMatchOnWorkersReplaysOnAnyNumberOfThem(t *testing.T) {
	const clients = 70
	m := newMatch(t, clients, 3)
	for range clients {
		m.dial("")
	}
	m.run(time.Second)
	m.bots[5].client.Close("bye")
	m.bots[65].client.Close("bye")
	m.run(time.Second)
	require.NoError(t, m.recorder.Close())
	require.Greater(t, len(m.history), clients)

	for _, workers := range []int{1, 2} {
		player, err := record.NewPlayer(bytes.NewReader(m.file.Bytes()))
		require.NoError(t, err)
		h := newHost(t, player, clients, workers)
		require.NoError(t, player.Play(func(dt time.Duration) error {
			defer func() { player.State(h.digest()) }()
			return h.app.Update(dt)
		}))
		assert.Equal(t, m.history, h.history)
	}
}
