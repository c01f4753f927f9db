package scenery_test

import (
	"fmt"
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/plugins/internal/duel"
	"github.com/surefoot-go/surefoot/plugins/scenery"
)

func assertAtRest(t *testing.T, app *ecs.App, e ecs.Entity) {
	t.Helper()
	before := ecs.Get[components.Scenery](app, e).Motion
	for range 30 {
		require.NoError(t, app.Update(20*ms))
	}
	assert.Zero(t, before.For)
	assert.Equal(t, before, ecs.Get[components.Scenery](app, e).Motion)
}

func TestABodyBuiltOverABallPutsItOutOfTheNearestFreeSide(t *testing.T) {
	for name, c := range map[string]struct {
		size, at, want vec
		neighbour      bool
	}{
		"thin wall":         {size: vec{6, 3, 0.2}, at: vec{0, 1.5, 0.05}, want: vec{0, 0.25, -0.3}},
		"thick wall":        {size: vec{6, 3, 2}, at: vec{0, 1.5, 0.25}, want: vec{0, 0.25, -1}},
		"floor":             {size: vec{6, 0.6, 6}, at: vec{0, 0.3, 0}, want: vec{0, 0.85, 0}},
		"beside a block":    {size: vec{6, 3, 2}, at: vec{0, 1.5, 0.25}, want: vec{0, 0.25, 1.5}, neighbour: true},
		"beside the border": {size: vec{2, 3, 6}, at: vec{0.25, 1.5, 0}, want: vec{1.5, 0.25, 0}},
	} {
		t.Run(name, func(t *testing.T) {
			m := offline(t, scenery.Plugin{}, duel.Level(t, duel.Floor(100), collision.Box(vec{-0.7, 0, -9}, vec{-0.6, 9, 9})))
			ball := toss(t, m.App, scenery.Loose{Radius: 0.25, Position: vec{0, 0.25, 0}})
			m.Play(time.Second)
			build(t, m.App, c.size, c.at)
			if c.neighbour {
				build(t, m.App, c.size, c.at.Sub(vec{0, 0, 2}))
			}
			m.Play(2 * time.Second)
			assertNear(t, c.want, placeOf(m.App, ball), 0.02)
			assertAtRest(t, m.App, ball)
		})
	}
}

func TestAConveyorCarriesACrateToItsEnd(t *testing.T) {
	level := duel.Level(t, duel.Floor(100))
	level.Level.Surfaces = []collision.Surface{{Material: "belt", Conveyor: vec{0, 0, -2}}}
	m := offline(t, level, scenery.Plugin{Materials: []string{"belt"}})
	_, err := scenery.Build(m.App, scenery.Body{Size: vec{2, 1, 20}, Position: vec{0, 0.5, 0}, Yaw: 180, Material: "belt"})
	require.NoError(t, err)
	crate := toss(t, m.App, scenery.Loose{Radius: 0.25, Solid: true, Position: vec{0, 1.25, 0}})
	m.Play(3 * time.Second)
	// Friction brings it up to 2 m/s at 7 m/s², which loses it v² / 2a.
	assertNear(t, vec{0, 1.25, 2*3 - 4.0/14}, placeOf(m.App, crate), 0.06)
	m.Play(5 * time.Second)
	assertAtRest(t, m.App, crate)
}

func TestObjectsFloatInWaterAndComeToRest(t *testing.T) {
	level := duel.Level(t, duel.Floor(100))
	level.Level.Water = []collision.Volume{{Min: vec{-9, 0, -9}, Max: vec{9, 3, 9}}}
	m := offline(t, level, vacuum)
	_, err := scenery.Mark(m.App, collision.Zone{Size: vec{18, 3, 18}, Position: vec{30, 1.5, 0}, Water: true})
	require.NoError(t, err)
	heights := map[ecs.Entity]float64{}
	for _, x := range []float64{0, 30} {
		for i, radius := range []float64{0.01, 0.25, 1} {
			at := vec{x, 6, 3 * float64(i-1)}
			// A third of a ball's height is under water, and five eighths of a crate's.
			heights[toss(t, m.App, scenery.Loose{Radius: radius, Position: at, Velocity: vec{2, 0, 0}, Spin: 90})] = 3 + radius/3
			heights[toss(t, m.App, scenery.Loose{Radius: radius, Position: at.Sub(vec{3, 5, 0}), Solid: true})] = 3 - radius/4
			heights[toss(t, m.App, scenery.Loose{Radius: radius, Position: at.Sub(vec{6, 0, 0}), Flight: "ideal"})] = radius
		}
	}
	m.Play(10 * time.Second)
	for e, height := range heights {
		assert.InDelta(t, height, placeOf(m.App, e)[1], 0.011)
		assertAtRest(t, m.App, e)
	}
}

func TestAnObjectThatFallsOutOfTheWorldGoesUnlessItIsFetched(t *testing.T) {
	for depth, height := range map[float64]*float64{20: new(-20.0), 1000: nil} {
		level := duel.Level(t, duel.Floor(1))
		level.Level.FallOutHeight = height
		m, crate := offline(t, scenery.Plugin{}, level), scenery.Loose{Radius: 0.25, Solid: true, Position: vec{5, 0, 0}}
		left, fetched := toss(t, m.App, crate), toss(t, m.App, crate)
		lost := 0
		ecs.On(m.App, func(e ecs.Entity, _ scenery.Lost) {
			assert.InDelta(t, math.Sqrt(2*depth/9.8)+0.1, m.Now().Seconds(), 0.15)
			if lost++; e == fetched {
				require.NoError(t, scenery.Place(m.App, e, vec{0, 1, 0}, 0))
			}
		})
		m.Play(17 * time.Second)
		assert.Equal(t, 2, lost)
		assert.False(t, ecs.Alive(m.App, left))
		assertNear(t, vec{0, 0.25, 0}, placeOf(m.App, fetched), 0.002)
	}
}

func TestAWallBuiltBehindABallDoesNotTurnItBack(t *testing.T) {
	for _, wait := range []float64{0.15, 0.3} {
		t.Run(fmt.Sprint(wait), func(t *testing.T) {
			d := duel.New(t, duel.Lag(144, 300*ms), maker)
			act(t, d.Owner, hands{Toss: true, At: vec{0, 4, -12}})
			ball, began := piecesOf(d.Owner.App)[0], d.Owner.Client.Time()
			d.Play(wait)
			act(t, d.Owner, hands{Wall: true, At: vec{0, 1.5, math.Round(placeOf(d.Owner.App, ball)[2] + 1.2)}})
			d.Owner.AfterFrame = func(time.Duration) {
				seconds := (d.Owner.Client.Time() - began).Seconds()
				require.InDelta(t, -120*(1-math.Exp(-0.1*seconds)), placeOf(d.Owner.App, ball)[2], 0.15)
			}
			d.Play(0.8 - wait)
			d.Owner.AfterFrame = nil
			assert.Len(t, piecesOf(d.Owner.App), 2)
			d.Agrees(0)
		})
	}
}

func TestAnObjectDroppedOnAShipStaysAboard(t *testing.T) {
	d, ship := sailing(t, rough)
	require.NoError(t, scenery.Steer(d.App, ship, vec{0, 0, -12}, 0))
	act(t, d.Owner, hands{Toss: true})
	act(t, d.Owner, hands{Carry: true})
	d.Play(2)
	ball := piecesOf(d.App)[1]
	held := placeOf(d.App, ball).Sub(placeOf(d.App, ship))
	require.NoError(t, d.Server.Despawn(d.Owner.OnServer()))
	d.Play(1)
	assert.InDelta(t, held[2], placeOf(d.App, ball).Sub(placeOf(d.App, ship))[2], 1.5)
}

func TestAKickLandsOnABallThatHasJustPassedANewWall(t *testing.T) {
	d := duel.New(t, duel.Rough(144, 400*ms), maker)
	ball := toss(t, d.App, scenery.Loose{Radius: 0.25, Position: vec{0.6, 0.25, 16}, Velocity: vec{0, 0, -14}})
	d.Until(func() bool { return !d.Owner.Sees(ball).IsZero() && placeOf(d.Owner.App, d.Owner.Sees(ball))[2] < 1 })
	act(t, d.Owner, hands{Wall: true, At: vec{0, 1.5, 2}})
	drawn := placeOf(d.Owner.App, d.Owner.Sees(ball))
	act(t, d.Owner, hands{Kick: true, At: vec{3, 0, 0}})
	d.Agrees(0)
	assert.InDelta(t, drawn[2], placeOf(d.App, ball)[2], 0.002)
}
