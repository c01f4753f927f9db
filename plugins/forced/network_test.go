package forced_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/net/simlink"
	"github.com/surefoot-go/surefoot/plugins/forced"
	"github.com/surefoot-go/surefoot/plugins/plugintest/harness"
	"github.com/surefoot-go/surefoot/systems"
)

var (
	comboTag = forced.Named("combo")
	combo    = []forced.Leg{east(10, 130*ms), forced.Along("roll", 0), forced.Arc(vec{2, 0, 0}, 1, 450*ms)}
)

type comboInput struct {
	Go bool `net:"press"`
}

var comboPlugin = ecs.Func("combo", func(app *ecs.App) error {
	input, mover := systems.Input[comboInput](app), forced.Use(app)
	return systems.OnMove(app, systems.Abilities, "combo", func(m *systems.Move) {
		if input.Of(m).Go {
			_ = mover.Start(m, forced.Options{Tag: comboTag}, combo...)
		}
	})
})

func TestAChainIsExactAndHeardOnceEverywhere(t *testing.T) {
	deliveries := map[string]systems.Delivery{"acknowledged": systems.Acknowledged(), "immediate": systems.Immediate()}
	for origin, corrections := range map[string]int{"predicted": 0, "acknowledged": 0, "immediate": 1} {
		for _, fps := range []float64{20, 60, 333} {
			t.Run(fmt.Sprint(origin, " at ", fps), func(t *testing.T) {
				match, err := harness.New(harness.Config{Seed: 2, Plugins: func() []ecs.Plugin { return []ecs.Plugin{curves, comboPlugin} }})
				require.NoError(t, err)
				config := harness.PlayerConfig{FPS: fps, Link: simlink.Conditions{RTT: 200 * ms, Jitter: 20 * ms, Loss: 0.05}}
				owner, err := match.Join(config)
				require.NoError(t, err)
				viewer, err := match.Join(config)
				require.NoError(t, err)
				require.NoError(t, match.Run(second))
				heard := map[*ecs.App][]any{}
				for _, app := range []*ecs.App{match.App, owner.App, viewer.App} {
					ecs.On(app, func(_ ecs.Entity, e forced.Started) { heard[app] = append(heard[app], e) })
					ecs.On(app, func(_ ecs.Entity, e forced.Ended) { heard[app] = append(heard[app], e) })
				}

				if delivery, byServer := deliveries[origin]; byServer {
					require.NoError(t, forced.Apply(match.App, owner.OnServer(), delivery, forced.Options{Tag: comboTag}, combo...))
				} else {
					ecs.Get[comboInput](owner.App, owner.Character()).Go = true
				}
				require.NoError(t, match.Run(850*ms))
				seen := ecs.Get[forced.State](viewer.App, viewer.Sees(owner.OnServer()))
				assert.True(t, seen.Overridden && seen.Tag == comboTag, "the proxy has %+v", seen)
				require.NoError(t, match.Run(2*second))

				truth := ecs.Get[components.Movement](match.App, owner.OnServer())
				assert.Equal(t, truth, ecs.Get[components.Movement](owner.App, owner.Character()))
				assert.InDelta(t, 4.3, truth.Position[0], hair)
				assert.InDelta(t, -3, truth.Position[2], hair)
				assert.Len(t, owner.Corrections, corrections)
				require.Len(t, heard, 3)
				for _, events := range heard {
					assert.Equal(t, []any{forced.Started{Tag: comboTag}, forced.Ended{Tag: comboTag, Completed: true}}, events)
				}
			})
		}
	}
}

func TestTheHandshakeComparesCurves(t *testing.T) {
	match, err := harness.New(harness.Config{ServerPlugins: []ecs.Plugin{curves}})
	require.NoError(t, err)
	longer := forced.Plugin{Curves: map[string]forced.Curve{"roll": {{Time: second}}, "vault": curves.Curves["vault"]}}
	_, err = match.Join(harness.PlayerConfig{Plugins: []ecs.Plugin{longer}})
	assert.ErrorContains(t, err, "roll")
}
