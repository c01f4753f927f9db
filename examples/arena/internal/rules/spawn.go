package rules

import (
	"fmt"
	"time"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/examples/arena/internal/game"
	"github.com/surefoot-go/surefoot/session/keeper"
	"github.com/surefoot-go/surefoot/systems"
)

const (
	// spawnSafety is how long a character cannot be hit after it spawns.
	spawnSafety = 1500 * time.Millisecond
	// fallCredit is how long after a hit a fall counts for the attacker.
	fallCredit = 6 * time.Second
)

func (r *Rules) place(player keeper.Player, _ systems.Applicant) (systems.Admission, error) {
	_, bot, err := game.ParseToken(player.Data)
	if err != nil {
		return systems.Admission{}, err
	}
	spawn := r.nextSpawn()
	admission := systems.Admission{Position: spawn.Position, Yaw: spawn.Yaw}
	if bot {
		admission.Kind = r.nextBotKind()
	}
	return admission, nil
}

func (r *Rules) nextSpawn() game.Spawn {
	spawns := game.Arena().Spawns
	r.spawns++
	return spawns[(r.spawns-1)%len(spawns)]
}

func (r *Rules) welcome(character ecs.Entity, joined keeper.Arrived) {
	if joined.Back {
		return
	}
	name, bot, _ := game.ParseToken(joined.Data) // place has checked it
	if name.String() == "" {
		name, _ = game.ParseName(fmt.Sprint("Guest ", joined.Client))
	}
	player := game.Player{Name: name, Health: game.MaxHealth, Bot: bot}
	if restored := ecs.Get[game.Player](r.app, character); restored != nil {
		player = *restored
		restored.Name = game.Name{} // or it would find its own name taken
	}
	player.Name = r.uniqueName(player.Name)
	fighter := Fighter{Delivery: game.Acknowledged, safeUntil: r.server.Time() + spawnSafety}
	if bot {
		// Bots take the deliveries in turn, so that the table compares them.
		fighter.Delivery = game.Delivery(r.bots % game.DeliveryCount)
		r.bots++
	}
	ecs.Set(r.app, character, fighter)
	ecs.Set(r.app, character, player)
}

func (r *Rules) fellOut(character ecs.Entity, _ systems.FellOut) {
	fighter := ecs.Get[Fighter](r.app, character)
	if fighter == nil {
		return
	}
	if r.server.Time()-fighter.hitAt > fallCredit {
		fighter.attacker = ecs.Entity{}
	}
	r.knockOut(character, true)
}

// knockOut gives the last attacker a point, and the victim a fresh start.
func (r *Rules) knockOut(victim ecs.Entity, fell bool) {
	fighter, player := ecs.Get[Fighter](r.app, victim), ecs.Get[game.Player](r.app, victim)
	news := game.Knockout{Victim: systems.IDOf(r.app, victim), VictimName: player.Name.String(), Fell: fell}
	if victor := ecs.Get[game.Player](r.app, fighter.attacker); victor != nil {
		victor.Score = max(victor.Score, victor.Score+1) // stays at the top, and never wraps
		news.Victor, news.VictorName = systems.IDOf(r.app, fighter.attacker), victor.Name.String()
	}
	player.Health = game.MaxHealth
	*fighter = Fighter{Delivery: fighter.Delivery, safeUntil: r.server.Time() + spawnSafety}

	spawn := r.nextSpawn()
	r.note(r.server.Respawn(victim, spawn.Position, spawn.Yaw))
	r.note(systems.SendToAll(r.server, news))
}
