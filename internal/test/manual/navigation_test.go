package manual

import (
	"log"
	"slices"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/nav"
	"github.com/surefoot-go/surefoot/plugins/navigate"
	"github.com/surefoot-go/surefoot/plugins/plugintest/harness"
	"github.com/surefoot-go/surefoot/systems"
)

// walledYard has a wall between the origin and all that is beyond x = 5.
func walledYard(t *testing.T) *collision.Level {
	mesh, err := collision.NewMesh(slices.Concat(
		collision.Box(mgl64.Vec3{-15, -1, -15}, mgl64.Vec3{15, 0, 15}), collision.Box(mgl64.Vec3{4, 0, -8}, mgl64.Vec3{5, 3, 8})))
	require.NoError(t, err)
	return &collision.Level{Solid: mesh}
}

func TestMonstersChaseAPlayer(t *testing.T) {
	level, lairs := walledYard(t), []mgl64.Vec3{{10, 0, -2}, {10, 0, 0}, {10, 0, 2}}
	var biters []ecs.Entity
	bite := func(monster ecs.Entity) { biters = append(biters, monster) }
	match := harness.Start(t, harness.Config{
		Plugins:       func() []ecs.Plugin { return []ecs.Plugin{systems.Movement{Level: level}} },
		ServerPlugins: []ecs.Plugin{navigate.Plugin{}},
	})
	app, server := match.App, match.Server

	ecs.On(app, func(player ecs.Entity, _ systems.Joined) {
		for _, lair := range lairs {
			monster, err := server.Spawn(lair, 0)
			if err == nil {
				err = navigate.Go(app, monster, navigate.Chase(player))
			}
			if err != nil {
				log.Print(err)
			}
		}
	})
	ecs.On(app, func(monster ecs.Entity, _ navigate.Arrived) { bite(monster) })

	match.Enter(harness.PlayerConfig{})
	match.Play(6 * time.Second)
	require.Len(t, biters, len(lairs))
	for _, monster := range biters {
		assert.Less(t, ecs.Get[components.Movement](app, monster).Position.Len(), 1.1)
	}
}

func TestClickToMove(t *testing.T) {
	match, player := newMatch(t, nil, systems.Movement{Level: walledYard(t)}, navigate.Plugin{})
	app, client := player.App, player.Client
	camera, ray := mgl64.Vec3{10, 10, 10}, mgl64.Vec3{0, -1, -1}
	var err error

	hero, playing := client.Character()
	if ground, hit := client.Level().Ray(camera, ray.Mul(500)); hit && playing {
		err = navigate.Go(app, hero, navigate.To(ground.Point).KeepingView())
	}

	require.NoError(t, err)
	require.NoError(t, match.Run(6*time.Second))
	assert.InDelta(t, 0, harness.OnServer[components.Movement](player).Position.Sub(mgl64.Vec3{10, 0, 0}).Len(), 0.15)
	assert.Empty(t, player.Corrections)
}

func TestAPathWithoutThePlugin(t *testing.T) {
	ctx, level, from, to := t.Context(), walledYard(t), mgl64.Vec3{}, mgl64.Vec3{9, 0, 0}
	find := func() (length float64, err error) {
		mesh, err := nav.Bake(ctx, level, nav.Options{})
		if err != nil {
			return 0, err
		}
		var path nav.Path
		if mesh.NewQuery().Path(&path, from, to) == nav.Complete {
			length = path.Length()
		}

		return length, nil
	}
	length, err := find()
	require.NoError(t, err)
	assert.InDelta(t, 19.8, length, 0.4)
}
