package scenery_test

import (
	"bytes"
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/net/record"
	"github.com/surefoot-go/surefoot/net/simlink"
	"github.com/surefoot-go/surefoot/plugins/plugintest/harness"
	"github.com/surefoot-go/surefoot/plugins/scenery"
	"github.com/surefoot-go/surefoot/systems"
)

func TestARecordingReplaysThePlayersChanges(t *testing.T) {
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())
	var file bytes.Buffer
	network := simlink.New(1)
	recorder, err := record.NewRecorder(network, &file, record.Config{})
	require.NoError(t, err)
	server, err := ecs.New(&systems.Server{Listener: recorder}, maker)
	require.NoError(t, err)
	link, err := network.Dial(rough.Conditions)
	require.NoError(t, err)
	client, err := ecs.New(&systems.Client{Conn: link}, maker)
	require.NoError(t, err)

	accepted := harness.Listen[scenery.Accepted](server)
	script := []hands{{Wall: true, At: vec{0, 1.5, -3}}, {Toss: true}, {Carry: true}, {Kick: true, At: vec{1, 2, -9}}, {Remove: true}, {Floor: true}}
	for tick := range 400 {
		if step := tick/40 - 2; tick%40 == 0 && step >= 0 && step < len(script) {
			ecs.Each(client, func(_ ecs.Entity, in *hands) { *in = script[step] })
		}
		network.Advance(20 * ms)
		require.NoError(t, errors.Join(client.Update(8*ms), client.Update(12*ms), recorder.Tick(20*ms, server.Update)))
	}
	require.NoError(t, recorder.Close())
	require.Len(t, accepted.Events, len(script))

	player, err := record.NewPlayer(&file)
	require.NoError(t, err)
	again, err := ecs.New(&systems.Server{Listener: player, Workers: 2}, maker)
	require.NoError(t, err)
	replayed := harness.Listen[scenery.Accepted](again)
	require.NoError(t, player.Play(again.Update))
	assert.Equal(t, accepted.Events, replayed.Events)
	for i, e := range piecesOf(server) {
		assert.Equal(t, ecs.Get[components.Scenery](server, e), ecs.Get[components.Scenery](again, piecesOf(again)[i]))
	}
}
