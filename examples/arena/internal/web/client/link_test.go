package client

import (
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/examples/arena/internal/game"
	"github.com/surefoot-go/surefoot/examples/arena/internal/rules"
	"github.com/surefoot-go/surefoot/net"
	"github.com/surefoot-go/surefoot/net/simlink"
	"github.com/surefoot-go/surefoot/systems"
)

func TestALostConnectionComesBackWithItsCharacterScoreAndLab(t *testing.T) {
	r := joined(t, rigConfig{})
	require.NoError(t, r.SetLab(LabSettings{Latency: 200, Delivery: "authority"}))
	r.run(time.Second, forward)
	character := r.onServer()
	ecs.Get[game.Player](r.world, character).Score = 7
	r.dialError = errors.New("no route")
	r.wire.Outage(time.Minute)
	r.run(20*time.Second, forward)
	assert.Equal(t, "Connection lost", r.status.Title)
	assert.Empty(t, r.Frame.Figures)
	assert.InDelta(t, 6, r.dials, 1, "dials slow down")

	r.dialError = nil
	r.run(8*time.Second, Input{})
	assert.Equal(t, Status{Transport: "simulated"}, r.status)
	assert.Equal(t, character, r.onServer())
	assert.EqualValues(t, 7, ecs.Get[game.Player](r.world, character).Score)
	assert.Equal(t, game.Authority, ecs.Get[rules.Fighter](r.world, r.onServer()).Delivery)
	assert.Greater(t, r.Frame.View.RoundTrip, float32(190))
}

func TestAFullServerIsJoinedOnceThereIsRoom(t *testing.T) {
	r := newRig(t, rigConfig{limits: systems.Limits{Clients: 1}})
	other, err := r.network.Dial(simlink.Conditions{})
	require.NoError(t, err)
	require.NoError(t, r.Join("Ada", r.dial))
	r.run(time.Second, Input{})
	assert.Equal(t, "The server is full", r.status.Title)
	other.Close("leaving")
	r.run(3*time.Second, Input{})
	assert.Empty(t, r.status.Title)
	assert.True(t, r.client.Joined())
}

func TestARefusedDialIsExplained(t *testing.T) {
	for cause, title := range map[error]string{
		&net.RefusedError{Cause: net.ServerFull}:                     "The server is full",
		&net.RefusedError{Cause: net.Draining, Reason: "going down"}: "The server turned you away",
		errors.New("no route"):                                       "The server cannot be reached",
	} {
		assert.Equal(t, title, explain(fmt.Errorf("dialling: %w", cause), Notice{}).Title)
	}
}

func TestAnotherVersionIsNotDialledAgain(t *testing.T) {
	type novelty struct{ On bool }
	newer := ecs.Func("novelty", func(app *ecs.App) error { systems.Predicted[novelty](app); return nil })
	r := newRig(t, rigConfig{plugins: []ecs.Plugin{newer}})
	require.NoError(t, r.Join("Ada", r.dial))
	r.run(10*time.Second, Input{})
	assert.Contains(t, r.status.Title, "different versions")
	assert.Contains(t, r.status.Detail, "novelty")
	assert.True(t, r.status.Reload)
	assert.Equal(t, 1, r.dials)
}

func TestJoiningAgainRenames(t *testing.T) {
	r := joined(t, rigConfig{})
	require.ErrorContains(t, r.Join("a name that is far too long", r.dial), "too long")
	assert.True(t, r.client.Joined(), "a bad name loses nothing")
	require.NoError(t, r.Join(" Grace ", r.dial))
	r.run(time.Second, Input{})
	require.Len(t, r.roster, 1)
	assert.Equal(t, "Grace", r.roster[0].Name)
}
