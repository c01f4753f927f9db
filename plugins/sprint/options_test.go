package sprint_test

import (
	"testing"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/plugins/internal/duel"
	"github.com/surefoot-go/surefoot/plugins/plugintest"
	"github.com/surefoot-go/surefoot/plugins/sprint"
)

func TestASprintIsHeldOutsideTheAngle(t *testing.T) {
	duel.Everywhere(t, func(t *testing.T, link duel.Link) {
		d := duel.New(t, link, sprint.Plugin{HoldOutsideAngle: true})
		started, stopped := duel.Listen[sprint.Started](d), duel.Listen[sprint.Stopped](d)
		want(d, 2)
		for i, stage := range []struct {
			stick          mgl64.Vec2
			inEffect, held uint8
			speed          float64
		}{
			{duel.East, 0, 0, 5}, // it cannot start there
			{duel.Forward, 2, 0, 11},
			{duel.East, 0, 2, 5},
			{duel.Forward, 2, 0, 11},
			{duel.East, 0, 2, 5},
			{duel.Still, 0, 0, 0},
		} {
			d.Input().Stick = stage.stick
			d.Play(1)
			require.InDelta(t, stage.speed, d.Speed(), 0.01, i)
			require.Equal(t, stage.inEffect, duel.OnProxy[sprint.State](d).Level, i)
			require.Equal(t, stage.held, duel.OnProxy[sprint.Held](d).Level, i)
		}
		d.Agrees(0)
		started.AllWere(t, sprint.Started{Level: 2})
		stopped.AllWere(t, sprint.Stopped{Level: 2})
	})
}

func TestWithoutTheOptionNothingIsHeld(t *testing.T) {
	require.Zero(t, *duel.Own[sprint.Held](sprinting(t, sprint.Plugin{})))
}

func TestEachLevelHasItsFriction(t *testing.T) {
	first, second := components.Friction{Steering: 6, Braking: 1}, components.Friction{Steering: 3}
	gait := components.Gait{Speed: 9, Acceleration: 20}
	plugin := sprint.Plugin{Levels: []components.Gait{gait, gait, gait}, Frictions: []components.Friction{first, second}}
	d := duel.New(t, duel.Lag(100, 50*ms), plugin, duel.FrictionProbe)
	for level, friction := range []components.Friction{{Steering: 12, Braking: 4}, first, second, second} {
		want(d, uint8(level))
		require.Equal(t, friction, d.Friction(), level)
	}
}

func TestBadFrictionsAreNamed(t *testing.T) {
	duel.Refuses(t, sprint.Plugin{Frictions: []components.Friction{{}, {Steering: -1}}}, "Frictions[1].Steering is -1")
	duel.Refuses(t, sprint.Plugin{Frictions: make([]components.Friction, 3)}, "3 Frictions for 2 Levels")
}

func TestTheOptionsPassTheKit(t *testing.T) {
	plugin := sprint.Plugin{HoldOutsideAngle: true, Frictions: []components.Friction{{Steering: 3}}}
	plugintest.Check(t, plugin, plugintest.With(duel.Hazards), plugintest.OnServer(duel.Harass))
}
