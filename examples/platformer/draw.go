//go:build js || native

package main

import (
	"image"
	"image/color"
	_ "image/png"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/ebitenutil"
	"github.com/hajimehoshi/ebiten/v2/vector"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/plugins/debugdraw"
	"github.com/surefoot-go/surefoot/plugins/modifier"
	"github.com/surefoot-go/surefoot/plugins/scenery"
	"github.com/surefoot-go/surefoot/systems"
)

const tilePixels, zoom, pixelsPerMetre = 16, 2, tilePixels * zoom

// Places in tiles.png, which is 16 tiles wide. A seat's poses fill a row, and coins and puffs have four frames.
const (
	liftTile, arrowTile, coinTile, heroTile    = 19, 23, 28, 32
	sparkTile, dustTile, fontTop               = 96, 100, 112
	standing, running, flying, clinging, dazed = 0, 1, 3, 4, 5
)

type picture struct {
	sheet, sky *ebiten.Image
	puffs      []puff
}

type puff struct {
	tile int
	at   mgl64.Vec3
	born time.Time
}

// taken marks a coin that this player has reached, before the server has said so.
type taken struct{}

func (w *window) loadPicture() (err error) {
	add := func(tile int, hero ecs.Entity) {
		if shown := ecs.Get[components.Shown](w.app, hero); shown != nil {
			const most = 64 // a hidden tab hears events, and draws no frame that would remove them
			w.puffs = append(w.puffs[max(0, len(w.puffs)-most):], puff{tile, shown.Position, time.Now()})
		}
	}
	ecs.On(w.app, func(hero ecs.Entity, _ systems.Landed) { add(dustTile, hero) })
	ecs.On(w.app, func(hero ecs.Entity, _ Dashed) { add(dustTile, hero) })
	ecs.On(w.app, func(hero ecs.Entity, _ Stomped) { add(sparkTile, hero) })
	ecs.On(w.app, func(hero ecs.Entity, zone scenery.Entered) {
		if coin, found := systems.Find(w.app, zone.ID); found {
			ecs.Set(w.app, coin, taken{})
			add(sparkTile, hero)
		}
	})
	if w.sky, _, err = ebitenutil.NewImageFromFileSystem(assets, "assets/sky.png"); err == nil {
		w.sheet, _, err = ebitenutil.NewImageFromFileSystem(assets, "assets/tiles.png")
	}
	return err
}

// pixel flips Y, which is up in the world.
func (w *window) pixel(at mgl64.Vec3) (x, y float64) {
	return math.Round(at[0] * pixelsPerMetre), math.Round((w.Bounds.Max[1] - at[1]) * pixelsPerMetre)
}

func blit(screen, from *ebiten.Image, part image.Rectangle, x, y, scaleX, scaleY float64) {
	var options ebiten.DrawImageOptions
	options.GeoM.Scale(scaleX, scaleY)
	options.GeoM.Translate(x, y)
	screen.DrawImage(from.SubImage(part).(*ebiten.Image), &options)
}

// sprite stands a tile on a place. A facing of -1 mirrors it.
func (w *window) sprite(screen *ebiten.Image, tile int, foot mgl64.Vec3, facing float64) {
	x, y := w.pixel(foot.Add(mgl64.Vec3{-facing / 2, 1, 0}))
	part := image.Rect(0, 0, tilePixels, tilePixels).Add(image.Pt(tile%16, tile/16).Mul(tilePixels))
	blit(screen, w.sheet, part, x, y, facing*zoom, zoom)
}

// text is centred on a place.
func (w *window) text(screen *ebiten.Image, text string, centre mgl64.Vec3, size float64) {
	x, y := w.pixel(centre)
	w.textAt(screen, text, x, y, size)
}

func (w *window) textAt(screen *ebiten.Image, text string, x, y, size float64) {
	for i, c := range []byte(strings.ToUpper(text)) {
		part := image.Rect(0, 0, 5, 7).Add(image.Pt(int(c-' ')%32*5, fontTop+int(c-' ')/32*7))
		blit(screen, w.sheet, part, x+size*float64(4*i-2*len(text)), y-3*size, size, size)
	}
}

func (w *window) Draw(screen *ebiten.Image) {
	beat := int(w.client.Time() / (110 * time.Millisecond))
	screen.Fill(color.RGBA{52, 66, 104, 255}) // behind the touch buttons of an upright phone
	blit(screen, w.sky, w.sky.Bounds(), 0, 0, zoom, zoom)
	for _, layer := range w.Layers {
		for _, t := range layer.Tiles {
			w.sprite(screen, t.Value, layer.Corner(t).Add(mgl64.Vec3{0.5, -1, 0}), 1)
		}
	}
	for i, body := range w.level.Bodies {
		low, high := body.Mesh.Bounds()
		for x := low[0] + 0.5; x < high[0]; x++ {
			w.sprite(screen, liftTile, w.level.Pose(i, w.client.Time()).ToWorld(mgl64.Vec3{x, high[1] - 1, 0}), 1)
		}
	}
	ecs.Each(w.app, func(coin ecs.Entity, _ *components.Scenery) {
		if pose, ok := scenery.PoseOf(w.app, coin); ok && ecs.Get[taken](w.app, coin) == nil {
			w.sprite(screen, coinTile+beat%4, pose.Position.Sub(mgl64.Vec3{0, 0.5, 0}), 1)
		}
	})
	ecs.Each(w.app, func(hero ecs.Entity, p *Player) { w.drawHero(screen, hero, p, beat) })
	const frame = 70 * time.Millisecond
	now := time.Now()
	w.puffs = slices.DeleteFunc(w.puffs, func(p puff) bool { return now.Sub(p.born) >= 4*frame })
	for _, p := range w.puffs {
		w.sprite(screen, p.tile+int(now.Sub(p.born)/frame), p.at, 1)
	}
	w.drawHUD(screen)
	if w.debug {
		w.drawDebugLines(screen)
	}
}

func (w *window) drawHero(screen *ebiten.Image, hero ecs.Entity, p *Player, beat int) {
	shown, state := ecs.Get[components.Shown](w.app, hero), ecs.Get[components.Movement](w.app, hero)
	first, pose := heroTile+16*int(p.Seat), standing
	switch {
	case modifier.Stun.Level(w.app, hero) > 0:
		pose = dazed + beat%2
	case ecs.Get[Moves](w.app, hero).Wall != 0 || state.Mode >= components.FirstCustomMode:
		pose = clinging
	case !state.Grounded():
		pose = flying
	case math.Abs(state.Velocity[0]) > 0.5:
		pose = running + beat%2
	}
	for _, round := range []float64{0, -w.Bounds.Max[0], w.Bounds.Max[0]} { // at an edge it shows on both sides
		w.sprite(screen, first+pose, shown.Position.Add(mgl64.Vec3{round, 0, 0}), math.Copysign(1, -shown.Yaw))
	}
	if me, _ := w.client.Character(); me == hero {
		w.sprite(screen, arrowTile, shown.Position.Add(mgl64.Vec3{0, 1, 0}), 1)
	}
}

func (w *window) drawDebugLines(screen *ebiten.Image) {
	for _, line := range debugdraw.Lines(nil, w.app, w.Bounds.Max.Mul(0.5), w.Bounds.Max[0]) {
		x0, y0 := w.pixel(line.From)
		x1, y1 := w.pixel(line.To)
		vector.StrokeLine(screen, float32(x0), float32(y0), float32(x1), float32(y1), 1, line.Kind.Color(), false)
	}
}
