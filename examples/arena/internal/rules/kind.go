package rules

import (
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/examples/arena/internal/game"
	"github.com/surefoot-go/surefoot/systems"
)

// nextBotKind makes one bot in each three heavy. Its place among the three moves
// on, since bots also take the three deliveries in turn.
func (r *Rules) nextBotKind() string {
	n := r.admittedBots
	r.admittedBots++
	if (n+n/3)%3 == 2 {
		return game.Heavy
	}
	return game.Runner
}

func (r *Rules) switchKind(character ecs.Entity, _ systems.Received[game.SwitchKind]) {
	fighter := ecs.Get[Fighter](r.app, character)
	if fighter == nil || r.server.Time() < fighter.nextSwitch {
		return
	}
	fighter.nextSwitch = r.server.Time() + game.SwitchEvery
	other := game.Heavy
	if systems.KindOf(r.app, character) == game.Heavy {
		other = game.Runner
	}
	r.note(r.server.SetKind(character, other))
}
