package attach

import (
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/systems"
)

const (
	// ease is how long getting on or off takes on screen.
	ease = 300 * time.Millisecond
	// farthestEase is the jump, in metres, that is cut rather than eased.
	farthestEase = 8
)

// drawn is how a character was last drawn.
type drawn struct {
	carrier  ecs.Entity
	position mgl64.Vec3
	// jump is what getting on or off would have shown, and easing for how much longer it is hidden.
	jump   mgl64.Vec3
	easing time.Duration
	// frame is the last in which it was drawn.
	frame uint64
}

type painter struct {
	app   *ecs.App
	frame uint64
}

func addDrawing(app *ecs.App) {
	systems.Attach[drawn](app)
	p := &painter{app: app, frame: 1}
	// A failure here fails the app's start.
	_ = app.AddSystem(ecs.Draw, DrawSystem, p.drawAll, ecs.Before("animator.show").IfPresent(), ecs.Before("easing").IfPresent())
}

func (p *painter) drawAll(dt time.Duration) error {
	p.frame++
	ecs.Each(p.app, func(e ecs.Entity, d *drawn) { p.draw(e, d, dt) })
	return nil
}

func (p *painter) draw(e ecs.Entity, d *drawn, dt time.Duration) {
	if d.frame == p.frame {
		return
	}
	wasDrawn := d.frame == p.frame-1
	d.frame = p.frame
	shown := ecs.Get[components.Shown](p.app, e)
	carrier, seat, rides := CarrierOf(p.app, e)
	if rides {
		if theirs := ecs.Get[drawn](p.app, carrier); theirs != nil {
			p.draw(carrier, theirs, dt) // it may ride too
		}
		by := ecs.Get[components.Shown](p.app, carrier)
		shown.Position = by.Position.Add(exact.RotateY(seat, by.Yaw))
	}
	if jump := d.position.Sub(shown.Position); carrier != d.carrier && wasDrawn && exact.Len(jump) < farthestEase {
		d.jump = jump
		d.easing = ease
	}
	d.easing = max(d.easing-dt, 0)
	left := float64(d.easing) / float64(ease)
	shown.Position = exact.AddScaled(shown.Position, d.jump, left*left*(3-float64(2*left)))
	d.carrier = carrier
	d.position = shown.Position
}
