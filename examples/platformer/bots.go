//go:build !js

package main

import (
	"errors"
	"math"
	"math/rand/v2"
	"time"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/nav"
	"github.com/surefoot-go/surefoot/plugins/navigate"
)

// bots play the empty seats. Navigation finds a bot's way to a coin, and the bot adds
// a dash along a straight, and the last leap for a coin that hangs in the air.
type bots struct {
	*rules
	random *rand.Rand
	minds  [seats]mind
	ahead  []nav.Corner
}

// mind is the coin that a bot wants, until it gives up.
type mind struct {
	wanted *coin
	until  time.Duration
}

// addBots gives only the server navigation, so the browser's build is no larger for it.
func (r *rules) addBots() error {
	r.app.Include(navigate.Plugin{})
	b := &bots{rules: r, random: rand.New(rand.NewPCG(1, 0))} // seeded, so that a simulated match repeats
	return r.app.AddSystem(ecs.Input, "bots", func(time.Duration) (err error) {
		for seat, hero := range r.heroes {
			if r.guests[seat] == 0 && ecs.Alive(r.app, hero) && len(r.coins) > 0 {
				err = errors.Join(err, b.drive(hero, &b.minds[seat]))
			}
		}
		return err
	}, ecs.After(navigate.System))
}

func (b *bots) drive(hero ecs.Entity, m *mind) error {
	state, input := ecs.Get[components.Movement](b.app, hero), ecs.Get[components.Input](b.app, hero)
	now, status := b.server.Time(), navigate.StatusOf(b.app, hero)
	if m.wanted == nil || status == navigate.Idle || now > m.until || !ecs.Alive(b.app, m.wanted.entity) {
		*m = mind{&b.coins[b.random.IntN(len(b.coins))], now + 6*time.Second}
		if !ecs.Alive(b.app, m.wanted.entity) {
			return nil
		}
		return navigate.Go(b.app, hero, navigate.To(m.wanted.at).AtPace(0.8))
	}
	b.ahead = navigate.PathOf(b.ahead[:0], b.app, hero)
	ecs.Get[Buttons](b.app, hero).Dash = state.Grounded() && len(b.ahead) > 0 && math.Abs(b.ahead[0].Position[0]-state.Position[0]) > 6
	if status != navigate.AtGoal && status != navigate.Stranded || !state.Grounded() {
		return nil
	}
	input.Jump, input.JumpHeld, m.until = true, true, min(m.until, now+time.Second)
	return navigate.Go(b.app, hero, navigate.Straight(m.wanted.at))
}
