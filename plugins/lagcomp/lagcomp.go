package lagcomp

import (
	"cmp"
	"errors"
	"time"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/internal/sim/world"
	"github.com/surefoot-go/surefoot/internal/valid"
	"github.com/surefoot-go/surefoot/systems"
)

// longestRewind is within what the server remembers at any snapshot rate.
const longestRewind = time.Second

// Plugin configures lag compensation. Use adds it with its defaults, so list it
// only to change them. Both parameters matter on the server alone, where the
// shooter's own values count. A character of any kind can be hit.
type Plugin struct {
	// MaxRewind is the furthest into the past that any shot reaches, up to 1 s.
	// Default 500 ms.
	MaxRewind time.Duration `net:"-"`
	// Slack is how much further than its round trip a client's shot may reach, for
	// its interpolation delay and its frame. Default three snapshots and 100 ms.
	Slack time.Duration `net:"-"`
}

// referee is an app's lag compensation. It keeps no *systems.Server, which as a field
// of a resource would link the whole server into every client.
type referee struct {
	config     systems.ConfigHandle[Plugin]
	client     *systems.Client
	lineup     lineup
	passengers passengers
	scenery    *world.Scenery
	screens    *world.Screens
	// near is spare memory.
	near []ecs.Entity
}

// life is a character's time since it last respawned, on the server. One whose
// kind lacks the plugin has none until it respawns.
type life struct {
	began     time.Duration
	respawned bool
}

// Build implements ecs.Plugin.
func (p Plugin) Build(app *ecs.App) error {
	r, server := ecs.Resource[referee](app), systems.ServerOf(app)
	r.config = systems.Config(app, p, func(p *Plugin) error { return p.complete(server) })

	systems.Input[picture](app).CombineWhen(mayCombine)
	systems.Attach[life](app)
	app.AtStart(func() error {
		r.lineup.start(app)
		r.scenery, r.screens = ecs.Resource[world.Scenery](app), ecs.Resource[world.Screens](app)
		if r.client = systems.ClientOf(app); r.client != nil {
			return notePictures(app, r.client)
		}
		ecs.On(app, func(who ecs.Entity, event systems.Teleported) {
			if event.Respawn {
				ecs.Set(app, who, life{server.Time(), true})
			}
		})
		noteRides(app, server, &r.passengers)
		if server.Listener != nil {
			server.PrepareNearLine()
		}
		if server.Hosted {
			return noteHostsLean(app)
		}
		return nil
	})
	return nil
}

// complete fills in the defaults, and reports a bad value. server is nil on a client.
func (p *Plugin) complete(server *systems.Server) error {
	p.MaxRewind = cmp.Or(p.MaxRewind, 500*time.Millisecond)
	p.Slack = cmp.Or(p.Slack, min(3*snapshotInterval(server)+100*time.Millisecond, longestRewind))
	return errors.Join(valid.Range("MaxRewind", p.MaxRewind, 0, longestRewind), valid.Range("Slack", p.Slack, 0, longestRewind))
}

func snapshotInterval(server *systems.Server) time.Duration {
	if server == nil || server.SnapshotRate <= 0 {
		return time.Second / systems.DefaultSnapshotRate
	}
	return time.Second / time.Duration(server.SnapshotRate)
}
