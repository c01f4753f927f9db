package rules

import (
	"errors"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/examples/arena/internal/game"
	"github.com/surefoot-go/surefoot/examples/curses"
	"github.com/surefoot-go/surefoot/plugins/clientauth"
	"github.com/surefoot-go/surefoot/plugins/lagcomp"
	"github.com/surefoot-go/surefoot/plugins/modifier"
	"github.com/surefoot-go/surefoot/systems"
)

const (
	// shotRadius forgives a near miss.
	shotRadius = 0.15
	// hitSafety keeps a crowd from knocking a character out in one volley.
	hitSafety = 400 * time.Millisecond

	knockbackSpeed, knockbackLift = 9.0, 4.0
	boostTime                     = 5 * time.Second
	heavySnareTime                = 1500 * time.Millisecond
)

var weapons = [game.WeaponCount]struct {
	damage uint8
	// A knockback has neither.
	kind     modifier.Kind
	duration time.Duration
}{
	game.Snare:     {20, modifier.Snare, 2 * time.Second},
	game.Root:      {25, modifier.Root, time.Second},
	game.Stun:      {35, modifier.Stun, 800 * time.Millisecond},
	game.Knockback: {damage: 25},
	game.Fear:      {15, curses.Fear, 1200 * time.Millisecond},
}

// resolve judges a shot against the others as its shooter saw them.
func (r *Rules) resolve(shooter ecs.Entity, fired game.Fired) {
	byBot := ecs.Get[game.Player](r.app, shooter).Bot
	hit, _ := lagcomp.Trace(r.app, fired.Shot, lagcomp.Ray{
		Length: game.AttackRange,
		Radius: shotRadius,
		Skip:   func(target ecs.Entity) bool { return byBot && ecs.Get[game.Player](r.app, target).Peaceful },
	})
	victim := hit.Character
	fighter, now := ecs.Get[Fighter](r.app, victim), r.server.Time()
	if fighter == nil || now < fighter.safeUntil {
		return
	}
	fighter.attacker = shooter
	fighter.hitAt = now
	fighter.safeUntil = now + hitSafety
	confirmation := game.HitConfirmed{Point: hit.Point, Target: systems.IDOf(r.app, victim), Weapon: fired.Weapon}
	_ = systems.SendToClient(r.server, ecs.Get[components.Owner](r.app, shooter).Client, confirmation) // it may have left

	player, damage := ecs.Get[game.Player](r.app, victim), weapons[fired.Weapon].damage
	if player.Health <= damage {
		r.knockOut(victim, false)
		return
	}
	player.Health -= damage
	r.note(r.affect(victim, fired.Weapon, fired.Shot))
	r.note(r.showHit(victim, game.Hit{Point: hit.Point, Shooter: fired.Shot.Shooter, Weapon: fired.Weapon}))
}

func (r *Rules) affect(victim ecs.Entity, weapon game.Weapon, shot lagcomp.Shot) error {
	r.effects++
	if weapon == game.Knockback {
		away := exact.AddScaled(mgl64.Vec3{0, knockbackLift, 0}, exact.Forward(exact.YawOf(shot.Direction)), knockbackSpeed)
		return modifier.Knockback(r.app, victim, away, r.delivery(victim, clientauth.Default))
	}
	options := modifier.Options{Duration: weapons[weapon].duration, Source: shot.Shooter}
	_, err := weapons[weapon].kind.ApplyWith(r.app, victim, options, r.delivery(victim, clientauth.Snare))
	return err
}

func (r *Rules) boost(character ecs.Entity) {
	r.effects++
	_, err := modifier.Boost.Apply(r.app, character, 1, boostTime, r.delivery(character, clientauth.Default))
	r.note(err)
}

// SnareHeavily all but stops a character, and does it no harm.
func (r *Rules) SnareHeavily(character ecs.Entity) error {
	r.effects++
	state := ecs.Get[components.Movement](r.app, character)
	hit := game.Hit{Point: game.Eye(state.Position, state.Capsule), Weapon: game.Snare}
	_, err := modifier.Snare.Apply(r.app, character, 2, heavySnareTime, r.delivery(character, clientauth.Snare))
	return errors.Join(err, r.showHit(character, hit))
}

// showHit sends the event along with its effect, so that both fall in the same move.
func (r *Rules) showHit(victim ecs.Entity, hit game.Hit) error {
	if ecs.Get[Fighter](r.app, victim).Delivery == game.Acknowledged {
		return systems.Apply(r.app, victim, hit, systems.Acknowledged())
	}
	return systems.Apply(r.app, victim, hit, systems.Immediate())
}

func (r *Rules) delivery(character ecs.Entity, source clientauth.Source) systems.Delivery {
	switch ecs.Get[Fighter](r.app, character).Delivery {
	case game.Immediate:
		return systems.Immediate()
	case game.Authority:
		return clientauth.Delivery(source)
	default:
		return systems.Acknowledged()
	}
}
