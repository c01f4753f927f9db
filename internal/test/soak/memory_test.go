package soak

import (
	"reflect"
	"runtime/debug"
	"strings"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	arche "github.com/mlange-42/arche/ecs"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/internal/state/structure"
	"github.com/surefoot-go/surefoot/net/simlink"
	"github.com/surefoot-go/surefoot/plugins/animator"
	"github.com/surefoot-go/surefoot/plugins/attach"
	"github.com/surefoot-go/surefoot/plugins/clientauth"
	"github.com/surefoot-go/surefoot/plugins/debugdraw"
	"github.com/surefoot-go/surefoot/plugins/easing"
	"github.com/surefoot-go/surefoot/plugins/forced"
	"github.com/surefoot-go/surefoot/plugins/gait"
	"github.com/surefoot-go/surefoot/plugins/ladder"
	"github.com/surefoot-go/surefoot/plugins/lagcomp"
	"github.com/surefoot-go/surefoot/plugins/modifier"
	"github.com/surefoot-go/surefoot/plugins/plugintest/harness"
	"github.com/surefoot-go/surefoot/plugins/scenery"
	"github.com/surefoot-go/surefoot/plugins/sprint"
	"github.com/surefoot-go/surefoot/plugins/stamina"
	"github.com/surefoot-go/surefoot/plugins/stance"
	"github.com/surefoot-go/surefoot/plugins/turninplace"
	"github.com/surefoot-go/surefoot/systems"
)

// dancers returns a match with every plugin, a player, and 20 characters that play a clip.
func dancers(t *testing.T) (*harness.Match, *harness.Player) {
	match, err := harness.New(harness.Config{Seed: 1, Plugins: func() []ecs.Plugin {
		// The name is on the heap, where the collector could free it.
		dance := forced.Clip{Name: strings.Clone("a long slow dance"), Curve: forced.Curve{{Time: time.Minute}}}
		return []ecs.Plugin{
			dance, animator.Plugin{}, attach.Plugin{}, clientauth.Plugin{}, debugdraw.Plugin{}, easing.Plugin{}, gait.Plugin{},
			ladder.Plugin{}, lagcomp.Plugin{}, modifier.Plugin{}, scenery.Plugin{}, sprint.Plugin{}, stamina.Plugin{},
			stance.Plugin{}, turninplace.Plugin{}, systems.Tunable{},
		}
	}})
	require.NoError(t, err)
	for i := range 20 {
		e, err := match.Server.Spawn(mgl64.Vec3{float64(i), 0, 3}, 0)
		require.NoError(t, err)
		require.NoError(t, forced.Apply(match.App, e, systems.Immediate(), forced.Options{}, forced.Along("a long slow dance", 0)))
	}
	_, err = scenery.Build(match.App, scenery.Body{Position: mgl64.Vec3{0, 0, 9}, Size: mgl64.Vec3{1, 1, 1}})
	require.NoError(t, err)
	player, err := match.Join(harness.PlayerConfig{Link: simlink.Conditions{RTT: 100 * time.Millisecond}})
	require.NoError(t, err)
	require.NoError(t, match.Run(time.Second))
	return match, player
}

func TestNoComponentOfOursHoldsAPointer(t *testing.T) {
	match, player := dancers(t)
	for _, world := range []*ecs.World{match.App.World(), player.App.World()} {
		for _, id := range arche.ComponentIDs(world) {
			// The animator keeps the bytes of View.Clip alive for the life of the process.
			if info, _ := arche.ComponentInfo(world, id); info.Type != reflect.TypeFor[animator.View]() {
				assert.False(t, structure.HoldsPointers(info.Type), "%v", info.Type)
			}
		}
	}
}

var garbage []byte

// The collector races with the changes, so a failure can also end the process.
func TestArchesOwnAddAndRemoveUnderABusyCollector(t *testing.T) {
	type selected struct{ By int }
	match, player := dancers(t)
	defer debug.SetGCPercent(debug.SetGCPercent(1))
	harness.Own[components.Input](player).Stick = mgl64.Vec2{0, -1}
	for range 100 {
		for _, app := range []*ecs.App{match.App, player.App} {
			var entities []ecs.Entity
			ecs.Each(app, func(e ecs.Entity, _ *components.NetID) { entities = append(entities, e) })
			world := app.World()
			mark := arche.ComponentID[selected](world)
			for i := range 5 * len(entities) {
				if e := entities[i%len(entities)]; world.Has(e, mark) {
					world.Remove(e, mark)
				} else {
					world.Add(e, mark)
				}
				garbage = make([]byte, 512)
			}
		}
		require.NoError(t, player.NextFrame())
	}
	dancing := 0
	ecs.Each(player.App, func(_ ecs.Entity, view *animator.View) {
		if view.Clip == "a long slow dance" {
			dancing++
		}
	})
	assert.Equal(t, 20, dancing)
	assert.Empty(t, player.Corrections)
}
