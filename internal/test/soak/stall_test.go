package soak

import (
	"math/rand/v2"
	"slices"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/surefoot-go/surefoot/plugins/plugintest/harness"
	"github.com/surefoot-go/surefoot/systems"
)

// stalls gives each player's link a gap of up to a second, whenever its patience has come back.
type stalls struct {
	random *rand.Rand
	// next is when each player's next stall begins.
	next map[*harness.Player]time.Duration
	open []*stall
}

// stall is one gap, and the causes of the corrections that followed it.
type stall struct {
	player *harness.Player
	until  time.Duration
	causes systems.Causes
}

// serversOwn are the causes with which the server ends its wait for a stalled player.
const serversOwn = systems.CauseEffect | systems.CauseTeleport | systems.CauseServerWrite

func newStalls() *stalls {
	return &stalls{random: rand.New(rand.NewPCG(7, 7)), next: map[*harness.Player]time.Duration{}}
}

// beat begins the stalls that are due, and requires that those which have ended cost nothing.
// Call it before the players' corrections are cleared.
func (s *stalls) beat(g *game, players []*harness.Player) {
	s.open = slices.DeleteFunc(s.open, func(open *stall) bool {
		for _, c := range open.player.Corrections {
			open.causes |= c.Causes
		}
		ended := g.Now() >= open.until
		if ended && open.causes&serversOwn == 0 {
			assert.Zero(g.t, open.causes, "a stall that ended by %v", open.until)
		}
		return ended
	})
	for p := range s.next {
		if !slices.Contains(players, p) {
			delete(s.next, p)
		}
	}
	for _, p := range players {
		if due, known := s.next[p]; !known {
			s.next[p] = g.Now() + time.Duration(s.random.IntN(25000))*ms
		} else if g.Now() >= due {
			s.begin(g, p)
		}
	}
}

func (s *stalls) begin(g *game, p *harness.Player) {
	gap := time.Duration(200+s.random.IntN(800)) * ms
	[]func(time.Duration){p.Link.Outage, p.Link.Stall, p.Freeze}[s.random.IntN(3)](gap)
	s.open = append(s.open, &stall{player: p, until: g.Now() + gap + 1500*ms})
	s.next[p] = g.Now() + 25*time.Second
}
