package forced_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/plugins/forced"
	"github.com/surefoot-go/surefoot/systems"
)

func TestOnlyARealRiseTurnsGravityOff(t *testing.T) {
	for height, falls := range map[float64]bool{1e-7: true, -1e-4: true, 0.01: true, 0.1: false} {
		end := vec{0, height, -5}
		legs := map[string]forced.Leg{
			"Along":    forced.Along("roll", 0),
			"Constant": forced.Constant(end, second),
			"Arc":      forced.Arc(vec{0, 0, -5}, height, second),
			"ArcTo":    forced.ArcTo(vec{0, 50, -5}, height, second),
		}
		for name, leg := range legs {
			server := &systems.Server{}
			app, err := ecs.New(server, forced.Plugin{Curves: map[string]forced.Curve{"roll": {{Time: second, Offset: end}}}})
			require.NoError(t, err)
			e, err := server.Spawn(vec{0, 50, 0}, 0)
			require.NoError(t, err)
			require.NoError(t, forced.Apply(app, e, systems.Immediate(), forced.Options{}, leg))
			for range 50 {
				require.NoError(t, app.Update(20*ms))
			}
			assert.Equal(t, falls, ecs.Get[components.Movement](app, e).Position[1] < 49, "%s with a height of %g", name, height)
		}
	}
}
