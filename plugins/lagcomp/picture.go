package lagcomp

import (
	"errors"
	"time"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/systems"
)

const (
	grain    = time.Millisecond
	maxLag   = 2047 * grain
	maxFrame = 127 * grain
	// usualSpare is by how much picture.Frame overstates a steady frame, on average.
	usualSpare = 3 * grain / 2
)

// picture says what a move's player was looking at, in grains. Both fields are
// differences that hold steady, and so cost next to nothing to send.
type picture struct {
	// Lag is how far proxies were behind the character's own world time.
	Lag int16 `net:"min=-2047,max=2047"`
	// Frame is no shorter than the move's last frame, and a few grains longer at most.
	Frame uint8 `net:"max=127"`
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
		}
		return nil
	}
	return errors.Join(
		app.AddSystem(ecs.Receive, RememberSystem, remember, ecs.Before("client.receive")),
		app.AddSystem(ecs.Simulate, NoteSystem, note, ecs.Before("client.predict")),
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
