package soak

import (
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/plugins/plugintest/harness"
	"github.com/surefoot-go/surefoot/plugins/scenery"
	"github.com/surefoot-go/surefoot/systems"
)

// awareness is what a hero's last jump sensed. It is predicted state, so any disagreement is a desync.
type awareness struct {
	Quarry        components.NetID
	Present, Seen components.Other
	Near          int
}

// hunt names a hero's quarry.
type hunt struct{ Quarry components.NetID }

// aware makes the nearest character a hero's quarry, if it has none, and finds the quarry at each jump.
var aware = ecs.Func("aware", func(app *ecs.App) error {
	present, state := systems.Sense(app, 4), systems.Predicted[awareness](app)
	seen := present.AsSeen()
	if err := systems.Effect(app, func(m *systems.Move, h hunt) { state.Of(m).Quarry = h.Quarry }); err != nil {
		return err
	}
	return systems.OnMove(app, systems.Abilities, "aware", func(m *systems.Move) {
		if !m.Input.Jump {
			return
		}
		s, near := state.Of(m), seen.Near(m, 4)
		if s.Near = len(near); s.Present.ID == 0 && s.Quarry == 0 && len(near) > 0 {
			s.Quarry = near[0].ID
		}
		s.Present, _ = present.Find(m, s.Quarry)
		s.Seen, _ = seen.Find(m, s.Quarry)
		s.Quarry = s.Present.ID
	})
})

func TestAQuarryIsFoundOnAShipBeyondTheKnownScenery(t *testing.T) {
	g := newGame(t)
	knight := g.join("knight", 150*ms, 45)
	ship, err := scenery.Build(g.App, scenery.Body{Size: mgl64.Vec3{6, 1, 6}, Position: mgl64.Vec3{5000, 50, 0}})
	require.NoError(t, err)
	sailor, err := g.Server.SpawnKind("guard", mgl64.Vec3{5001, 50.5, 0}, 0)
	require.NoError(t, err)
	require.NoError(t, scenery.Steer(g.App, ship, mgl64.Vec3{3, 0, 0}, 10))
	g.Server.Interest.Radius = 50
	require.NoError(t, systems.Apply(g.App, knight.OnServer(), hunt{systems.IDOf(g.App, sailor)}, systems.Acknowledged()))
	g.run(2 * time.Second)
	harness.Own[components.Input](knight).Jump = true
	require.NoError(t, g.RunUntil(time.Second, func() bool { return harness.OnServer[awareness](knight).Present.ID != 0 }))
	found, truth := harness.OnServer[awareness](knight), ecs.Get[components.Movement](g.App, sailor).Position
	assert.InDelta(t, 0, exact.Distance(found.Present.Position, truth), 0.3)
	assert.InDelta(t, 0, exact.Distance(found.Seen.Position, truth), 0.3)
	g.run(time.Second / 2)
	assert.Empty(t, knight.Corrections)
}
