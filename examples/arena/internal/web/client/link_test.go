package client

import (
	"errors"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/examples/arena/internal/game"
	"github.com/surefoot-go/surefoot/examples/arena/internal/rules"
	"github.com/surefoot-go/surefoot/host/online"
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
	assert.Equal(t, online.Lost, r.link.Status().State)
	assert.Empty(t, r.Frame.Figures)

	r.dialError = nil
	r.run(8*time.Second, Input{})
	assert.Equal(t, online.Playing, r.link.Status().State)
	assert.Equal(t, character, r.onServer())
	assert.EqualValues(t, 7, ecs.Get[game.Player](r.world, character).Score)
	assert.Equal(t, game.Authority, ecs.Get[rules.Fighter](r.world, r.onServer()).Delivery)
	assert.Greater(t, r.Frame.View.RoundTrip, float32(190))
}

func TestJoiningAgainRenames(t *testing.T) {
	r := joined(t, rigConfig{})
	require.ErrorContains(t, r.Join("a name that is far too long"), "too long")
	assert.True(t, r.client.Joined(), "a bad name loses nothing")
	require.NoError(t, r.Join(" Grace "))
	r.run(time.Second, Input{})
	require.Len(t, r.roster, 1)
	assert.Equal(t, "Grace", r.roster[0].Name)
}
