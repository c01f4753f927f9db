package rules

import (
	"cmp"
	"slices"
	"time"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/examples/arena/internal/game"
	"github.com/surefoot-go/surefoot/session/keeper"
	"github.com/surefoot-go/surefoot/systems"
)

const listPeopleEvery = 500 * time.Millisecond

// listPeople keeps every client's game.People up to date.
func (r *Rules) listPeople() error {
	var sent, people []game.Person
	var next time.Duration
	ecs.On(r.app, func(_ ecs.Entity, joined keeper.Arrived) {
		if _, bot, _ := game.ParseToken(joined.Data); !bot {
			sent = sent[:0] // the newcomer has no list yet
		}
	})
	return r.app.AddSystem(ecs.Logic, "arena.people", func(time.Duration) error {
		if r.server.Time() < next {
			return nil
		}
		next, people = r.server.Time()+listPeopleEvery, people[:0]
		ecs.Each(r.app, func(e ecs.Entity, player *game.Player) {
			if !player.Bot {
				people = append(people, game.Person{ID: systems.IDOf(r.app, e), Name: player.Name, Score: player.Score})
			}
		})
		slices.SortFunc(people, func(a, b game.Person) int { return cmp.Or(cmp.Compare(b.Score, a.Score), cmp.Compare(a.ID, b.ID)) })
		best := people[:min(len(people), game.MostPeople)]
		if slices.Equal(best, sent) {
			return nil
		}
		sent = append(sent[:0], best...)
		return systems.SendToAll(r.server, game.People{Best: best})
	})
}
