package gait_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/plugins/gait"
	"github.com/surefoot-go/surefoot/plugins/internal/duel"
	"github.com/surefoot-go/surefoot/plugins/plugintest"
	"github.com/surefoot-go/surefoot/plugins/sprint"
	"github.com/surefoot-go/surefoot/systems"
)

var (
	slick  = components.Friction{Steering: 2}
	grippy = components.Friction{Steering: 20, Braking: 9}
	usual  = components.Friction{Steering: 12, Braking: 4}
)

func TestEachGaitHasItsFriction(t *testing.T) {
	d := duel.New(t, duel.Lag(100, 50*ms), gait.Plugin{StrollFriction: slick, StrafeFriction: grippy}, duel.FrictionProbe)
	for g, want := range []components.Friction{gait.Run: usual, gait.Stroll: slick, gait.Walk: usual, gait.Strafe: grippy} {
		duel.Own[gait.Input](d).Gait = gait.Gait(g)
		require.Equal(t, want, d.Friction(), gait.Gait(g))
	}
}

func TestAGaitThatLosesTakesItsFrictionWithIt(t *testing.T) {
	limp := ecs.Func("limp", func(app *ecs.App) error {
		return systems.OnMove(app, systems.Adjust, "limp", func(m *systems.Move) {
			m.SetGait(components.Gait{Speed: 2, Acceleration: 5}, 50)
		})
	})
	for _, winner := range []ecs.Plugin{limp, sprint.Plugin{}} {
		d := duel.New(t, duel.Lag(100, 50*ms), gait.Plugin{WalkFriction: slick}, winner, duel.FrictionProbe)
		duel.Own[gait.Input](d).Gait = gait.Walk
		if input := duel.Own[sprint.Input](d); input != nil {
			input.Level = 1
		}
		require.Equal(t, usual, d.Friction())
	}
}

func TestEventsReachEveryoneOnce(t *testing.T) {
	duel.Everywhere(t, func(t *testing.T, link duel.Link) {
		d := duel.New(t, link, gait.Plugin{Events: true})
		changed, started, stopped := duel.Listen[gait.Changed](d), duel.Listen[gait.AimStarted](d), duel.Listen[gait.AimStopped](d)
		for _, input := range []gait.Input{{Gait: gait.Walk}, {Gait: gait.Strafe, Aim: true}, {Gait: gait.Strafe}} {
			*duel.Own[gait.Input](d) = input
			d.Play(0.5)
		}
		d.Agrees(0)
		changed.AllWere(t, gait.Changed{From: gait.Run, To: gait.Walk}, gait.Changed{From: gait.Walk, To: gait.Strafe})
		started.AllWere(t, gait.AimStarted{})
		stopped.AllWere(t, gait.AimStopped{})
	})
}

func TestThereAreNoEventsUnlessAskedFor(t *testing.T) {
	d := duel.New(t, duel.Lag(60, 0), gait.Plugin{})
	changed := duel.Listen[gait.Changed](d)
	duel.Own[gait.Input](d).Gait = gait.Walk
	d.Agrees(0)
	changed.AllWere(t)
}

func TestABadFrictionIsNamed(t *testing.T) {
	duel.Refuses(t, gait.Plugin{WalkFriction: components.Friction{Braking: 3}}, "WalkFriction.Steering is 0")
	duel.Refuses(t, gait.Plugin{StrafeFriction: components.Friction{Steering: 1, Braking: math.NaN()}}, "StrafeFriction.Braking is NaN")
}

func TestTheOptionsPassTheKit(t *testing.T) {
	plugintest.Check(t, gait.Plugin{Events: true, WalkFriction: slick}, plugintest.With(duel.Hazards), plugintest.OnServer(duel.Harass))
}
