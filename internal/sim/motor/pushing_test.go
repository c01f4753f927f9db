package motor

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

// wander plays on for some time, or until nothing changes. It reports whether
// the character went far to gain little, or kept on landing.
func (a *actor) wander(seconds float64) bool {
	start, path, landings := a.state.Position, 0.0, a.landings
	for range int(seconds * a.fps) {
		before := a.state
		if a.tick(); a.state == before {
			break
		}
		path += a.state.Position.Sub(before.Position).Len()
	}
	return path > 0.002+5*a.state.Position.Sub(start).Len() || float64(a.landings-landings) > 4*seconds
}

// pushAbout checks that a character that keeps pushing one way either gets on or
// stands still. Its speed may first carry it past the spot where it will stand.
func pushAbout(t require.TestingT, seed uint64) {
	d := newDice(seed)
	a := stages[seed%4].spawn(t, v3{0, 5, 0}, d.junkyard(40))
	for range 5 {
		a.head(d.between(0, 360), 1).wander(3)
		if a.wander(3) {
			start := a.state
			require.False(t, a.wander(3), "seed %d, stick %v, from %+v", seed, a.input.Stick, start)
		}
	}
}

func TestPushingNeverShakes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) { pushAbout(t, rapid.Uint64().Draw(t, "seed")) })
}

// Pockets like these turn up on about one level in a thousand.
func TestPushingIntoRarePockets(t *testing.T) {
	for name, seeds := range map[string][]uint64{
		"a step that gives out beside a steep face": {1027, 3352, 3412, 3572, 3628, 7122, 7665},
		"a blunt corner of leaning walls":           {506, 1506, 3858, 5302, 5973},
	} {
		t.Run(name, func(t *testing.T) {
			for _, seed := range seeds {
				pushAbout(t, seed)
			}
		})
	}
}

func TestPushingBackDoesNotHoldAWalkerOnALowLedge(t *testing.T) {
	onEveryStage(t, func(t *testing.T, s stage) {
		for _, heading := range []float64{180, 120} {
			a := s.spawn(t, v3{0.1, 0.6, 0}, ground(), box(-9, 0, -9, 0, 0.6, 9))
			assert.InDelta(t, 0, a.launch(v3{7, 0, 4}).head(heading, 1).run(0.75).at()[1], 1e-5)
		}
	})
}
