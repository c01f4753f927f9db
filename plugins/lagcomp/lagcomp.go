package lagcomp

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/plugins/internal/perkind"
	"github.com/surefoot-go/surefoot/systems"
)

// longestRewind is within what the server remembers at any snapshot rate.
const longestRewind = time.Second

// Plugin configures lag compensation. Use adds it with its defaults, so list it
// only to change them. Both figures matter on the server alone, where those of the
// shooter's kind count. A character of any kind can be hit.
type Plugin struct {
	// MaxRewind is the furthest into the past that any shot reaches, up to 1 s.
	// Default 500 ms.
	MaxRewind time.Duration
	// Slack is how much further than its round trip a client's shot may reach, for
	// its interpolation delay and its frame. Default three snapshots and 100 ms.
	Slack time.Duration
}

// referee is an app's lag compensation. One of server and client is set.
type referee struct {
	figures *perkind.Table[Plugin]
	server  *systems.Server
	client  *systems.Client
	clients []systems.Stats
}

// life is a character's time since it last respawned, on the server. One whose
// kind lacks the plugin has none until it respawns.
type life struct {
	began     time.Duration
	respawned bool
}

// Build implements ecs.Plugin.
func (p Plugin) Build(app *ecs.App) error {
	if err := errors.Join(checkRewind("MaxRewind", p.MaxRewind), checkRewind("Slack", p.Slack)); err != nil {
		return err
	}
	r := ecs.Resource[referee](app)
	if r.figures == nil {
		r.figures = perkind.New(app, p, func(p Plugin) Plugin { return Plugin{cmp.Or(p.MaxRewind, 500*time.Millisecond), p.Slack} })
	}

	systems.Input[picture](app).CombineWhen(mayCombine)
	systems.Attach[life](app)
	app.AtStart(func() error {
		if r.server, r.client = systems.ServerOf(app), systems.ClientOf(app); r.client != nil {
			return notePictures(app, r.client)
		}
		ecs.On(app, func(who ecs.Entity, event systems.Teleported) {
			if event.Respawn {
				ecs.Set(app, who, life{r.server.Time(), true})
			}
		})
		if r.server.Hosted {
			return noteHostsLean(app)
		}
		return nil
	})
	return nil
}

func checkRewind(name string, value time.Duration) error {
	if value < 0 || value > longestRewind {
		return fmt.Errorf("%s is %v, want 0 to %v", name, value, longestRewind)
	}
	return nil
}

func (r *referee) snapshotInterval() time.Duration {
	return time.Second / time.Duration(cmp.Or(r.server.SnapshotRate, 20))
}
