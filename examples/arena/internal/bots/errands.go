package bots

import (
	"sync"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/examples/arena/internal/game"
	"github.com/surefoot-go/surefoot/plugins/gait"
	"github.com/surefoot-go/surefoot/plugins/stance"
)

// errand is a tour of one of the map's sights. A bot finds its own way to start.
type errand struct {
	start vec
	legs  []leg
}

// leg is a way to a point.
type leg struct {
	to vec
	// straight is for a way that the navigation mesh lacks.
	straight bool
	gait     gait.Gait
	sprint   uint8
	stance   stance.Stance
	// dive is the wish to go down, in water.
	dive bool
	// jump and dash begin the leg.
	jump, dash bool
	// when, if set, must hold before it begins. It is given the lift's height.
	when func(lift float64) bool
	// look is how long the bot then stands and looks about.
	look time.Duration
}

type vec = mgl64.Vec3

func liftIsDown(lift float64) bool { return lift < 0.2 }
func liftIsUp(lift float64) bool   { return lift > 2.9 }

var errands = sync.OnceValue(func() []errand {
	pickups := game.Arena().Pickups
	deck, tower, turntable, tunnel := pickups[0], pickups[1], pickups[2], pickups[3]
	return []errand{
		// Up the stairs, and down the steep slope.
		{start: vec{0, 0, 13}, legs: []leg{{to: deck, look: 2 * time.Second}, {to: vec{0, 0, -10}, straight: true}}},
		// Up the ramp, and a leap off the deck.
		{start: vec{-16, 0, 0}, legs: []leg{{to: deck, sprint: 1}, {to: vec{3.5, 3, 3.5}, sprint: 1}, {to: vec{8, 0, 8}, straight: true, jump: true}}},
		// Up the lift, and down the stairs.
		{start: vec{9.5, 0, 0}, legs: []leg{
			{to: vec{6.5, 0, 0}, straight: true, when: liftIsDown}, {to: deck, straight: true, when: liftIsUp}, {to: vec{0, 0, 13}, gait: gait.Strafe},
		}},
		// Up the ladder, and a jump into the pool.
		{start: vec{-19.5, 0, -14.5}, legs: []leg{
			{to: tower, look: time.Second}, {to: vec{-17.6, 5, -19}}, {to: vec{-13, 0, -19}, straight: true, jump: true}, {to: vec{-4.5, 0, -18.5}, straight: true},
		}},
		// A swim.
		{start: vec{-4.5, 0, -17}, legs: []leg{{to: vec{-14, 0, -17}, straight: true, dive: true}, {to: vec{-4.5, 0, -20}, straight: true}}},
		// Through the tunnel.
		{start: vec{-5, 0, 18.5}, legs: []leg{
			{to: tunnel, straight: true, stance: stance.Crouch}, {to: vec{3.5, 0, 18.5}, straight: true, stance: stance.Prone}, {to: vec{6, 0, 18.5}, gait: gait.Walk},
		}},
		// Round the ice.
		{start: vec{8, 0, 12}, legs: []leg{{to: vec{17, 0, 15}, sprint: 2}, {to: vec{14, 0, 19}}, {to: vec{7, 0, 17}, dash: true}}},
		// Into the mud, and a dash out.
		{start: vec{-10, 0, 15}, legs: []leg{{to: vec{-17, 0, 15}}, {to: vec{-16, 0, 7}, dash: true}}},
		// A ride on the turntable.
		{start: vec{15, 0, -7}, legs: []leg{
			{to: vec{15, 0, -10.2}, straight: true}, {to: turntable.Add(vec{0.9, 0, 0}), straight: true, jump: true, look: 2 * time.Second},
			{to: vec{15, 0, -10.7}, straight: true}, {to: vec{15, 0, -7}, straight: true, jump: true},
		}},
		// A patrol.
		{start: vec{19, 0, 6}, legs: []leg{
			{to: vec{17, 0, 5}, gait: gait.Stroll, look: 1500 * time.Millisecond}, {to: vec{10, 0, 5}, gait: gait.Walk},
		}},
	}
})
