package soak

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/plugins/navigate"
	"github.com/surefoot-go/surefoot/plugins/plugintest/harness"
)

// navigation bakes nothing until a character has an order.
var navigation = navigate.Plugin{Kinds: []string{}}

// A player clicks from one side of the yard to the other, under modifiers and stalls, while forts
// come and go across its way. Hounds chase it, and must be at its heels whenever it has stopped.
func TestClickToMoveAndHoundsGetRoundForts(t *testing.T) {
	g, random := newGame(t), rand.New(rand.NewPCG(7, 8))
	p, forts := g.join("knight", 150*ms, 75), g.startForts(random)
	var hounds []ecs.Entity
	for i := range 3 {
		hound, err := g.Server.SpawnKind("rogue", mgl64.Vec3{10 + 3*float64(i), 0, 23}, 0)
		require.NoError(t, err)
		require.NoError(t, navigate.Go(g.App, hound, navigate.Chase(p.OnServer()).Within(1.5)))
		hounds = append(hounds, hound)
	}
	at := func(e ecs.Entity) mgl64.Vec3 { return ecs.Get[components.Movement](g.App, e).Position }
	for lap := 0; g.Now() < soakLength()/6; lap++ {
		click := mgl64.Vec3{5 + 17*float64(lap%2), 0, 15 + 6*random.Float64()}
		require.NoError(t, navigate.Go(p.App, p.Character(), navigate.To(click)))
		g.run(300 * ms)
		forts.rebuild(mgl64.Vec3{10 + 4*random.Float64(), 0, 14.5 + 4*random.Float64()})
		if lap%3 == 0 {
			p.Link.Outage(400 * ms)
		} else {
			g.giveBoots(p, 0.5+random.Float64())
		}
		require.NoError(t, g.RunUntil(20*time.Second, func() bool {
			return exact.Distance(at(p.OnServer()), click) < 1 && navigate.StatusOf(p.App, p.Character()) == navigate.AtGoal &&
				!slices.ContainsFunc(hounds, func(e ecs.Entity) bool { return exact.Distance(at(e), click) > 4 })
		}), "lap %d: the player is at %.2f, bound for %.2f", lap, harness.Own[components.Movement](p).Position, click)
	}
	assert.Empty(t, p.Corrections)
}
