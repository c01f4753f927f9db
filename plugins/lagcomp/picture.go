package lagcomp

import (
	"errors"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/plugins/attach"
	"github.com/surefoot-go/surefoot/systems"
)

const (
	grain    = time.Millisecond
	maxLag   = 2047 * grain
	maxFrame = 127 * grain
	// usualSpare is by how much picture.Frame overstates a steady frame, on average.
	usualSpare = 3 * grain / 2
)

// picture says what a move's player was looking at. Lag and Frame are in grains. They are
// differences that hold steady, and so cost next to nothing to send.
type picture struct {
	// Lag is how far proxies were behind the character's own world time.
	Lag int16 `net:"min=-2047,max=2047"`
	// Frame is no shorter than the move's last frame, and a few grains longer at most.
	Frame uint8 `net:"max=127"`
	// Lean is the offset from a rider's simulated position to where it was drawn. It is zero on foot.
	Lean mgl64.Vec3 `net:"min=-10,max=10,step=0.01"`
}

// mayCombine lets frames share a move unless the lean jumps, as it does when an update of the carrier arrives.
func mayCombine(first, next *picture) bool {
	const steady = 0.025
	return exact.Distance(first.Lean, next.Lean) < steady
}

// noteLean notes where a character was drawn in the last frame, if it is a rider.
func (p *picture) noteLean(app *ecs.App, e ecs.Entity) {
	p.Lean = mgl64.Vec3{}
	if _, _, rides := attach.CarrierOf(app, e); rides {
		p.Lean = ecs.Get[components.Shown](app, e).Position.Sub(ecs.Get[components.Movement](app, e).Position)
	}
}

// noteHostsLean is for a server whose own player may ride a client's character, which it draws in the past.
func noteHostsLean(app *ecs.App) error {
	note := func(e ecs.Entity, seen *picture) {
		if ecs.Get[components.Owner](app, e).Client == 0 {
			seen.noteLean(app, e)
		}
	}
	return app.AddSystem(ecs.Simulate, NoteSystem, func(time.Duration) error {
		ecs.Each(app, note)
		return nil
	}, ecs.Before(systems.ServerMove))
}

// notePictures gives each move the times of the frame before it, which is the
// one that was on the screen when the player acted.
func notePictures(app *ecs.App, client *systems.Client) error {
	var drawn time.Duration
	remember := func(time.Duration) error {
		drawn = client.ProxyTime()
		return nil
	}
	note := func(dt time.Duration) error {
		own, _ := client.Character()
		if seen := ecs.Get[picture](app, own); seen != nil {
			seen.follow(client.Time()-drawn, dt)
			seen.noteLean(app, own)
		}
		return nil
	}
	return errors.Join(
		app.AddSystem(ecs.Receive, RememberSystem, remember, ecs.Before(systems.ClientReceive)),
		app.AddSystem(ecs.Simulate, NoteSystem, note, ecs.Before(systems.ClientPredict)),
	)
}

// follow changes a field only once it has drifted, since each change costs bits.
func (p *picture) follow(lag, frame time.Duration) {
	if lag = min(max(lag, -maxLag), maxLag); (lag - time.Duration(p.Lag)*grain).Abs() > grain {
		p.Lag = int16(lag.Round(grain) / grain)
	}
	// A move can be a quarter of a grain longer than its frame.
	if spare := time.Duration(p.Frame)*grain - frame; spare < grain/4 || spare > 3*grain {
		p.Frame = uint8(min(frame+2*grain, maxFrame) / grain)
	}
}
