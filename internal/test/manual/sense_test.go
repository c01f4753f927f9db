package manual

import (
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/plugins/plugintest/harness"
	"github.com/surefoot-go/surefoot/systems"
)

type Hit struct{ Enemy components.NetID }

func TestSensing(t *testing.T) {
	match, player := newMatch(t, nil, ecs.Func("sword", func(app *ecs.App) error {
		trigger, hit := systems.Input[Trigger](app), systems.Event[Hit](app)
		sense := systems.Sense(app, 3).AsSeen() // in Build

		return systems.OnMove(app, systems.Abilities, "sword", func(m *systems.Move) {
			if trigger.Of(m).Pull {
				for _, enemy := range sense.Near(m, 3) { // in a step
					hit.Emit(m, Hit{enemy.ID})
				}
			}
		})
	}))
	near := spawn(t, match, mgl64.Vec3{2, 0, 0})
	spawn(t, match, mgl64.Vec3{5, 0, 0})
	hits := harness.Listen[Hit](match.App)
	require.NoError(t, match.Run(time.Second))
	harness.Own[Trigger](player).Pull = true
	require.NoError(t, match.Run(time.Second))
	assert.Equal(t, []Hit{{systems.IDOf(match.App, near)}}, hits.Events)
}
