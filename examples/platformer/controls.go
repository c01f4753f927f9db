package main

import (
	"image"
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/components"
)

// controls is a set of the things that a key or a finger can do.
type controls uint8

const (
	goLeft controls = 1 << iota
	goRight
	goUp
	goDown
	jump
	dash
)

func (c controls) axis(less, more controls) (value float64) {
	if c&less != 0 {
		value--
	}
	if c&more != 0 {
		value++
	}
	return value
}

// steer writes a frame's input. A press stays set until a move has used it.
func steer(input *components.Input, buttons *Buttons, held, pressed controls) {
	input.Stick = mgl64.Vec2{held.axis(goLeft, goRight), 0}
	input.Rise, input.JumpHeld = held.axis(goDown, goUp), held&jump != 0
	input.Jump = input.Jump || pressed&jump != 0
	input.Drop = input.Drop || pressed&goDown != 0
	buttons.Dash = buttons.Dash || pressed&dash != 0
}

// pad is where the touch controls are on the screen, in pixels: a stick at the left, and two buttons at the right.
type pad struct {
	stick, jump, dash image.Point
	radius, width     int
}

// padFor lays the controls along the bottom. On an upright phone they are under the level, and larger.
func padFor(screen image.Point) pad {
	r := screen.X / 16
	if screen.Y > screen.X {
		r = screen.X / 9
	}
	return pad{
		stick: image.Pt(2*r, screen.Y-2*r), jump: image.Pt(screen.X-3*r/2, screen.Y-5*r/2), dash: image.Pt(screen.X-7*r/2, screen.Y-3*r/2),
		radius: r, width: screen.X,
	}
}

// under returns what a finger does. It need not be on a control: the nearest one counts.
func (p pad) under(finger image.Point) controls {
	distance := func(to image.Point) float64 { return math.Hypot(float64(finger.X-to.X), float64(finger.Y-to.Y)) }
	if finger.X > p.width/2 {
		if distance(p.dash) < distance(p.jump) {
			return dash
		}
		return jump
	}
	// Up and down need a clearer push, so that a runner does not drop through a plank.
	way, far := finger.Sub(p.stick), max(distance(p.stick), float64(p.radius)/2)
	x, y := float64(way.X)/far, float64(way.Y)/far
	return when(x < -0.5, goLeft) | when(x > 0.5, goRight) | when(y < -0.7, goUp) | when(y > 0.7, goDown)
}

func when(holds bool, c controls) controls {
	if holds {
		return c
	}
	return 0
}
