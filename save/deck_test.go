package save_test

import (
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/plugins/plugintest/harness"
	"github.com/surefoot-go/surefoot/plugins/scenery"
	"github.com/surefoot-go/surefoot/save"
)

// withShips starts a server that has a ship with its deck at y = 10 for each x, and returns the first ship.
func withShips(t *testing.T, xs ...float64) (match *harness.Test, first ecs.Entity) {
	match = harness.Start(t, harness.Config{Plugins: func() []ecs.Plugin { return []ecs.Plugin{scenery.Plugin{}} }})
	for _, x := range xs {
		ship, err := scenery.Build(match.App, scenery.Body{Size: mgl64.Vec3{8, 2, 8}, Position: mgl64.Vec3{x, 9, 0}})
		require.NoError(t, err)
		if first.IsZero() {
			first = ship
		}
	}
	return match, first
}

func TestAPassengerFindsTheOnlyShipWhereverARestartPutsIt(t *testing.T) {
	for name, c := range map[string]struct {
		before, after []float64
		sailed, want  float64
	}{
		"the only ship":                {[]float64{0}, []float64{300}, 20, 301},
		"one of two, which has sunk":   {[]float64{0, 100}, []float64{100}, 20, 21},
		"now one of two":               {[]float64{0}, []float64{200, 300}, 20, 21},
		"a floor that has never moved": {[]float64{0}, []float64{300}, 0, 1},
	} {
		old, ship := withShips(t, c.before...)
		passenger := old.Spawn(mgl64.Vec3{1, 10, 0})
		require.NoError(t, scenery.Drive(old.App, ship, mgl64.Vec3{c.sailed, 9, 0}, time.Second))
		old.Play(2 * time.Second)
		data, err := save.Character(old.App, passenger)
		require.NoError(t, err)

		restarted, _ := withShips(t, c.after...)
		saved, err := save.Open(restarted.App, data)
		require.NoError(t, err)
		passenger, err = saved.Spawn()
		require.NoError(t, err)
		restarted.Play(time.Second)
		assert.InDelta(t, c.want, ecs.Get[components.Movement](restarted.App, passenger).Position[0], 0.001, name)
	}
}
