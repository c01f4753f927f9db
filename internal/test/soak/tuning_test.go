package soak

import (
	"math/rand/v2"
	"slices"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/plugins/plugintest/harness"
	"github.com/surefoot-go/surefoot/plugins/sprint"
	"github.com/surefoot-go/surefoot/systems"
)

// tunings changes players' run and sprint speeds, and requires each edit to find what the last one left.
type tunings struct {
	random *rand.Rand
	speeds map[*harness.Player]*tunedSpeeds
}

// tunedSpeeds hold for as long as the player has the same kind.
type tunedSpeeds struct {
	kind        string
	run, sprint float64
}

func newTunings() *tunings {
	return &tunings{random: rand.New(rand.NewPCG(9, 9)), speeds: map[*harness.Player]*tunedSpeeds{}}
}

func (t *tunings) beat(g *game, players []*harness.Player) {
	for p, known := range t.speeds {
		if !slices.Contains(players, p) || known.kind != systems.KindOf(g.App, p.OnServer()) {
			delete(t.speeds, p)
		}
	}
	if t.random.IntN(5) > 0 {
		return
	}
	p := players[t.random.IntN(len(players))]
	was, next := t.speeds[p], &tunedSpeeds{systems.KindOf(g.App, p.OnServer()), 4 + t.random.Float64(), 7 + t.random.Float64()}
	var found tunedSpeeds
	require.NoError(g.t, systems.Tune(g.App, p.OnServer(), systems.Acknowledged(), func(m *systems.Movement) {
		found.run, m.Settings.Gait.Speed = m.Settings.Gait.Speed, next.run
	}))
	require.NoError(g.t, systems.Tune(g.App, p.OnServer(), systems.Acknowledged(), func(s *sprint.Plugin) {
		found.sprint, s.Levels[0].Speed = s.Levels[0].Speed, next.sprint
	}))
	if found.kind = next.kind; was != nil {
		assert.Equal(g.t, *was, found)
	}
	t.speeds[p] = next
}
