//go:build js || native

package main

import (
	"fmt"
	"image"
	"image/color"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/vector"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/host/online"
)

// lines writes each text under the last.
func (w *window) lines(screen *ebiten.Image, top mgl64.Vec3, size float64, texts ...string) {
	for i, text := range texts {
		w.text(screen, text, top.Sub(mgl64.Vec3{0, 0.28 * size * float64(i), 0}), size)
	}
}

func (w *window) drawHUD(screen *ebiten.Image) {
	size, middle := w.Bounds.Max, w.Bounds.Max.Mul(0.5)
	w.text(screen, fmt.Sprintf("first to %d", winningScore), mgl64.Vec3{middle[0], size[1] - 0.7, 0}, 3)
	w.text(screen, fmt.Sprintf("a coin is %d, a stomp is %d", coinScore, stompScore), mgl64.Vec3{middle[0], size[1] - 1.45, 0}, 2)
	help, status := mgl64.Vec3{4.5, 1.5, 0}, mgl64.Vec3{size[0] - 4.5, 1.1, 0}
	link := fmt.Sprintf("%d ms, %d corrections", w.client.Stats().RTT.Milliseconds(), w.corrections)
	if hasTouch {
		w.lines(screen, mgl64.Vec3{middle[0], 1.1, 0}, 2, "jump against a wall to kick off it", link)
		w.drawPad(screen)
	} else {
		w.lines(screen, help, 2, "arrows run, climb, drop", "space jumps, shift dashes", "jump on a wall to kick off it")
		w.lines(screen, status, 2, "g shows debug lines", link)
	}

	me, isSeated := w.client.Character()
	people := 0
	ecs.Each(w.app, func(hero ecs.Entity, p *Player) {
		w.drawScore(screen, p, hero == me)
		if !p.Bot {
			people++
		}
	})
	switch s := w.link.Status(); {
	case s.State != online.Playing && !isPage:
		w.lines(screen, middle, 3, s.Title, s.Detail)
	case people == seats && !isSeated:
		w.lines(screen, middle.Add(mgl64.Vec3{0, 3.5, 0}), 3, "all four seats are taken", "you will play when a seat is free")
	}
}

func (w *window) drawScore(screen *ebiten.Image, p *Player, isMine bool) {
	size, name := w.Bounds.Max, fmt.Sprint("P", p.Seat+1)
	if isMine {
		name = "you"
	} else if p.Bot {
		name = "bot"
	}
	board := mgl64.Vec3{1 + 4.2*float64(p.Seat) + float64(p.Seat/2)*(size[0]-17.6), size[1] - 1.3, 0}
	w.sprite(screen, heroTile+16*int(p.Seat), board, 1)
	w.text(screen, fmt.Sprintf("%-3s %2d", name, p.Score), board.Add(mgl64.Vec3{1.9, 0.45, 0}), 3)
	if p.Score >= winningScore {
		w.sprite(screen, heroTile+16*int(p.Seat), size.Mul(0.5).Add(mgl64.Vec3{0, 1.2, 0}), 1)
		w.text(screen, "winner: "+p.title(isMine), size.Mul(0.5), 8)
	}
}

func (w *window) drawPad(screen *ebiten.Image) {
	p := padFor(w.screen)
	button := func(c controls, label string, at image.Point, radius int) {
		shade := color.RGBA{A: 70}
		if w.touched&c != 0 {
			shade = color.RGBA{110, 110, 110, 140}
		}
		vector.FillCircle(screen, float32(at.X), float32(at.Y), float32(radius), shade, false)
		w.textAt(screen, label, float64(at.X), float64(at.Y), float64(p.radius/28))
	}
	step := p.radius
	button(goLeft, "left", p.stick.Sub(image.Pt(step, 0)), 2*step/3)
	button(goRight, "right", p.stick.Add(image.Pt(step, 0)), 2*step/3)
	button(goUp, "up", p.stick.Sub(image.Pt(0, step)), 2*step/3)
	button(goDown, "down", p.stick.Add(image.Pt(0, step)), 2*step/3)
	button(jump, "jump", p.jump, step)
	button(dash, "dash", p.dash, step)
}
