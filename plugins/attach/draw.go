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
	// Ease is how long getting on or off takes on screen.
	Ease = 300 * time.Millisecond
	// FarthestEase is the longest jump in position that is eased, in metres. A longer jump is drawn as a cut.
	FarthestEase = 8
)

// drawn is how a character was last drawn.
type drawn struct {
	carrier  ecs.Entity
	position mgl64.Vec3
	// jump is what getting on or off would have shown, and easing for how much longer it is hidden.
	jump   mgl64.Vec3
	easing time.Duration
	// carrierAt and teleports are the carrier's, for a client's own character.
	carrierAt mgl64.Vec3
	teleports uint8
	// frame is the last in which it was drawn.
	frame uint64
}

type painter struct {
	app   *ecs.App
	frame uint64
	// own is a client's own character.
	own ecs.Entity
}

func addDrawing(app *ecs.App) {
	systems.Attach[drawn](app)
	p := &painter{app: app, frame: 1}
	// A failure here fails the app's start.
	_ = app.AddSystem(ecs.Draw, DrawSystem, p.drawAll, ecs.Before("animator.show").IfPresent(), ecs.Before("easing").IfPresent())
}

func (p *painter) drawAll(dt time.Duration) error {
	p.frame++
	if client := systems.ClientOf(p.app); client != nil {
		p.own, _ = client.Character()
	}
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
	lurched := false
	if rides {
		if theirs := ecs.Get[drawn](p.app, carrier); theirs != nil {
			p.draw(carrier, theirs, dt) // it may ride too
		}
		by := ecs.Get[components.Shown](p.app, carrier)
		shown.Position = by.Position.Add(exact.RotateY(seat, by.Yaw))
		lurched = e == p.own && p.lurches(carrier, d, dt) && carrier == d.carrier
	}
	if jump := d.position.Sub(shown.Position); wasDrawn && (lurched || carrier != d.carrier && exact.Len(jump) < FarthestEase) {
		d.jump = jump
		d.easing = Ease
	}
	d.easing = max(d.easing-dt, 0)
	shown.Position = shown.Position.Add(faded(d.jump, Ease-d.easing))
	d.carrier = carrier
	d.position = shown.Position
}

// lurches reports whether the carrier's drawn position has leapt, as it does when a stall of either
// player ends. The passenger's camera must not leap with it.
func (p *painter) lurches(carrier ecs.Entity, d *drawn, dt time.Duration) bool {
	at, state := ecs.Get[components.Shown](p.app, carrier).Position, ecs.Get[components.Movement](p.app, carrier)
	speed := exact.Len(ecs.Get[components.Movement](p.app, p.own).Velocity)
	leapt := exact.Distance(at, d.carrierAt) > exact.Mul(2*(speed+catchUp), dt.Seconds()) && state.Teleports == d.teleports
	d.carrierAt, d.teleports = at, state.Teleports
	return leapt
}

// Eased returns the visual offset that remains, some time after getting on or off made a character's position jump.
func Eased(jump mgl64.Vec3, ago time.Duration) mgl64.Vec3 {
	if exact.Len(jump) >= FarthestEase {
		return mgl64.Vec3{}
	}
	return faded(jump, ago)
}

func faded(jump mgl64.Vec3, ago time.Duration) mgl64.Vec3 {
	left := float64(max(Ease-ago, 0)) / float64(Ease)
	return exact.Scale(jump, left*left*(3-float64(2*left)))
}
