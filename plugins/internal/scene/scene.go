// Package scene gives plugins that only draw one view of a client and a server.
package scene

import (
	"errors"
	"time"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/systems"
)

// Scene is what an app draws in one frame.
type Scene struct {
	Level collision.Moment
	// Time is the level's, and ProxyTime that of characters who are drawn in the past.
	Time, ProxyTime time.Duration
	// Delta is the frame's length.
	Delta time.Duration

	app    *ecs.App
	hosted bool
}

// AddSystem adds a system to the Draw phase.
func AddSystem(app *ecs.App, name string, draw func(*Scene), order ...ecs.Order) error {
	systems.Attach[Footing](app)
	s := &Scene{app: app}
	var r role
	server := systems.ServerOf(app)
	if server != nil {
		r = server
	} else if client := systems.ClientOf(app); client != nil {
		r = client
	} else {
		return errors.New("it needs a systems.Client or a systems.Server")
	}
	return app.AddSystem(ecs.Draw, name, func(dt time.Duration) error {
		s.open(r, dt)
		s.hosted = server != nil && server.Hosted
		draw(s)
		return nil
	}, order...)
}

type role interface {
	Level() collision.Moment
	Time() time.Duration
	ProxyTime() time.Duration
}

func (s *Scene) open(r role, dt time.Duration) {
	s.Level = r.Level()
	s.Time = r.Time()
	s.ProxyTime = r.ProxyTime()
	s.Delta = dt
}

// IsGuest reports whether e is a client's character on a hosted server. Its Shown
// is as of ProxyTime, while all else about it is as of Time.
func (s *Scene) IsGuest(e ecs.Entity) bool {
	if !s.hosted {
		return false
	}
	owner := ecs.Get[components.Owner](s.app, e)
	return owner != nil && owner.Client != 0
}
