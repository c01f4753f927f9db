package client

import (
	"slices"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/examples/arena/internal/game"
	"github.com/surefoot-go/surefoot/systems"
)

// Standing is a row of the scoreboard.
type Standing struct {
	ID    components.NetID `json:"id"`
	Name  string           `json:"name"`
	Score uint16           `json:"score"`
	Bot   bool             `json:"bot"`
	Own   bool             `json:"own"`

	name game.Name
}

// scores is a resource: what the roster needs beyond the characters in sight.
type scores struct {
	people []game.Person
	// own outlasts the connection, so that its loss is noticed.
	own uint16
}

func (s *Session) listenForPeople(app *ecs.App) {
	known := ecs.Resource[scores](app)
	ecs.On(app, func(_ ecs.Entity, got systems.Received[game.People]) { known.people = got.Message.Best })
}

// noteRoster puts the roster in the news, if it differs from the last one sent.
func (s *Session) noteRoster() {
	known := ecs.Resource[scores](s.app)
	if !s.client.Joined() {
		known.people = nil
	}
	rows, changed := 0, false
	add := func(id components.NetID, player game.Player, own bool) {
		if rows == len(s.roster) {
			s.roster = append(s.roster, Standing{})
		}
		if row := &s.roster[rows]; row.ID != id || row.name != player.Name || row.Score != player.Score || row.Own != own {
			*row, changed = Standing{id, player.Name.String(), player.Score, player.Bot, own, player.Name}, true
		}
		rows++
	}
	ecs.Each(s.app, func(e ecs.Entity, player *game.Player) {
		own := s.isOwn(e)
		add(systems.IDOf(s.app, e), *player, own)
		if !own {
			return
		}
		if player.Score < known.own {
			s.news.LostScore = known.own
		}
		known.own = player.Score
	})
	for _, person := range known.people {
		if e, _ := systems.Find(s.app, person.ID); ecs.Get[game.Player](s.app, e) == nil {
			add(person.ID, game.Player{Name: person.Name, Score: person.Score}, false)
		}
	}
	if changed || rows < len(s.roster) {
		s.roster = s.roster[:rows]
		s.news.Roster = slices.Clone(s.roster)
	}
}
