package sim

import (
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/exact"
)

// pilot is the player at the owner's controls.
type pilot struct {
	// waiting are the steps since the owner's last frame. A hitch holds them up.
	waiting []*step
	// look is kept here in full, since a move rounds the view.
	look, lookRate float64
	drift          mgl64.Vec3
}

// drive runs just before each of the owner's frames.
func (p *pilot) drive(app *ecs.App, e ecs.Entity, dt time.Duration) {
	input, state := ecs.Get[components.Input](app, e), ecs.Get[components.Movement](app, e)
	if input == nil {
		return
	}
	for _, s := range p.waiting {
		take(&input.Stick, s.move)
		take(&p.look, s.look)
		take(&p.lookRate, s.lookRate)
		take(&p.drift, s.drift)
		if s.jump {
			input.Jump = true
		}
		if s.drop {
			input.Drop = true
		}
		if s.shove != nil {
			state.Position = state.Position.Add(*s.shove)
		}
		useAbilities(app, e, s)
	}
	p.waiting = p.waiting[:0]

	p.look = exact.WrapAngle(p.look + exact.Mul(p.lookRate, dt.Seconds()))
	input.Yaw = p.look
	if p.drift != (mgl64.Vec3{}) {
		state.Position = exact.AddScaled(state.Position, p.drift, dt.Seconds())
	}
}

// take sets a held value, if a step gives it.
func take[T any](held, given *T) {
	if given != nil {
		*held = *given
	}
}
