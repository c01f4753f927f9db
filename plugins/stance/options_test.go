package stance_test

import (
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/plugins/gait"
	"github.com/surefoot-go/surefoot/plugins/internal/duel"
	"github.com/surefoot-go/surefoot/plugins/plugintest"
	"github.com/surefoot-go/surefoot/plugins/sprint"
	"github.com/surefoot-go/surefoot/plugins/stance"
	"github.com/surefoot-go/surefoot/systems"
)

func TestSprintingWhileCrouched(t *testing.T) {
	duel.Everywhere(t, func(t *testing.T, link duel.Link) {
		d := duel.New(t, link, stance.Plugin{Crouch: stance.Posture{SprintScale: 0.5}}, sprint.Plugin{})
		d.Input().Stick = duel.Forward
		for _, stage := range []struct {
			stance       stance.Stance
			asked, level uint8
			speed        float64
		}{{stance.Crouch, 0, 0, 3}, {stance.Crouch, 1, 1, 4.3}, {stance.Crouch, 2, 2, 5.5}, {stance.Stand, 2, 2, 11}, {stance.Prone, 2, 0, 1.68}} {
			duel.Own[stance.Input](d).Stance = stage.stance
			duel.Own[sprint.Input](d).Level = stage.asked
			d.Play(1)
			require.InDelta(t, stage.speed, d.Speed(), 0.001, "%v", stage)
			require.Equal(t, stage.level, duel.OnProxy[sprint.State](d).Level)
		}
		d.Agrees(0)
	})
}

func TestACrouchedSprintIsNoSlowerThanTheCrouch(t *testing.T) {
	d := duel.New(t, duel.Lag(60, 0), stance.Plugin{Crouch: stance.Posture{SprintScale: 0.1}}, sprint.Plugin{})
	d.Input().Stick = duel.Forward
	duel.Own[stance.Input](d).Stance = stance.Crouch
	duel.Own[sprint.Input](d).Level = 1
	d.Play(1)
	require.InDelta(t, 3, d.Speed(), 0.001)
}

func TestEachStanceHasItsFriction(t *testing.T) {
	usual, slide, stroll := components.Friction{Steering: 12, Braking: 4}, components.Friction{Steering: 1, Braking: 0.5}, components.Friction{Steering: 7}
	plugin := stance.Plugin{Crouch: stance.Posture{Friction: slide}, ProneLock: new(time.Duration(0))}
	d := duel.New(t, duel.Lag(100, 0), plugin, gait.Plugin{StrollFriction: stroll}, duel.FrictionProbe)
	for _, c := range []struct {
		stance stance.Stance
		gait   gait.Gait
		want   components.Friction
	}{
		{stance.Crouch, gait.Run, slide},
		{stance.Crouch, gait.Stroll, slide},
		{stance.Prone, gait.Run, usual},
		{stance.Prone, gait.Stroll, stroll},
		{stance.Stand, gait.Run, usual},
	} {
		duel.Own[stance.Input](d).Stance = c.stance
		duel.Own[gait.Input](d).Gait = c.gait
		require.Equal(t, c.want, d.Friction(), "%v", c)
	}
}

func TestEachStanceHasItsEye(t *testing.T) {
	duel.Everywhere(t, func(t *testing.T, link duel.Link) {
		d := duel.New(t, link, stance.Plugin{EyeHeight: 1.65, Prone: stance.Posture{EyeHeight: 0.3}})
		for s, height := range []float64{stance.Stand: 1.65, stance.Crouch: 1.08, stance.Prone: 0.3} {
			duel.Own[stance.Input](d).Stance = stance.Stance(s)
			d.Play(1)
			require.InDelta(t, height, duel.Own[stance.Eye](d).Height, 1e-9)
			require.InDelta(t, height, duel.OnServer[stance.Eye](d).Height, 1e-9)
			require.InDelta(t, height, duel.OnProxy[stance.Eye](d).Height, 0.001)
		}
		d.Agrees(0)
	})
}

func TestNoEyeIsAboveItsCapsule(t *testing.T) {
	settings := components.DefaultSettings()
	settings.Capsule.Height = 1
	d := duel.New(t, duel.Lag(60, 0), stance.Plugin{EyeHeight: 1.65}, systems.Movement{Settings: &settings})
	require.Equal(t, stance.Eye{Height: 1}, *duel.Own[stance.Eye](d))
}

func TestTheDefaultEyeIsAtNineTenthsOfTheCapsule(t *testing.T) {
	require.InDelta(t, 0.9*1.76, duel.Own[stance.Eye](duel.New(t, duel.Lag(60, 0), stance.Plugin{})).Height, 1e-9)
}

func TestABadOptionIsNamed(t *testing.T) {
	duel.Refuses(t, stance.Plugin{EyeHeight: math.NaN()}, "EyeHeight is NaN")
	duel.Refuses(t, stance.Plugin{Prone: stance.Posture{EyeHeight: 1}}, "Prone.EyeHeight is 1, want 0 to 0.8")
	duel.Refuses(t, stance.Plugin{Crouch: stance.Posture{SprintScale: -1}}, "Crouch.SprintScale is -1")
	duel.Refuses(t, stance.Plugin{Crouch: stance.Posture{Friction: components.Friction{Braking: 1}}}, "Crouch.Friction.Steering is 0")
}

func TestTheOptionsPassTheKit(t *testing.T) {
	plugin := stance.Plugin{Crouch: stance.Posture{SprintScale: 0.6, EyeHeight: 1, Friction: components.Friction{Steering: 2}}}
	plugintest.Check(t, plugin, plugintest.With(sprint.Plugin{}, duel.Hazards), plugintest.OnServer(duel.Harass))
}
