package scenery_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/net/simlink"
	"github.com/surefoot-go/surefoot/plugins/plugintest/harness"
	"github.com/surefoot-go/surefoot/plugins/scenery"
	"github.com/surefoot-go/surefoot/systems"
)

// zonesEntered counts what Watcher.Entered has yielded.
type zonesEntered struct{ Count int }

var countsZones = ecs.Func("counts zones", func(app *ecs.App) error {
	watcher, state := scenery.Watch(app), systems.Predicted[zonesEntered](app)
	return systems.OnMove(app, systems.Finish, "counts zones", func(m *systems.Move) {
		for range watcher.Entered(m) {
			state.Of(m).Count++
		}
	}, ecs.After(scenery.WatchStep))
})

func TestEveryOneOfManyOverlappingZonesIsEnteredAndLeft(t *testing.T) {
	floor, err := collision.NewMesh(collision.Box(vec{-50, -1, -50}, vec{50, 0, 50}))
	require.NoError(t, err)
	level := &collision.Level{Solid: floor}
	var want []scenery.Entered
	for i := range scenery.MaxWatched {
		level.Zones = append(level.Zones, collision.Zone{Name: fmt.Sprint(i), Tag: uint16(i), Size: vec{4, 4, 2 + float64(i%7)/4}, Position: vec{0, 0, -4}})
		want = append(want, scenery.Entered{Tag: uint16(i)})
	}
	match, err := harness.New(harness.Config{Plugins: func() []ecs.Plugin { return []ecs.Plugin{systems.Movement{Level: level}, countsZones} }})
	require.NoError(t, err)
	p, err := match.Join(harness.PlayerConfig{FPS: 45, Link: simlink.Conditions{RTT: 100 * ms, Loss: 0.05}})
	require.NoError(t, err)
	served, predicted, left := harness.Listen[scenery.Entered](match.App), harness.Listen[scenery.Entered](p.App), harness.Listen[scenery.Left](p.App)
	harness.Own[components.Input](p).Stick = north
	require.NoError(t, match.Run(2*time.Second))

	assert.ElementsMatch(t, want, served.Events)
	assert.ElementsMatch(t, want, predicted.Events)
	require.Len(t, left.Events, len(want))
	for i, event := range left.Events {
		served.Events[i] = scenery.Entered(event)
	}
	assert.ElementsMatch(t, want, served.Events)
	assert.Equal(t, len(want), harness.OnServer[zonesEntered](p).Count)
	assert.Empty(t, p.Corrections)
}

func TestTooManyZonesAreAnErrorOnceAndTheRestAreEnteredLater(t *testing.T) {
	app, err := ecs.New(scenery.Plugin{}, countsZones, &systems.Server{})
	require.NoError(t, err)
	var zones []ecs.Entity
	for range scenery.MaxWatched + 1 {
		zone, err := scenery.Mark(app, collision.Zone{Size: vec{6, 6, 6}})
		require.NoError(t, err)
		zones = append(zones, zone)
	}
	e, err := systems.ServerOf(app).Spawn(vec{}, 0)
	require.NoError(t, err)
	require.ErrorContains(t, app.Update(16*ms), "touches 129 zones at once, over scenery.MaxWatched of 128")
	require.NoError(t, app.Update(16*ms))
	assert.Equal(t, scenery.MaxWatched, ecs.Get[zonesEntered](app, e).Count)

	require.NoError(t, systems.ServerOf(app).Despawn(zones[0]))
	for range 6 {
		require.NoError(t, app.Update(16*ms))
	}
	assert.Equal(t, scenery.MaxWatched+1, ecs.Get[zonesEntered](app, e).Count)
}
