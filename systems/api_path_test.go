package systems_test

import (
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/systems"
)

func TestTouchedFollowsTheWayOfAMove(t *testing.T) {
	post := func(x, z float64) collision.Volume {
		return collision.Volume{Min: mgl64.Vec3{x - 0.01, -1, z - 0.01}, Max: mgl64.Vec3{x + 0.01, 1, z + 0.01}}
	}
	moves := 0
	server := &systems.Server{}
	app, err := ecs.New(server, ecs.Func("wander", func(app *ecs.App) error {
		return systems.OnMove(app, systems.Finish, "wander", func(m *systems.Move) {
			if moves++; moves > 1 {
				assert.False(t, touched(m, post(2, 0)), "an earlier move's way")
				assert.True(t, touched(m, post(21, 4)), "where it stands")
				return
			}
			m.Shift(mgl64.Vec3{4, 0, 0})
			m.Shift(mgl64.Vec3{0, 0, 4})
			m.Teleport(mgl64.Vec3{20, 0, 4})
			m.Shift(mgl64.Vec3{1, 0, 0})
			for _, zone := range []collision.Volume{post(0, 0), post(2, 0), post(4, 2), post(20, 4), post(20.5, 4)} {
				assert.True(t, touched(m, zone), "%v", zone)
			}
			assert.False(t, touched(m, post(2, 2)), "inside the bend")
			assert.False(t, touched(m, post(12, 4)), "what the teleport skipped")
			assert.Zero(t, testing.AllocsPerRun(5, func() { touched(m, post(2, 2)) }))
		})
	}))
	require.NoError(t, err)
	_, err = server.Spawn(mgl64.Vec3{}, 0)
	require.NoError(t, err)
	for range 3 {
		require.NoError(t, app.Update(20*time.Millisecond))
	}
	assert.Greater(t, moves, 1)
}

func touched(m *systems.Move, zone collision.Volume) bool {
	for from, to := range m.Path() {
		if _, _, meets := zone.Clip(from, to); meets {
			return true
		}
	}
	return false
}
