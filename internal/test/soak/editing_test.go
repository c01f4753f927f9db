package soak

import (
	"math/rand/v2"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/plugins/plugintest/harness"
	"github.com/surefoot-go/surefoot/plugins/scenery"
	"github.com/surefoot-go/surefoot/systems"
)

const stepTag = 77

type trowel struct {
	Build, Remove, Kick, Carry bool `net:"press"`
}

// masonry lets heroes build steps, remove any hero's step, and kick or carry a ball.
var masonry = ecs.Func("masonry", func(app *ecs.App) error {
	input, editor := systems.Input[trowel](app), scenery.Edit(app)
	return systems.OnMove(app, systems.Abilities, "masonry", func(m *systems.Move) {
		in := input.Of(m)
		if in.Build {
			spot := mgl64.Vec3{float64(int(m.State.Position[0])), 0.125, float64(int(m.State.Position[2]))}
			_, _ = editor.Build(m, scenery.Body{Size: mgl64.Vec3{2, 0.25, 2}, Position: spot, Tag: stepTag})
		}
		if deck, _ := editor.Deck(m); in.Remove && deck.Form.Tag == stepTag {
			_ = editor.Remove(m, deck.ID)
		}
		if !in.Kick && !in.Carry {
			return
		}
		ball, has := editor.Held(m)
		if !has {
			ball, has = editor.Nearest(m, 3)
		}
		if has && in.Kick {
			_ = editor.Kick(m, ball.ID, exact.RotateY(mgl64.Vec3{0, 4, -7}, 360*m.Rand().Float64()), 0)
		} else if has {
			_ = editor.Carry(m, ball.ID, mgl64.Vec3{0, 1, -0.6})
		}
	})
})

// masons keeps its own books of what the server has accepted, and holds every screen to them.
type masons struct {
	*game
	random   *rand.Rand
	ball     ecs.Entity
	standing map[components.NetID]mgl64.Vec3
	done     map[scenery.Action]int
}

func (g *game) startMasons() *masons {
	m := &masons{game: g, random: rand.New(rand.NewPCG(8, 9)), standing: map[components.NetID]mgl64.Vec3{}, done: map[scenery.Action]int{}}
	var err error
	m.ball, err = scenery.Toss(g.App, scenery.Loose{Radius: 0.2, Position: g.place("start").Add(mgl64.Vec3{0, 1, 2})})
	require.NoError(g.t, err)
	ecs.On(g.App, func(_ ecs.Entity, change scenery.Accepted) {
		switch m.done[change.Action]++; change.Action {
		case scenery.Building:
			for _, other := range m.standing {
				require.Greater(g.t, exact.Distance(other, change.Position), 1.0, "two steps share half of one spot")
			}
			m.standing[change.ID] = change.Position
		case scenery.Removing:
			require.Contains(g.t, m.standing, change.ID, "a step was removed twice")
			delete(m.standing, change.ID)
		}
	})
	return m
}

func (m *masons) beat(players []*harness.Player) {
	for _, p := range players {
		*harness.Own[trowel](p) = trowel{m.random.IntN(8) == 0, m.random.IntN(3) == 0, m.random.IntN(4) == 0, m.random.IntN(8) == 0}
	}
	pose, _ := scenery.PoseOf(m.App, m.ball)
	at := pose.Position
	require.True(m.t, at[0] > 3 && at[0] < 24 && at[2] > 3 && at[2] < 24 && at[1] > 0.1, "at %v the ball has left the keep, and is at %v", m.Now(), at)
}

// check is for when the players have been at rest for a while.
func (m *masons) check(players []*harness.Player) {
	assert.Len(m.t, m.done, 3, "steps were built and removed, and the ball was kicked")
	for _, p := range players {
		seen := map[components.NetID]mgl64.Vec3{}
		ecs.Each(p.App, func(e ecs.Entity, piece *components.Scenery) {
			if piece.Form.Tag == stepTag {
				seen[systems.IDOf(p.App, e)] = piece.Motion.Position
			}
		})
		assert.Equal(m.t, m.standing, seen)
	}
	require.NoError(m.t, scenery.Place(m.App, m.ball, m.place("start").Add(mgl64.Vec3{0, 1, -9}), 0))
	m.run(4 * time.Second)
	truth, _ := scenery.PoseOf(m.App, m.ball)
	for _, p := range players {
		drawn, _ := scenery.PoseOf(p.App, p.Sees(m.ball))
		assert.Equal(m.t, truth, drawn)
	}
}
