package game

import (
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/plugins/modifier"
	"github.com/surefoot-go/surefoot/plugins/scenery"
	"github.com/surefoot-go/surefoot/systems"
)

const (
	featherLasts = 8 * time.Second
	// springSpeed and glideSpeed are vertical, in metres a second.
	springSpeed, glideSpeed = 11, -1.2
)

// Feather is the game's own modifier. Its level is data, and its behaviour is code that
// runs inside each move, on the player's page and on the server alike.
var Feather = modifier.Kind{
	Name:   "feather",
	Levels: []modifier.Level{{Gravity: new(0.45), AirControl: new(2.5)}},
	Limit:  1,
	Behave: func(*ecs.App) modifier.Behaviour { return modifier.Behaviour{Adjust: glide} },
}

// glide slows a fall while jump is held.
func glide(m *systems.Move, _ modifier.Active) {
	if m.Input.JumpHeld && !m.State.Grounded() && m.State.Velocity[1] <= glideSpeed {
		m.State.Velocity[1] = glideSpeed
		m.Scale.Gravity = 0
	}
}

// buildSprings makes each spring throw a character up, and give it a Feather. The page predicts both.
func buildSprings(app *ecs.App) error {
	app.Include(Feather)
	zones, feather := scenery.Watch(app), modifier.Use(app, Feather)
	return systems.OnMove(app, systems.Finish, "springs", func(m *systems.Move) {
		for zone := range zones.Entered(m) {
			if zone.Tag != springTag {
				continue
			}
			m.Throw(mgl64.Vec3{m.State.Velocity[0], springSpeed, m.State.Velocity[2]})
			if _, err := feather.Add(m, 1, featherLasts); err != nil {
				m.Fail(err)
			}
		}
	}, ecs.After(scenery.WatchStep))
}
