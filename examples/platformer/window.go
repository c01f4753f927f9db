//go:build js || native

package main

import (
	"image"
	"log"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/inpututil"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/host/online"
	"github.com/surefoot-go/surefoot/systems"
)

var keys = map[ebiten.Key]controls{
	ebiten.KeyA: goLeft, ebiten.KeyLeft: goLeft, ebiten.KeyD: goRight, ebiten.KeyRight: goRight,
	ebiten.KeyW: goUp, ebiten.KeyUp: goUp, ebiten.KeyS: goDown, ebiten.KeyDown: goDown,
	ebiten.KeySpace: jump, ebiten.KeyZ: jump, ebiten.KeyShift: dash, ebiten.KeyX: dash,
}

// isPage says that a page shows the link's status, and hasTouch that the touch buttons are drawn.
var isPage, hasTouch bool

// window is an ebiten.Game.
type window struct {
	world
	picture
	app    *ecs.App
	client *systems.Client
	link   *online.Link
	// screen is in pixels, and touched is what fingers held in the last frame.
	screen      image.Point
	touched     controls
	corrections int
	debug       bool
}

func play(address string) (err error) {
	w := &window{client: &systems.Client{}, link: &online.Link{Address: address}}
	if w.world, err = loadWorld(); err != nil {
		return err
	}
	if w.app, err = ecs.New(append(w.plugins(), w.client, w.link)...); err != nil {
		return err
	}
	if err := w.loadPicture(); err != nil {
		return err
	}
	ecs.On(w.app, func(_ ecs.Entity, c systems.Corrected) {
		w.corrections++
		log.Print("corrected: ", c)
	})
	defer w.link.Close()
	// A tab that loads in the background draws no frame. Once the app has started, the page runs it.
	if err := w.link.Frame(); err != nil {
		return err
	}
	ebiten.SetTPS(ebiten.SyncWithFPS)
	ebiten.SetWindowTitle("Cloud Hop")
	ebiten.SetWindowSize(w.Layout(0, 0))
	ebiten.SetWindowResizingMode(ebiten.WindowResizingModeEnabled)
	return ebiten.RunGame(w)
}

func (w *window) Update() error {
	var held, pressed, touched controls
	for key, c := range keys {
		held |= when(ebiten.IsKeyPressed(key), c)
		pressed |= when(inpututil.IsKeyJustPressed(key), c)
	}
	for _, finger := range ebiten.AppendTouchIDs(nil) {
		touched |= padFor(w.screen).under(image.Pt(ebiten.TouchPosition(finger)))
		hasTouch = true
	}
	if me, ok := w.client.Character(); ok {
		steer(ecs.Get[components.Input](w.app, me), ecs.Get[Buttons](w.app, me), held|touched, pressed|touched&^w.touched)
	}
	w.touched = touched
	w.debug = w.debug != inpututil.IsKeyJustPressed(ebiten.KeyG)
	if err := w.link.Frame(); err != nil {
		log.Print(err)
	}
	return nil
}

// Layout gives an upright phone room under the level for its touch buttons.
func (w *window) Layout(width, height int) (int, int) {
	w.screen = image.Pt(int(w.Bounds.Max[0]*pixelsPerMetre), int(w.Bounds.Max[1]*pixelsPerMetre))
	if hasTouch && height > width && width > 0 {
		w.screen.Y = w.screen.X * height / width
	}
	return w.screen.X, w.screen.Y
}
