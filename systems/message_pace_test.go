package systems_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/plugins/plugintest/harness"
	"github.com/surefoot-go/surefoot/systems"
)

type (
	filePart struct {
		Number int
		Data   string
	}
	voice struct{ Data string }
)

var transfers = ecs.Func("transfers", func(app *ecs.App) error {
	_ = systems.Message[voice](app, systems.Unreliable)
	return systems.Message[filePart](app, systems.Reliable)
})

func TestAGreedySenderLosesNoMessageAndKeepsItsConnection(t *testing.T) {
	for name, c := range map[string]struct {
		upload                  bool
		size, count, packetRate int
	}{
		"large uploads":    {true, 60000, 20, 0},
		"small uploads":    {true, 3, 4000, 0},
		"the lowest rate":  {true, 40000, 3, 128},
		"large downloads":  {false, 60000, 40, 0},
		"small downloads":  {false, 3, 20000, 0},
		"receipts at rate": {false, 60000, 20, 128},
	} {
		t.Run(name, func(t *testing.T) {
			g := newGame(t, &systems.Server{Limits: systems.Limits{PacketRate: c.packetRate}}, transfers)
			p := g.join(rough, 144)
			p.brawl(1)
			receiver, send := p.App, func(part filePart) error { return systems.SendToAll(g.Server, part) }
			if c.upload {
				receiver, send = g.App, func(part filePart) error { return systems.SendToServer(p.Client, part) }
			}
			sent, received, data := 0, 0, strings.Repeat("a", c.size)
			ecs.On(receiver, func(_ ecs.Entity, r systems.Received[filePart]) {
				require.True(t, r.Message == filePart{received, data})
				received++
			})
			for received < c.count {
				for ; sent < c.count; sent++ {
					if err := send(filePart{sent, data}); err != nil {
						require.ErrorIs(t, err, systems.ErrBacklog)
						break
					}
				}
				g.run(500 * ms)
				require.Less(t, g.Now(), 30*second)
			}
			assert.Zero(t, p.serverStats().OverRate)
			assert.Zero(t, p.serverStats().Malformed+p.Client.Stats().Malformed)
		})
	}
}

func TestAFrozenClientOutlastsABroadcast(t *testing.T) {
	g := newGame(t, nil, transfers)
	frozen, awake := g.join(lagged, 60), g.join(lagged, 60)
	heard := harness.Listen[systems.Received[filePart]](awake.App)
	frozen.Freeze(10 * second)
	var err error
	for i := range 20 {
		err = systems.SendToAll(g.Server, filePart{i, strings.Repeat("a", 60000)})
		g.run(300 * ms)
	}
	assert.ErrorIs(t, err, systems.ErrBacklog)
	assert.ErrorContains(t, err, "client 1")
	assert.Len(t, heard.Events, 20)
	g.run(8 * second)
	assert.NoError(t, systems.SendToAll(g.Server, filePart{}))
}

func TestWaitingMessagesArriveBeforeTheServerDisconnects(t *testing.T) {
	g := newGame(t, nil, transfers)
	p := g.join(lagged, 60)
	heard := harness.Listen[systems.Received[filePart]](p.App)
	for i := range 15 {
		require.NoError(t, systems.SendToClient(g.Server, p.ID(), filePart{i, strings.Repeat("a", 60000)}))
	}
	require.NoError(t, g.Server.Disconnect(p.ID(), "the replay is sent"))
	assert.ErrorContains(t, g.Run(second), "the replay is sent")
	assert.Len(t, heard.Events, 15)
}

func TestAFloodOfUnreliableMessagesIsRefusedAndCostsNoMove(t *testing.T) {
	g := newGame(t, nil, transfers)
	p := g.join(lagged, 144)
	p.input().Stick = forward
	refused := 0
	p.AfterFrame = func(time.Duration) {
		for range 20 {
			if err := systems.SendToServer(p.Client, voice{strings.Repeat("a", 1000)}); err != nil {
				require.ErrorIs(t, err, systems.ErrBacklog)
				refused++
			}
		}
	}
	g.run(3 * second)
	assert.Positive(t, refused)
	assert.Zero(t, p.serverStats().OverRate)
	assert.Empty(t, p.Corrections)
}

func TestAMessageThatThePacketRateCouldNeverTakeIsRefused(t *testing.T) {
	g := newGame(t, &systems.Server{Limits: systems.Limits{PacketRate: 128}}, transfers)
	p := g.join(lagged, 60)
	assert.ErrorContains(t, systems.SendToServer(p.Client, filePart{Data: strings.Repeat("a", 60000)}), "Limits.PacketRate of 128")
}

func TestWaitingMessagesArriveBeforeAClientLeaves(t *testing.T) {
	g := newGame(t, nil, transfers)
	p := g.join(lagged, 60)
	heard, left := harness.Listen[systems.Received[filePart]](g.App), harness.Listen[systems.Left](g.App)
	for i := range 7 {
		require.NoError(t, systems.SendToServer(p.Client, filePart{i, strings.Repeat("a", 60000)}))
	}
	p.Client.Close("the map is sent")
	g.run(second)
	assert.Len(t, heard.Events, 7)
	require.Len(t, left.Events, 1)
	assert.Contains(t, left.Events[0].Reason, "the map is sent")
}
