package soak

import (
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/plugins/ladder"
	"github.com/surefoot-go/surefoot/plugins/plugintest/harness"
	"github.com/surefoot-go/surefoot/plugins/scenery"
	"github.com/surefoot-go/surefoot/systems"
)

// Two players go up and down a siege tower that rolls to and fro, under tunings and modifiers.
// Each must keep its place across the ladder, on the server and as the other player draws it.
func TestClimbersOnARollingTower(t *testing.T) {
	g, random := newGame(t), rand.New(rand.NewPCG(3, 4))
	players := []*harness.Player{g.join("knight", 180*ms, 90), g.join("rogue", 60*ms, 45)}
	tower, err := scenery.Build(g.App, scenery.Body{Size: mgl64.Vec3{4, 8, 2}, Position: mgl64.Vec3{12, 4, 19}})
	require.NoError(t, err)
	rungs, err := scenery.Mark(g.App, collision.Zone{Tag: collision.LadderTag, Size: mgl64.Vec3{3, 8, 1}, Position: mgl64.Vec3{12, 4, 20.5}})
	require.NoError(t, err)
	lanes := []float64{-0.8, 0.8}
	for i, p := range players {
		require.NoError(t, g.Server.Teleport(p.OnServer(), mgl64.Vec3{12 + lanes[i], 0, 20.4}))
	}
	g.run(1000 * ms)
	for _, p := range players {
		p.Corrections = nil
	}

	var worstDrawn float64
	watchFrom := g.Now() + time.Second
	for i, p := range players {
		viewer := players[1-i]
		viewer.AfterFrame = func(time.Duration) {
			if g.Now() >= watchFrom {
				pose, _ := scenery.PoseOf(viewer.App, viewer.Sees(tower))
				drawn := pose.ToLocal(harness.Seen[components.Shown](viewer, p.OnServer()).Position)
				worstDrawn = max(worstDrawn, math.Abs(drawn[0]-lanes[i]))
			}
		}
	}
	for beat := range int(soakLength() / (400 * ms)) {
		for _, p := range players {
			if height := harness.Own[components.Movement](p).Position[1]; height < 2 || height > 6 {
				harness.Own[components.Input](p).Rise = math.Copysign(1, 4-height)
			}
		}
		switch p := players[random.IntN(2)]; beat % 20 {
		case 10:
			velocity := mgl64.Vec3{2 - 4*float64(beat/20%2), 0, 0}
			for _, piece := range []ecs.Entity{tower, rungs} {
				require.NoError(t, scenery.Steer(g.App, piece, velocity, 0))
			}
		case 3:
			g.giveBoots(p, 0.5+random.Float64())
		case 16:
			require.NoError(t, systems.Tune(g.App, p.OnServer(), systems.Acknowledged(), func(l *ladder.Plugin) { l.Speed = 1 + 2*random.Float64() }))
		}
		g.run(100 * ms)
		for _, p := range players {
			require.True(t, beat < 10 || harness.OnServer[ladder.State](p).Climbing())
		}
	}
	assert.Less(t, worstDrawn, 0.03)
	for _, piece := range []ecs.Entity{tower, rungs} {
		require.NoError(t, scenery.Steer(g.App, piece, mgl64.Vec3{}, 0))
	}
	g.run(1000 * ms)
	pose, _ := scenery.PoseOf(g.App, tower)
	for i, p := range players {
		assert.InDelta(t, lanes[i], pose.ToLocal(harness.OnServer[components.Movement](p).Position)[0], 0.01)
		assert.Empty(t, p.Corrections)
	}
}
