//go:build !js

package main

import (
	"slices"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/systems"
)

// admit gives a newcomer a bot's seat, or else lets it watch until it is first in the queue.
func (r *rules) admit(a systems.Applicant) (systems.Admission, error) {
	seat := slices.Index(r.guests[:], 0)
	if seat < 0 || len(r.queue) > 0 {
		return systems.Admission{Spectator: true}, nil
	}
	r.guests[seat] = a.Client
	return systems.Admission{Position: r.Find("spawn")[seat].Position}, nil
}

func (r *rules) welcome(hero ecs.Entity, joined systems.Joined) {
	seat := slices.Index(r.guests[:], joined.Client)
	if seat < 0 {
		r.queue = append(r.queue, joined.Client)
		return
	}
	_ = r.server.Despawn(r.heroes[seat]) // the bot, if it is there yet
	r.seat(hero, seat)
}

func (r *rules) forget(client components.ClientID) {
	r.queue = slices.DeleteFunc(r.queue, func(waiting components.ClientID) bool { return waiting == client })
	if seat := slices.Index(r.guests[:], client); seat >= 0 {
		r.guests[seat] = 0
	}
}

func (r *rules) seat(hero ecs.Entity, seat int) {
	r.heroes[seat] = hero
	ecs.Set(r.app, hero, Player{Seat: uint8(seat), Bot: r.guests[seat] == 0})
}

// fillSeats gives each free seat to whoever has watched the longest, or else to a bot.
func (r *rules) fillSeats() error {
	for seat, old := range r.heroes {
		isWanted := r.guests[seat] == 0 && len(r.queue) > 0
		if !isWanted && ecs.Alive(r.app, old) {
			continue
		}
		_ = r.server.Despawn(old) // the bot, if there is one
		hero, err := r.server.Spawn(r.Find("spawn")[seat].Position, 0)
		if err != nil {
			return err
		}
		if isWanted {
			next := r.queue[0]
			r.queue = r.queue[1:]
			if r.server.Possess(next, hero) == nil { // or else it is just leaving
				r.guests[seat] = next
			}
		}
		r.seat(hero, seat)
	}
	return nil
}
