package turninplace_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/plugins/internal/duel"
	"github.com/surefoot-go/surefoot/plugins/plugintest"
	"github.com/surefoot-go/surefoot/plugins/stance"
	"github.com/surefoot-go/surefoot/plugins/turninplace"
	"github.com/surefoot-go/surefoot/systems"
)

// byStance gives a crouch small, slow steps, and a clamp to match.
func byStance() ecs.Plugin {
	return ecs.Func("turns by stance", func(app *ecs.App) error {
		state := systems.Optional[stance.State](app)
		app.Include(stance.Plugin{})
		app.Include(turninplace.Plugin{
			Sets:      []turninplace.Set{{Steps: []turninplace.Step{turninplace.Eased(30, 1500*ms, 0)}, StartAngle: 25, Clamp: 45}},
			ChooseSet: func(m *systems.Move) int { return int(state.Of(m).Stance) },
		})
		return nil
	})
}

func TestTheSetFollowsTheStance(t *testing.T) {
	duel.Everywhere(t, func(t *testing.T, link duel.Link) {
		d := duel.New(t, link, byStance())
		d.Input().Yaw = 40
		d.Play(1)
		require.Zero(t, d.Body().Yaw)

		duel.Own[stance.Input](d).Stance = stance.Crouch
		d.Play(1.4)
		seen := duel.OnProxy[turninplace.State](d)
		require.Equal(t, turninplace.Chosen{Set: 1}, *duel.OnProxy[turninplace.Chosen](d))
		require.Equal(t, turninplace.Turning, seen.Phase)
		require.Greater(t, seen.Time, 700*ms, "the proxy plays the crouch's curve, which outlasts the standing one")
		d.Play(0.6)
		require.InDelta(t, 30, d.Body().Yaw, 1e-9)

		duel.Own[stance.Input](d).Stance = stance.Prone // it has no set
		d.Input().Yaw = 120
		d.Agrees(0)
		require.InDelta(t, 120, d.Body().Yaw, 1e-9)
		require.Zero(t, duel.OnProxy[turninplace.Chosen](d).Set)
	})
}

func TestATurnOutlastsItsSetWithoutASnap(t *testing.T) {
	d := duel.New(t, lagged, byStance())
	d.Input().Yaw = 100
	d.Play(0.1)
	duel.Own[stance.Input](d).Stance = stance.Crouch
	yaw := d.Body().Yaw
	d.Owner.AfterFrame = func(time.Duration) {
		require.InDelta(t, yaw, d.Body().Yaw, 1.5)
		yaw = d.Body().Yaw
	}
	d.Agrees(0)
	require.InDelta(t, 90, yaw, 1e-9)
	require.Zero(t, duel.Own[turninplace.Chosen](d).Set)
}

func TestASetHasItsOwnClamp(t *testing.T) {
	d := duel.New(t, lagged, byStance())
	duel.Own[stance.Input](d).Stance = stance.Crouch
	d.Input().Yaw = 100
	d.Play(0.01)
	require.InDelta(t, 45, own(d).Offset, 0.1)
}

func TestEachSideHasItsOwnCurve(t *testing.T) {
	plugin := turninplace.Plugin{RightSteps: []turninplace.Step{turninplace.Eased(80, 2*time.Second, 0)}}
	duel.Everywhere(t, func(t *testing.T, link duel.Link) {
		d := duel.New(t, link, plugin)
		started := duel.Listen[turninplace.Started](d)
		d.Input().Yaw = 90
		d.Play(1.5)
		require.InDelta(t, 90, d.Body().Yaw, 1e-9)
		d.Input().Yaw = 0
		d.Play(1.8)
		require.Greater(t, duel.OnProxy[turninplace.State](d).Time, time.Second)
		d.Agrees(0)
		require.InDelta(t, 10, d.Body().Yaw, 1e-9)
		require.Zero(t, *duel.Own[turninplace.Chosen](d))
		started.AllWere(t, turninplace.Started{Step: 1, Left: true}, turninplace.Started{})
	})
}

func TestWhichStepsASetTakesFromThePlugin(t *testing.T) {
	sized := func(angle float64) []turninplace.Step { return []turninplace.Step{turninplace.Eased(angle, 100*ms, 0)} }
	for turned, set := range map[float64]turninplace.Set{
		-70: {StartAngle: 50},
		-80: {Steps: sized(80)},
		-85: {RightSteps: sized(85)},
	} {
		d := duel.New(t, lagged, turninplace.Plugin{
			RightSteps: sized(70),
			Sets:       []turninplace.Set{set},
			ChooseSet:  func(*systems.Move) int { return 1 },
		})
		d.Input().Yaw = -90
		d.Play(0.5)
		require.InDelta(t, turned, d.Body().Yaw, 1e-9)
	}
}

func TestABadSetIsNamed(t *testing.T) {
	with := func(sets ...turninplace.Set) turninplace.Plugin {
		return turninplace.Plugin{Sets: sets, ChooseSet: func(*systems.Move) int { return 0 }}
	}
	duel.Refuses(t, with(turninplace.Set{}, turninplace.Set{Clamp: 30}), "in Sets[1], Clamp is 30, want 60 to 180")
	duel.Refuses(t, with(turninplace.Set{RightSteps: []turninplace.Step{{Angle: 9}}}), "in Sets[0], RightSteps[0].Curve must")
	duel.Refuses(t, with(make([]turninplace.Set, 16)...), "Sets is 16")
	duel.Refuses(t, turninplace.Plugin{Sets: []turninplace.Set{{}}}, "no ChooseSet")
}

func TestSetsPassTheKit(t *testing.T) {
	plugintest.Check(t, byStance(), plugintest.With(duel.Hazards), plugintest.OnServer(duel.Harass))
}
