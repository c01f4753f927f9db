package debugdraw

import (
	"slices"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/systems"
)

// correctionLasts is how long a correction is drawn.
const correctionLasts = 3 * time.Second

// Ghost is where the server has a character. It is replicated on that character, to its owner alone.
type Ghost struct {
	Position mgl64.Vec3 `net:"owner,step=0.005"`
	Yaw      float64    `net:"owner,angle"`
}

// Plugin sends ghosts, and keeps an owner's corrections of the last 3 s.
type Plugin struct {
	// Chosen leaves it to the server's game to set a Ghost on a character. By default every character that
	// a client joins with has a Ghost.
	Chosen bool
}

type correction struct {
	from, to mgl64.Vec3
	left     time.Duration
}

type corrections struct{ recent []correction }

// Build implements ecs.Plugin.
func (p Plugin) Build(app *ecs.App) error {
	systems.Replicated[Ghost](app)
	kept := ecs.Resource[corrections](app)
	ecs.On(app, func(_ ecs.Entity, c systems.Corrected) {
		kept.recent = append(kept.recent, correction{c.From, c.To, correctionLasts})
	})
	ecs.On(app, func(character ecs.Entity, _ systems.Joined) {
		if !p.Chosen && ecs.Alive(app, character) {
			ecs.Set(app, character, Ghost{})
		}
	})
	return app.AddSystem(ecs.Logic, "debugdraw", func(dt time.Duration) error {
		for i := range kept.recent {
			kept.recent[i].left -= dt
		}
		kept.recent = slices.DeleteFunc(kept.recent, func(c correction) bool { return c.left <= 0 })
		if systems.ServerOf(app) == nil {
			return nil
		}
		ecs.Each(app, func(e ecs.Entity, ghost *Ghost) {
			if state := ecs.Get[components.Movement](app, e); state != nil {
				*ghost = Ghost{state.Position, state.Yaw}
			}
		})
		return nil
	})
}
