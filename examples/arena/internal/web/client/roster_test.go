package client

import (
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/examples/arena/internal/game"
	"github.com/surefoot-go/surefoot/examples/arena/internal/rules"
)

// dropFor cuts the page off. It has noticed when during runs, and is back when dropFor returns.
func (r *rig) dropFor(d time.Duration, during func()) {
	r.dialError = assert.AnError
	r.wire.Outage(time.Hour)
	r.run(d, Input{})
	require.False(r.t, r.client.Joined())
	during()
	r.dialError = nil
	r.run(8*time.Second, Input{})
	require.True(r.t, r.client.Joined())
}

func TestSettingsChangedWhileDisconnectedReachTheServer(t *testing.T) {
	fierce := LabSettings{Delivery: "immediate", Peaceful: true}
	for _, c := range []struct {
		before, after LabSettings
		want          game.Delivery
	}{{fierce, LabSettings{}, game.Acknowledged}, {fierce, LabSettings{Latency: 50}, game.Acknowledged}, {LabSettings{}, fierce, game.Immediate}} {
		r := joined(t, rigConfig{})
		require.NoError(t, r.SetLab(c.before))
		r.run(time.Second, Input{})
		character := r.onServer()
		r.dropFor(12*time.Second, func() { require.NoError(t, r.SetLab(c.after)) })
		require.Equal(t, character, r.onServer())
		assert.Equal(t, c.want, ecs.Get[rules.Fighter](r.world, character).Delivery)
		assert.Equal(t, c.after.Peaceful, ecs.Get[game.Player](r.world, character).Peaceful)
	}
}

func TestALostScoreIsReported(t *testing.T) {
	for name, c := range map[string]struct {
		happen func(*rig)
		lost   []uint16
	}{
		"a short outage": {happen: func(r *rig) { r.dropFor(12*time.Second, func() {}) }},
		"a long outage":  {func(r *rig) { r.dropFor(70*time.Second, func() {}) }, []uint16{7}},
		"a rename":       {func(r *rig) { require.NoError(t, r.Join("Grace")) }, []uint16{7}},
	} {
		r := joined(t, rigConfig{})
		ecs.Get[game.Player](r.world, r.onServer()).Score = 7
		r.run(time.Second, Input{})
		c.happen(r)
		r.run(2*time.Second, Input{})
		var lost []uint16
		for _, news := range r.heard {
			if news.LostScore > 0 {
				lost = append(lost, news.LostScore)
				assert.NotEmpty(t, news.Roster, "the page reads both together")
			}
		}
		assert.Equal(t, c.lost, lost, name)
	}
}

func TestAFriendOutOfSightIsOnTheRoster(t *testing.T) {
	r := joined(t, rigConfig{})
	r.server.Interest.Radius = 10
	friend := r.spawn("Bo", mgl64.Vec3{-23.5, 0, -10})
	ecs.Get[game.Player](r.world, r.spawn("Yak", mgl64.Vec3{-23.5, 0, -8})).Bot = true
	scores := func() map[string]uint16 {
		r.run(time.Second, Input{})
		byName := map[string]uint16{}
		for _, row := range r.roster {
			byName[row.Name] = row.Score
		}
		assert.Len(t, r.roster, len(byName), "nobody is listed twice")
		return byName
	}
	assert.Equal(t, map[string]uint16{"Ada": 0, "Bo": 0}, scores())
	ecs.Get[game.Player](r.world, friend).Score = 2
	assert.Equal(t, map[string]uint16{"Ada": 0, "Bo": 2}, scores())
	require.NoError(t, r.server.Despawn(friend))
	assert.Equal(t, map[string]uint16{"Ada": 0}, scores())
}
