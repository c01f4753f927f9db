package manual

import (
	"slices"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/net/simlink"
	"github.com/surefoot-go/surefoot/plugins/attach"
	"github.com/surefoot-go/surefoot/plugins/plugintest/harness"
	"github.com/surefoot-go/surefoot/plugins/scenery"
	"github.com/surefoot-go/surefoot/systems"
)

func newMatch(t *testing.T, server *systems.Server, plugins ...ecs.Plugin) (*harness.Match, *harness.Player) {
	match, err := harness.New(harness.Config{Server: server, Seed: 1, Plugins: func() []ecs.Plugin { return plugins }})
	require.NoError(t, err)
	player, err := match.Join(harness.PlayerConfig{Link: simlink.Conditions{RTT: 100 * time.Millisecond}})
	require.NoError(t, err)
	return match, player
}

func spawn(t *testing.T, match *harness.Match, position mgl64.Vec3) ecs.Entity {
	e, err := match.Server.Spawn(position, 0)
	require.NoError(t, err)
	return e
}

func TestGameData(t *testing.T) {
	var hidden ecs.Entity
	canSee := func(_ components.ClientID, e ecs.Entity) float64 {
		if e == hidden {
			return 0
		}
		return 1
	}
	match, player := newMatch(t, &systems.Server{Interest: systems.Interest{Radius: 80, Nearest: 100, Priority: canSee}})
	hidden = spawn(t, match, mgl64.Vec3{5, 0, 0})
	near, far := spawn(t, match, mgl64.Vec3{70, 0, 0}), spawn(t, match, mgl64.Vec3{95, 0, 0})
	require.NoError(t, match.Run(time.Second))
	assert.NotZero(t, player.Sees(near))
	assert.Zero(t, player.Sees(far))
	assert.Zero(t, player.Sees(hidden))
}

func TestMounts(t *testing.T) {
	match, player := newMatch(t, nil, attach.Plugin{})
	app, passenger, driver := match.App, player.OnServer(), spawn(t, match, mgl64.Vec3{1, 0, 0})
	err := attach.Mount(app, passenger, driver, mgl64.Vec3{0, 0.5, 0.7}, systems.Acknowledged())
	require.NoError(t, err)
	require.NoError(t, match.Run(time.Second))
	assert.InDelta(t, 0, harness.Own[components.Movement](player).Position.Sub(mgl64.Vec3{1, 0.5, 0.7}).Len(), 0.05)
}

func TestScenery(t *testing.T) {
	match, _ := newMatch(t, nil, scenery.Plugin{})
	app, harbour, velocity, spin := match.App, mgl64.Vec3{20, 1, 0}, mgl64.Vec3{2, 0, 0}, 0.0
	ship, err := scenery.Build(app, scenery.Body{Size: mgl64.Vec3{8, 0.5, 14}, Position: harbour})
	err = scenery.Steer(app, ship, velocity, spin)
	require.NoError(t, err)
	sailor := spawn(t, match, mgl64.Vec3{20, 1.6, 0})
	require.NoError(t, match.Run(2*time.Second))
	assert.InDelta(t, 24, ecs.Get[components.Movement](app, sailor).Position.X(), 0.8)
}

func TestStairs(t *testing.T) {
	floor := collision.Box(mgl64.Vec3{-9, -1, -9}, mgl64.Vec3{9, 0, 9})
	stairs := collision.Must(collision.Stairs(mgl64.Vec3{0, 0, -2}, mgl64.Vec3{0, 1.6, -5}, 2, 8))
	mesh, err := collision.NewMesh(slices.Concat(floor, stairs, stairs.Turned(90).WithMaterial("ice")))
	level := &collision.Level{Solid: mesh}
	require.NoError(t, err)
	match, player := newMatch(t, nil, systems.Movement{Level: level})
	harness.Own[components.Input](player).Stick = mgl64.Vec2{0, -1}
	assert.NoError(t, match.RunUntil(2*time.Second, func() bool { return harness.Own[components.Movement](player).Position.Y() > 1.5 }))
}

func TestTileGrid(t *testing.T) {
	grid := collision.TileGrid{
		Text:   ".P.../#\n##~~###",
		Legend: map[rune]collision.Tile{'P': {Shape: collision.TileOpen}, '~': {Material: "ice"}},
	}
	level, err := grid.Level()
	spawn := grid.Find('P')[0] // {1.5, 1, 0}
	require.NoError(t, err)
	assert.NoError(t, level.Validate())
	assert.Equal(t, mgl64.Vec3{1.5, 1, 0}, spawn)
}
