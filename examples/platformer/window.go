//go:build js || native

package main

import (
	"context"
	"log"
	"slices"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/inpututil"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/net/transport"
	"github.com/surefoot-go/surefoot/systems"
)

var (
	leftKeys, rightKeys = []ebiten.Key{ebiten.KeyA, ebiten.KeyLeft}, []ebiten.Key{ebiten.KeyD, ebiten.KeyRight}
	upKeys, downKeys    = []ebiten.Key{ebiten.KeyW, ebiten.KeyUp}, []ebiten.Key{ebiten.KeyS, ebiten.KeyDown}
	jumpKeys, dashKeys  = []ebiten.Key{ebiten.KeySpace, ebiten.KeyZ}, []ebiten.Key{ebiten.KeyShift, ebiten.KeyX}
)

// window is an ebiten.Game.
type window struct {
	world
	picture
	app         *ecs.App
	client      *systems.Client
	last        time.Time
	corrections int
	debug       bool
}

func play(address string) (err error) {
	w := &window{client: &systems.Client{}}
	if w.world, err = loadWorld(); err != nil {
		return err
	}
	if w.app, err = ecs.New(append(w.plugins(), w.client)...); err != nil {
		return err
	}
	if err := w.loadPicture(); err != nil {
		return err
	}
	ecs.On(w.app, func(_ ecs.Entity, c systems.Corrected) {
		w.corrections++
		log.Print("corrected: ", c)
	})
	conn, err := transport.Dial(context.Background(), address, transport.DialConfig{})
	if err != nil {
		return err
	}
	defer func() { w.client.Close("the window was closed"); <-conn.Done() }()
	if err := w.client.Connect(conn); err != nil {
		return err
	}
	w.last = time.Now()
	ebiten.SetTPS(ebiten.SyncWithFPS)
	ebiten.SetWindowTitle("Cloud Hop")
	ebiten.SetWindowSize(w.Layout(0, 0))
	ebiten.SetWindowResizingMode(ebiten.WindowResizingModeEnabled)
	return ebiten.RunGame(w)
}

func held(keys []ebiten.Key) bool    { return slices.ContainsFunc(keys, ebiten.IsKeyPressed) }
func pressed(keys []ebiten.Key) bool { return slices.ContainsFunc(keys, inpututil.IsKeyJustPressed) }

func axis(less, more []ebiten.Key) (value float64) {
	if held(less) {
		value--
	}
	if held(more) {
		value++
	}
	return value
}

func (w *window) Update() error {
	if me, ok := w.client.Character(); ok {
		input, buttons := ecs.Get[components.Input](w.app, me), ecs.Get[Buttons](w.app, me)
		input.Stick = mgl64.Vec2{axis(leftKeys, rightKeys), 0}
		input.Rise, input.JumpHeld = axis(downKeys, upKeys), held(jumpKeys)
		// A press stays set until a move has used it.
		input.Jump = input.Jump || pressed(jumpKeys)
		input.Drop = input.Drop || pressed(downKeys)
		buttons.Dash = buttons.Dash || pressed(dashKeys)
	}
	dt := time.Since(w.last)
	w.last = w.last.Add(dt)
	if err := w.app.Update(dt); err != nil {
		log.Print(err) // the picture says so, if it was the end of the connection
	}
	w.debug = w.debug != inpututil.IsKeyJustPressed(ebiten.KeyG)
	return nil
}

func (w *window) Layout(int, int) (int, int) {
	return int(w.Bounds.Max[0] * pixelsPerMetre), int(w.Bounds.Max[1] * pixelsPerMetre)
}
