package motor

import (
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/exact"
)

// withBody spawns a character in a level with one body on a shuttle path.
func (s stage) withBody(t *testing.T, at v3, shape collision.Geometry, path collision.Shuttle, static ...collision.Geometry) *actor {
	path.From, path.To = s.toWorld(path.From), s.toWorld(path.To)
	return s.enter(t, at, &collision.Level{
		Solid:  meshOf(t, join(static...).Turned(s.yaw).Moved(s.origin)),
		Bodies: []collision.Body{{Name: "body", Mesh: meshOf(t, shape.Turned(s.yaw)), Path: path}},
	})
}

func (a *actor) onDeck() v3 {
	return exact.RotateY(a.Level.Pose(0, a.To).ToLocal(a.state.Position), -a.yaw)
}

func deck() collision.Geometry { return box(-4, -0.5, -4, 4, 0, 4) }

func TestRidersStayFixedToTheDeck(t *testing.T) {
	onEveryStage(t, func(t *testing.T, s stage) {
		for name, path := range map[string]collision.Shuttle{
			"lift":      {To: v3{0, 30, 0}, Period: 2 * time.Second},
			"ferry":     {To: v3{60, 0, 9}, Period: 3 * time.Second, Start: time.Second / 2},
			"turntable": {Spin: 170},
			"all":       {To: v3{5, -8, 0}, Period: time.Second, Spin: -40},
		} {
			a := s.withBody(t, v3{3, 0, 1}, deck(), path)
			a.settings.Facing = components.TurnToMovement
			a.run(3)
			assert.Less(t, a.onDeck().Sub(v3{3, 0, 1}).Len(), 1e-6, name)
			assert.Zero(t, a.airborne, name)
			assert.Zero(t, a.state.Velocity, name)
			assert.InDelta(t, 0, exact.Turn(a.Level.Pose(0, a.To).Yaw, a.state.Yaw), 1e-6, name)
		}
	})
}

func TestAJumpKeepsTheDecksVelocity(t *testing.T) {
	onEveryStage(t, func(t *testing.T, s stage) {
		for _, to := range []v3{{60, 0, 0}, {0, 30, 0}, {0, 90, 0}, {0, -30, 0}, {200, 20, 0}} {
			cab := join(deck(), box(-4, 0, -4, -0.5, 3, 4), box(0.5, 0, -4, 4, 3, 4))
			a := s.withBody(t, v3{}, cab, collision.Shuttle{To: to, Period: 20 * time.Second}).run(0.5).jump().run(0.25)
			since := math.Round(0.25*s.fps) / s.fps
			assert.InDelta(t, 4.2*since-4.9*since*since, a.onDeck()[1], 0.01, "%v", to)
			a.run(1)
			assert.Less(t, a.onDeck().Len(), 0.01, "%v: lands at %v", to, a.onDeck())
			assert.Equal(t, [2]int{1, 1}, [2]int{a.jumps, a.landings}, "%v", to)
			assert.InDelta(t, 4.2, a.impact, 9.8/s.fps, "%v", to)
		}
	})
}

func TestWalkingOnAndOffADeck(t *testing.T) {
	onEveryStage(t, func(t *testing.T, s stage) {
		a := s.withBody(t, v3{-6, 0, 0}, deck(), collision.Shuttle{From: v3{0, 0.3, 0}, To: v3{0, 0.3, 20}, Period: 40 * time.Second}, ground())
		assert.EqualValues(t, 1, a.head(0, 1).run(1).state.Deck)
		assert.Zero(t, a.run(2).state.Deck)
		assert.InDelta(t, 1.6, a.at()[2], 0.25)
		assert.Zero(t, a.airborne)
	})
}

func TestALiftPicksUpAndSetsDown(t *testing.T) {
	onEveryStage(t, func(t *testing.T, s stage) {
		a := s.withBody(t, v3{}, deck(), collision.Shuttle{From: v3{0, -3, 0}, To: v3{0, 3, 0}, Period: 2 * time.Second}, ground())
		assert.InDelta(t, 3, a.run(1).at()[1], 1e-5)
		assert.InDelta(t, 0, a.run(1).at()[1], 1e-5)
		assert.Zero(t, a.state.Deck+uint16(a.airborne+a.squeezes))
	})
}

func TestAWallScrapesARiderOff(t *testing.T) {
	onEveryStage(t, func(t *testing.T, s stage) {
		a := s.withBody(t, v3{}, deck(), collision.Shuttle{To: v3{40, 0, 0}, Period: 8 * time.Second}, box(5, 0.1, -9, 5.01, 3, 9)).run(1.5)
		assert.Equal(t, components.Falling, a.state.Mode)
		assert.Zero(t, a.squeezes)
		assert.InDelta(t, 5-radius, s.withBody(t, v3{}, deck(), collision.Shuttle{To: v3{40, 0, 0}, Period: 8 * time.Second},
			box(5, 0.1, -9, 5.01, 3, 9)).run(0.75).at()[0], 1e-4)
	})
}

func TestAThinFastBodyPushes(t *testing.T) {
	onEveryStage(t, func(t *testing.T, s stage) {
		for _, y := range []float64{0, 8} {
			a := s.withBody(t, v3{2, y, 0}, wall(0, -3, 0, 3), collision.Shuttle{To: v3{100, 0, 0}, Period: 8 * time.Second}, ground()).run(1)
			assert.InDelta(t, 25+radius, a.at()[0], 1e-3, "from a height of %v", y)
			assert.Zero(t, a.squeezes)
		}
	})
}

func TestASqueezeIsReportedOnceAndPushesNobodyThrough(t *testing.T) {
	onEveryStage(t, func(t *testing.T, s stage) {
		there := func(from, to v3) collision.Shuttle {
			return collision.Shuttle{From: from, To: to, Period: 2 * time.Second}
		}
		for _, top := range []float64{1.5, 2.2} {
			lift := s.withBody(t, v3{}, deck(), there(v3{}, v3{0, top, 0}), sheet([2]float64{-9, 3}, [2]float64{9, 3})).run(2)
			assert.Equal(t, 1, lift.squeezes, "lift to %v", top)
			assert.Less(t, lift.high[1], 3-height+1e-4)
			assert.Less(t, lift.onDeck().Len(), 1e-4, "still on the lift")
			assert.Zero(t, lift.state.Crusher)
		}
		press := s.withBody(t, v3{}, deck(), there(v3{0, 3, 0}, v3{0, 0.6, 0}), ground()).run(2)
		assert.Equal(t, 1, press.squeezes)
		assert.Less(t, press.high.Sub(press.low).Len(), 1e-4)

		ram := s.withBody(t, v3{1, 0, 0}, box(-3, 0, -3, 0, 3, 3), there(v3{}, v3{3.5, 0, 0}), ground(), wall(2, -9, 2, 9)).run(2)
		assert.Equal(t, 1, ram.squeezes)
		assert.InDelta(t, 2-radius, ram.high[0], 1e-4)
		assert.InDelta(t, 2-radius, ram.at()[0], 0.3, "the body does not drag it back")
		assert.Equal(t, 2, ram.run(2).squeezes)
	})
}

func TestARiderDropsWhereItsDeckVanishes(t *testing.T) {
	a := plain.withBody(t, v3{}, deck(), collision.Shuttle{To: v3{60, 0, 0}, Period: 20 * time.Second}).run(1)
	x := a.at()[0]
	a.Switches[0] = collision.Switch{On: false, At: a.To + 1}
	assert.Equal(t, x, a.run(1).at()[0])
	assert.InDelta(t, -4.9, a.at()[1], 1e-6)
	assert.Zero(t, a.state.Deck)
}

func TestDoors(t *testing.T) {
	door := func(thickness float64, off bool, x float64) *actor {
		return plain.enter(t, v3{x, 0, 0}, &collision.Level{
			Solid:  meshOf(t, ground(), wall(-20, 1, 20, 1), wall(-20, -1, 20, -1)),
			Bodies: []collision.Body{{Name: "door", Mesh: meshOf(t, box(2, 0, -1, 2+thickness, 3, 1)), Off: off}},
		})
	}
	a := door(0.1, false, 0).head(0, 1)
	a.Switches[0] = collision.Switch{On: false, At: 2 * time.Second}
	assert.InDelta(t, 2-radius, a.run(1.9).at()[0], 1e-5)
	assert.Greater(t, a.run(1).at()[0], 4.0)

	for _, thickness := range []float64{0.02, 0.3, 1.5, 9} {
		for _, x := range []float64{1.9, 2, 2.01, 2.2, 2 + thickness/2} {
			a := door(thickness, true, x)
			a.Switches[0] = collision.Switch{On: true, At: time.Second / 10}
			a.run(0.2)
			assert.Less(t, math.Abs(a.at()[2])+math.Abs(a.at()[1]), 0.7)
			if a.at()[0] < 2+thickness {
				assert.Less(t, a.head(180, 1).run(2).at()[0], 0.0, "a door of %v m that closes at %v traps nobody", thickness, x)
			} else {
				assert.Zero(t, a.squeezes)
			}
			assert.Zero(t, a.state.Crusher)
		}
	}
}
