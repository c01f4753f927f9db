package soak

import (
	"math/rand/v2"
	"testing"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/plugins/mantle"
	"github.com/surefoot-go/surefoot/plugins/modifier"
	"github.com/surefoot-go/surefoot/plugins/plugintest/harness"
	"github.com/surefoot-go/surefoot/plugins/scenery"
	"github.com/surefoot-go/surefoot/plugins/slide"
	"github.com/surefoot-go/surefoot/plugins/sprint"
	"github.com/surefoot-go/surefoot/plugins/wallrun"
	"github.com/surefoot-go/surefoot/systems"
)

var traversal = []ecs.Plugin{mantle.Plugin{}, slide.Plugin{}, wallrun.Plugin{}}

// countSpans counts an app's starts of a type, less its ends.
func countSpans[S, E any](app *ecs.App, open *int) {
	ecs.On(app, func(ecs.Entity, S) { *open++ })
	ecs.On(app, func(ecs.Entity, systems.Retracted[S]) { *open-- })
	ecs.On(app, func(ecs.Entity, E) { *open-- })
	ecs.On(app, func(ecs.Entity, systems.Retracted[E]) { *open++ })
}

// Two players race round the hall and over a crate that turns, while the server stuns and throws them.
// A finished mantle must end on the crate, a runner must be beside a wall, and a slider must be low.
func TestAcrobatsInTheHall(t *testing.T) {
	const crateTop = 1.6
	g, random := newGame(t), rand.New(rand.NewPCG(5, 6))
	players := []*harness.Player{g.join("knight", 150*ms, 90), g.join("rogue", 60*ms, 35)}
	crate, err := scenery.Build(g.App, scenery.Body{Size: mgl64.Vec3{3, crateTop, 3}, Position: mgl64.Vec3{13.5, crateTop / 2, 19}})
	require.NoError(t, err)
	require.NoError(t, scenery.Steer(g.App, crate, mgl64.Vec3{}, 15))
	open := make([]int, 3)
	for i, app := range []*ecs.App{g.App, players[0].App, players[1].App} {
		countSpans[mantle.Started, mantle.Ended](app, &open[i])
		countSpans[slide.Started, slide.Ended](app, &open[i])
		countSpans[wallrun.Started, wallrun.Ended](app, &open[i])
	}
	var mantles, sliding, running int
	ecs.On(g.App, func(e ecs.Entity, end mantle.Ended) {
		if end.Completed && end.Style == mantle.Mantle {
			mantles++
			assert.GreaterOrEqual(t, ecs.Get[components.Movement](g.App, e).Position[1], crateTop-0.01)
		}
	})

	route, next := []mgl64.Vec3{{5, 0, 23.7}, {22, 0, 23.7}, {22, 0, 19}, {5, 0, 19}}, []int{0, 2}
	for range int(soakLength() / (300 * ms)) {
		for i, p := range players {
			state := harness.OnServer[components.Movement](p)
			if to := route[next[i]].Sub(state.Position); to[0]*to[0]+to[2]*to[2] < 2 {
				next[i] = (next[i] + 1) % len(route)
			}
			if harness.OnServer[slide.State](p).Sliding {
				sliding++
				assert.InDelta(t, 0.9, state.Capsule.Height, 0)
			}
			if harness.OnServer[wallrun.State](p).Side != wallrun.None {
				running++
				_, isBeside := g.Server.Level().Overlap(collision.Capsule{Position: state.Position.Add(mgl64.Vec3{0, 0.01, 0}), Radius: 1.6})
				assert.True(t, isBeside, "a runner at %v", state.Position)
			}
			steer(p, route[next[i]])
			input := harness.Own[components.Input](p)
			input.Yaw, input.Jump = []float64{180, -90, 0, 90}[next[i]], random.IntN(10) == 0
			harness.Own[sprint.Input](p).Level = 1
			harness.Own[slide.Input](p).Slide = random.IntN(3) == 0
			switch random.IntN(60) {
			case 0:
				_, err = modifier.Stun.Apply(g.App, p.OnServer(), 1, 300*ms, systems.Acknowledged())
			case 1:
				err = modifier.Knockback(g.App, p.OnServer(), mgl64.Vec3{0, 2, -3}, systems.Acknowledged())
			}
			require.NoError(t, err)
		}
		g.run(100 * ms)
	}
	for _, p := range players {
		*harness.Own[components.Input](p) = components.Input{}
	}
	g.run(3000 * ms)
	t.Logf("%d mantles, %d samples of sliding, %d of wall running", mantles, sliding, running)
	assert.Positive(t, min(mantles, sliding, running))
	assert.Equal(t, []int{0, 0, 0}, open, "starts without an end")
	assert.Empty(t, append(players[0].Corrections, players[1].Corrections...))
}
