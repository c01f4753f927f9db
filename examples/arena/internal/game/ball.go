package game

import (
	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/plugins/scenery"
	"github.com/surefoot-go/surefoot/systems"
)

const ballRadius = 0.4

// NewBall returns the ball as it is brought into play, ahead of the southern spawns.
func NewBall() scenery.Loose {
	return scenery.Loose{Radius: ballRadius, Position: vec{-5, ballRadius, 13}}
}

// IsOutOfPlay reports whether the ball has gone into the pit or over a wall.
func IsOutOfPlay(ball vec) bool { return ball[1] < bedrock }

// ball is a sphere about the origin, in stripes.
func ball() (geometry collision.Geometry) {
	const stripes, rings = 12, 8
	at := func(stripe, ring int) vec {
		sin, cos := exact.SinCos(180.0 / rings * float64(ring))
		return exact.Scale(exact.AddScaled(vec{0, cos, 0}, exact.Forward(360.0/stripes*float64(stripe)), sin), ballRadius)
	}
	for i := range stripes * rings {
		stripe, ring := i%stripes, i/stripes
		material := [...]string{MaterialIce, MaterialCrate}[stripe/2%2]
		if ring > 0 {
			geometry = append(geometry, collision.Triangle{A: at(stripe, ring), B: at(stripe+1, ring+1), C: at(stripe+1, ring), Material: material})
		}
		if ring < rings-1 {
			geometry = append(geometry, collision.Triangle{A: at(stripe, ring), B: at(stripe, ring+1), C: at(stripe+1, ring+1), Material: material})
		}
	}
	return geometry
}

// buildKicks has a character kick the ball by running into it.
func buildKicks(app *ecs.App) error {
	const reach, leastSpeed, power, lift = 0.1, 0.5, 1.8, 0.4
	editor := scenery.Edit(app)
	return systems.OnMove(app, systems.Abilities, "arena.kick", func(m *systems.Move) {
		ball, touches := editor.Nearest(m, reach)
		if !touches {
			return
		}
		away := ball.Position.Sub(m.Start)
		away = exact.Normalize(vec{away[0], 0, away[2]})
		if speed := exact.Dot(m.State.Velocity, away); speed > max(leastSpeed, exact.Dot(ball.Velocity, away)) {
			_ = editor.Kick(m, ball.ID, exact.Scale(exact.AddScaled(vec{0, lift, 0}, away, power), speed), 360) // a rival may be first
		}
	})
}
