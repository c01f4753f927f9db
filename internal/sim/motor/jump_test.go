package motor

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
)

// hop presses jump in every move.
func (a *actor) hop(seconds float64) *actor {
	for range int(seconds * a.fps) {
		a.jump().tick()
	}
	return a
}

func TestHoppingSlowsToWhatTheStickAsks(t *testing.T) {
	onEveryStage(t, func(t *testing.T, s stage) {
		for _, stick := range []float64{0, 0.5, 1} {
			a := s.spawn(t, v3{}, ground()).head(0, stick)
			a.settings.JumpBuffer = 0.15
			assert.InDelta(t, 11, a.launch(v3{11, 0, 0}).hop(0.75).speed(), 1e-6, "the first jump keeps its speed")
			assert.InDelta(t, max(5*stick, 4.142), a.hop(0.75).speed(), 0.001, "the second pays one footfall")
			assert.InDelta(t, 5*stick, a.hop(2).speed(), 1e-6)
		}
	})
}

func TestLeapingOverWaterKeepsNoSpeed(t *testing.T) {
	a := plain.enter(t, v3{0, 9.2, 0}, &collision.Level{
		Solid: meshOf(t, ground()),
		Water: []collision.Volume{{Min: v3{-200, 0, -200}, Max: v3{200, 10, 200}}},
	})
	a.settings.JumpBuffer = 0.15
	assert.Less(t, a.launch(v3{11, 0, 0}).hop(8).speed(), 0.1)
	assert.Greater(t, a.jumps, 4)
}

func TestALaunchOnATurntableLeavesAsAJumpDoes(t *testing.T) {
	onEveryStage(t, func(t *testing.T, s stage) {
		path := collision.Shuttle{To: v3{0, 20, 0}, Period: 20 * time.Second, Spin: 60}
		jumper := s.withBody(t, v3{3, 0, 0}, deck(), path).run(1).jump().run(0.25)
		rooted := s.withBody(t, v3{3, 0, 0}, deck(), path).run(1).launch(v3{0, 4.2, 0})
		rooted.ability = func(p *components.Proposal) { p.Rooted = true }
		assert.InDeltaSlice(t, jumper.state.Velocity[:], rooted.run(0.25).state.Velocity[:], 0.45)
		assert.InDelta(t, jumper.speed(), rooted.speed(), 1e-6)
		assert.InDelta(t, 3.14, rooted.speed(), 0.01)
	})
}

func TestALaunchStraightUpInAJumpStaysOverTheDeck(t *testing.T) {
	a := plain.withBody(t, v3{}, deck(), collision.Shuttle{To: v3{80, 0, 0}, Period: 20 * time.Second})
	a.run(1).jump().run(0.25).launch(v3{0, 5, 0}).run(2)
	assert.Less(t, a.onDeck().Len(), 0.001)
}

func TestARootGivesBackNoDeckVelocityThatAWallTook(t *testing.T) {
	a := plain.withBody(t, v3{}, deck(), collision.Shuttle{To: v3{80, 0, 0}, Period: 20 * time.Second}, wall(10, -9, 10, 9))
	a.run(1).jump().run(0.5)
	assert.Zero(t, a.state.Inherited)
	assert.False(t, a.state.Grounded())
}

func TestAJumpAddsASlopesRise(t *testing.T) {
	onEveryStage(t, func(t *testing.T, s stage) {
		for _, c := range []struct{ share, heading, added float64 }{
			{0, 0, 0}, {1, 0, 5 * tan(20)}, {0.5, 0, 2.5 * tan(20)}, {1, 90, 0}, {1, 180, 0},
		} {
			a := s.spawn(t, v3{0, 20*tan(20) + 0.1, 0}, ramp(-20, 40, 20)).head(c.heading, 1).run(1)
			a.settings.SlopeJump = c.share
			a.jump().tick()
			assert.InDelta(t, 4.2+c.added-9.8/s.fps, a.state.Velocity[1], 0.001, "%v", c)
		}
	})
}

func TestStairsAddNothingToAJump(t *testing.T) {
	for moves := 60; moves < 90; moves++ {
		a := plain.spawn(t, v3{}, ground(), stairs(1, 40, 0.18, 0.28)).head(0, 1).run(float64(moves) / 60)
		a.settings.SlopeJump = 1
		a.jump().tick()
		assert.InDelta(t, 4.2-9.8/60, a.state.Velocity[1], 1e-6)
	}
}
