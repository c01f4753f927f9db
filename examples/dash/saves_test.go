package dash

import (
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/save"
	"github.com/surefoot-go/surefoot/systems"
)

// State is what the dash used to keep, under the name that it has in old saves.
type State struct{ Cooldown time.Duration }

func TestAnOldSaveKeepsItsCooldown(t *testing.T) {
	for _, left := range []time.Duration{0, 700 * time.Millisecond} {
		server := &systems.Server{}
		old, err := ecs.New(server, ecs.Func("old dash", func(app *ecs.App) error {
			systems.Predicted[State](app).Default(State{left})
			return nil
		}))
		require.NoError(t, err)
		e, err := server.Spawn(mgl64.Vec3{}, 0)
		require.NoError(t, err)
		data, err := save.Character(old, e)
		require.NoError(t, err)

		app, err := ecs.New(&systems.Server{}, Plugin{})
		require.NoError(t, err)
		saved, err := save.Open(app, data)
		require.NoError(t, err)
		e, err = saved.Spawn()
		require.NoError(t, err)
		status, _ := Ability.Status(app, e)
		require.Equal(t, left, status.Left)
	}
}
