package systems_test

import (
	"fmt"
	"math"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/net/simlink"
	"github.com/surefoot-go/surefoot/systems"
)

type vec = mgl64.Vec3

// deckGame has a rider at a place, and a viewer that stands on a pillar far away.
type deckGame struct {
	game
	level         *collision.Level
	rider, viewer player
}

func newDeckGame(t *testing.T, ground, deck collision.Geometry, path collision.Shuttle, start vec, facing components.Facing, link simlink.Conditions) deckGame {
	level := &collision.Level{
		Solid:  mesh(t, ground, collision.Box(vec{899, -1, -1}, vec{901, 0, 1})),
		Bodies: []collision.Body{{Name: "deck", Mesh: mesh(t, deck), Path: path}},
	}
	settings := components.DefaultSettings()
	settings.Facing = facing
	places := []vec{start, {900, 0, 0}}
	server := &systems.Server{Admit: func(a systems.Applicant) (systems.Admission, error) {
		return systems.Admission{Position: places[a.Client-1]}, nil
	}}
	g := newGame(t, server, systems.Movement{Level: level, Settings: &settings})
	return deckGame{g, level, g.join(lagged, 75), g.join(link, 100)}
}

func slab(half float64) collision.Geometry {
	return collision.Box(vec{-half, -0.3, -half}, vec{half, 0, half})
}

func (g deckGame) drawn() *components.Shown {
	return seen[components.Shown](g.viewer, g.rider.OnServer())
}

func TestAProxyLeavesALiftOntoTheLanding(t *testing.T) {
	landing := collision.Box(vec{-10, -1, -30}, vec{10, 0, -1.05})
	for name, lift := range map[string]struct {
		from, to float64
		leave    time.Duration
	}{
		"sinking, from above":    {4.5, -20.5, 2500 * ms},
		"sinking, at the ground": {4.5, -20.5, 3300 * ms},
		"rising":                 {-2, 23, 2700 * ms},
	} {
		t.Run(name, func(t *testing.T) {
			path := collision.Shuttle{From: vec{0, lift.from, 0}, To: vec{0, lift.to, 0}, Period: 20 * second, Start: 2 * second}
			g := newDeckGame(t, landing, slab(1), path, path.From, components.FollowView, lagged)
			g.run(lift.leave - g.Now())
			steps := hops(g.viewer, func() vec { return g.drawn().Position })
			count, lowest := g.viewer.AfterFrame, 0.0
			g.viewer.AfterFrame = func(dt time.Duration) {
				if count(dt); g.drawn().Position[2] < -1.05 {
					lowest = min(lowest, g.drawn().Position[1])
				}
			}
			g.rider.input().Stick = forward
			g.run(2 * second)
			require.Less(t, g.rider.state().Position[2], -5.0)
			assert.Greater(t, lowest, -0.01)
			assert.Less(t, largest(*steps), 0.3, "metres in a frame, as its round foot meets the edge")
			assert.InDelta(t, 0, g.drawn().Position[1], 0.021)
		})
	}
}

func TestAProxyThatJumpsAsItsDeckReversesFliesOn(t *testing.T) {
	for _, before := range []time.Duration{30 * ms, 150 * ms, 400 * ms, 700 * ms} {
		path := collision.Shuttle{To: vec{24, 0, 0}, Period: 6 * second, Start: 2 * second}
		g := newDeckGame(t, nil, slab(30), path, vec{}, components.FollowView, lagged)
		g.until(func() bool { return g.rider.Client.Time() > 5*second-before })
		g.rider.input().Jump = true
		last, slowest := g.drawn().Position, math.Inf(1)
		g.viewer.AfterFrame = func(dt time.Duration) {
			if now := g.drawn().Position; now[1] > 0.25 {
				slowest = min(slowest, (now[0]-last[0])/dt.Seconds())
			}
			last = g.drawn().Position
		}
		g.run(2 * second)
		assert.InDelta(t, 5, slowest, 5, "m/s along the deck's old way, jumping %v before it turns", before)
	}
}

func TestAProxyLandsWhereItLeftASteadyDeck(t *testing.T) {
	path := collision.Shuttle{To: vec{400, 0, 0}, Period: 100 * second, Start: 2 * second}
	g := newDeckGame(t, nil, slab(3), path, vec{}, components.FollowView, lagged)
	g.run(3 * second)
	g.viewer.AfterFrame = func(time.Duration) {
		require.InDelta(t, 0, path.At(g.viewer.Client.Time()).ToLocal(g.drawn().Position)[0], 0.15)
	}
	g.rider.input().Jump = true
	g.run(2 * second)
}

func TestAProxyOnATurningDeckFacesAsItsOwnerDoes(t *testing.T) {
	for _, facing := range []components.Facing{components.FollowView, components.TurnToView, components.TurnToMovement} {
		for _, viewRidesAlong := range []bool{false, true} {
			path := collision.Shuttle{Spin: 60, Start: 2 * second}
			g := newDeckGame(t, nil, slab(10), path, vec{0, 0, -3}, facing, lagged)
			if viewRidesAlong {
				g.rider.BeforeFrame = func(dt time.Duration) { g.rider.input().Yaw = path.At(g.rider.Client.Time() + dt).Yaw }
			}
			g.run(4 * second)
			apart := exact.Turn(own[components.Shown](g.rider).Yaw, g.drawn().Yaw)
			if viewRidesAlong || facing == components.TurnToMovement {
				apart -= exact.Turn(path.At(g.rider.Client.Time()).Yaw, path.At(g.viewer.Client.Time()).Yaw)
			}
			assert.InDelta(t, 0, apart, 1, "facing %d, view riding along: %v", facing, viewRidesAlong)
		}
	}
}

func TestRewindIsThePictureAtADecksEdge(t *testing.T) {
	quay, barge := collision.Box(vec{-100, -1, 0}, vec{100, 0, 50}), collision.Box(vec{-300, -0.3, -9}, vec{50, 0, -0.02})
	for _, c := range []struct {
		link  simlink.Conditions
		jump  bool
		limit float64
	}{{lagged, false, 0.01}, {lagged, true, 0.03}, {rough, false, 0.15}} {
		t.Run(fmt.Sprint(c), func(t *testing.T) {
			g := newDeckGame(t, quay, barge, collision.Shuttle{To: vec{240, 0, 0}, Period: 60 * second}, vec{0, 0, 1.5}, components.TurnToMovement, c.link)
			g.run(2 * second)
			furthest := 0.0
			g.viewer.AfterFrame = func(time.Duration) {
				pose, _, ok := g.Server.RewindFor(0, g.rider.OnServer(), g.viewer.Client.ProxyTime(), g.viewer.Client.Time())
				require.True(t, ok)
				furthest = max(furthest, exact.Distance(pose.Position, g.drawn().Position))
			}
			for i := range 8 {
				way := []mgl64.Vec2{forward, {0, 1}}[i%2]
				g.rider.input().Stick, g.rider.input().Jump = way, c.jump && i%3 == 0
				g.until(func() bool { return g.rider.state().Position[2]*way[1] > 0.7 })
			}
			assert.Less(t, furthest, c.limit)
		})
	}
}
