//go:build !js

package main

import (
	"math"
	"math/rand/v2"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
)

// driveBots writes the same input as a player does. Each bot chases a coin, and changes its mind every few seconds.
func (r *rules) driveBots(dt time.Duration) error {
	random := rand.New(rand.NewPCG(uint64(r.server.Time()), 0)) // seeded, so that a simulated match repeats
	perSecond := func(times float64) bool { return random.Float64() < times*dt.Seconds() }
	for seat, hero := range r.heroes {
		if r.guests[seat] != 0 || !ecs.Alive(r.app, hero) || len(r.coins) == 0 {
			continue
		}
		state, input := ecs.Get[components.Movement](r.app, hero), ecs.Get[components.Input](r.app, hero)
		pick := int(r.server.Time()/(3*time.Second))*7 + seat*5
		way := r.coins[pick%len(r.coins)].at.Sub(state.Position)
		way[0] = math.Remainder(way[0], r.Bounds.Max[0]) // round the edge may be nearer
		blocked := math.Abs(way[0]) > 1 && math.Abs(state.Velocity[0]) < 1
		input.Stick = mgl64.Vec2{max(-0.8, min(0.8, way[0])), 0}
		input.Rise = math.Copysign(1, way[1])
		input.JumpHeld = true
		input.Jump = (way[1] > 1 || blocked) && perSecond(4)
		input.Drop = way[1] < -1 && perSecond(2)
		ecs.Get[Buttons](r.app, hero).Dash = math.Abs(way[0]) > 6 && perSecond(0.5)
	}
	return nil
}
