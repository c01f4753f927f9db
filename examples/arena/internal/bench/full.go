package bench

import (
	"errors"
	"math/rand/v2"
	"time"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/systems"
)

// features are what the workload "full" adds to ordinary play. Each is in a file full_NAME.go.
var features = []feature{
	stances,
	gaits,
	dashes,
	spells,
	pushing,
	blocking,
	buffs,
	cursing,
	shooting,
	building,
	zones,
	ladders,
	mantling,
	sliding,
	wallRunning,
	riding,
	drawing,
	chasing,
}

// feature is one part of the workload "full". Only its name is required.
type feature struct {
	name string
	// plugins returns what the server and every client list.
	plugins func(c *course) []ecs.Plugin
	// setUp changes the level and the settings, once for all apps.
	setUp func(c *course, movement *systems.Movement)
	// serve adds the server's rules.
	serve func(app *ecs.App, c *course) error
	// play writes a player's input for a frame, after its hands have steered.
	play func(t turn)
	// outcome has the server count what shows that the feature was used.
	outcome func(app *ecs.App, count *uint64) error
}

// turn is one player's frame.
type turn struct {
	app       *ecs.App
	character ecs.Entity
	random    *rand.Rand
	dt        time.Duration
}

// every is true once in a period, on average.
func (t turn) every(period time.Duration) bool { return t.random.Int64N(int64(period)) < int64(t.dt) }

// list is a feature's plugins, where those do not depend on the course.
func list(plugins ...ecs.Plugin) func(*course) []ecs.Plugin {
	return func(*course) []ecs.Plugin { return plugins }
}

// events is an outcome: the events of one type.
func events[T any](app *ecs.App, count *uint64) error {
	ecs.On(app, func(ecs.Entity, T) { *count++ })
	return nil
}

// forEachPlayer has a server act on each player once in a period, on average.
func forEachPlayer(app *ecs.App, name string, period time.Duration, act func(turn) error) error {
	var players []ecs.Entity
	ecs.On(app, func(e ecs.Entity, _ systems.Joined) { players = append(players, e) })
	var seed [32]byte
	copy(seed[:], name)
	random := rand.New(rand.NewChaCha8(seed))
	return app.AddSystem(ecs.Simulate, "bench."+name, func(dt time.Duration) (err error) {
		for _, e := range players {
			if t := (turn{app, e, random, dt}); t.every(period) && ecs.Alive(app, e) {
				err = errors.Join(err, act(t))
			}
		}
		return err
	}, ecs.Before(systems.ServerMove))
}

// serveFeatures adds the rules of the course's features to a server, and counts their outcomes.
func (h *host) serveFeatures(c *course) ecs.Plugin {
	h.outcomes = map[string]*uint64{}
	return ecs.Func("bench.features", func(app *ecs.App) (err error) {
		for _, f := range c.features {
			if f.serve != nil {
				err = errors.Join(err, f.serve(app, c))
			}
			if f.outcome != nil {
				h.outcomes[f.name] = new(uint64)
				err = errors.Join(err, f.outcome(app, h.outcomes[f.name]))
			}
		}
		return err
	})
}
