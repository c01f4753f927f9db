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

func TestABlowHitsWhoIsNear(t *testing.T) {
	type Hit struct{ Enemy components.NetID }
	stomp := ecs.Func("stomp", func(app *ecs.App) error {
		hit := systems.Event[Hit](app)
		sense := systems.Sense(app, 3).AsSeen() // in Build
		return systems.OnMove(app, systems.Abilities, "stomp", func(m *systems.Move) {
			if !m.Input.Jump {
				return
			}
			for _, enemy := range sense.Near(m, 3) { // in a step
				hit.Emit(m, Hit{enemy.ID})
			}
		})
	})
	match, player := newMatch(t, nil, stomp)
	near, hits := spawn(t, match, mgl64.Vec3{2, 0, 0}), harness.Listen[Hit](match.App)
	spawn(t, match, mgl64.Vec3{4, 0, 0})
	require.NoError(t, match.Run(time.Second))
	harness.Own[components.Input](player).Jump = true
	require.NoError(t, match.Run(time.Second))
	assert.Equal(t, []Hit{{systems.IDOf(match.App, near)}}, hits.Events)
	assert.Empty(t, player.Corrections)
}
