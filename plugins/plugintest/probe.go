package plugintest

import (
	"errors"
	"reflect"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/internal/inspect"
	"github.com/surefoot-go/surefoot/systems"
)

// Plugins and steps run in order of name.
const firstName, lastName = " plugintest", "~plugintest"

// probe is the plugin through which a trial watches one app.
type probe struct {
	trial  *trial
	app    *ecs.App
	window *inspect.Window[systems.Move]
	steps  []*step
	heard  map[hearing]int

	// running is the step that has yet to return.
	running                    *step
	replaying, forceCorrection bool
	recorder
}

type hearing struct {
	who   ecs.Entity
	event string
}

// shove is an effect that makes a replay differ from its first run.
type shove struct{ Velocity mgl64.Vec3 }

func (*probe) PluginName() string { return firstName }

func (p *probe) Build(app *ecs.App) error {
	p.app, p.window, p.heard = app, ecs.Resource[inspect.Window[systems.Move]](app), map[hearing]int{}
	err := errors.Join(
		systems.OnMove(app, systems.Prepare, firstName, p.beginMove),
		systems.OnMove(app, systems.Finish, lastName, p.endMove),
		systems.Effect(app, func(m *systems.Move, s shove) { m.Launch(s.Velocity) }),
		systems.OnCheck(app, firstName, func(*systems.Move, systems.Claim) (forced bool) {
			forced, p.forceCorrection = p.forceCorrection, false
			return forced
		}),
		systems.OnCorrection(app, firstName, func(*systems.Move) { p.replaying = true }),
		app.AddSystem(ecs.Input, firstName, func(time.Duration) error {
			p.replaying, p.window.Applied = false, 0
			return nil
		}),
		app.AddSystem(ecs.Send, lastName, func(time.Duration) error {
			p.file(p.window.Applied > 0)
			return nil
		}),
	)
	systems.Tuning(app, struct{}{})
	p.window.Wrap, p.window.Listeners = p.wrap, map[reflect.Type]inspect.Listener{}
	// The inner hook follows every plugin's own, which may still declare events.
	app.AtStart(func() error {
		app.AtStart(p.listen)
		return nil
	})
	return err
}

func (p *probe) listen() error {
	for event, listen := range p.window.Listeners {
		listen(func(who ecs.Entity, count int) { p.heard[hearing{who, event.String()}] += count })
	}
	return nil
}

// happened returns a character's counts of events, by type.
func (p *probe) happened(e ecs.Entity) map[string]uint16 {
	byType := map[string]uint16{}
	if counts := ecs.Get[components.EventCounts](p.app, e); counts != nil {
		for i, layout := range p.window.Types.Events {
			byType[layout.Type.String()] += counts.OfType[i]
		}
	}
	return byType
}

func (p *probe) wrap(name string, run func(*systems.Move)) func(*systems.Move) {
	s, isOurs := newStep(p.app, name, run)
	if isOurs {
		return run
	}
	p.steps = append(p.steps, s)
	return func(m *systems.Move) {
		p.running = s
		run(m)
		p.afterStep(m, s)
		p.running = nil
	}
}

func (p *probe) side() string {
	switch {
	case systems.ServerOf(p.app) != nil:
		return "server"
	case p.replaying:
		return "owner, replay"
	}
	return "owner"
}

// number returns that of the move that is running, or zero where it is not known.
func (p *probe) number() int64 {
	if client := systems.ClientOf(p.app); client != nil {
		own, _ := client.Character()
		if saved := ecs.Get[components.SavedMoves](p.app, own); saved != nil && !p.replaying {
			return saved.Moves[len(saved.Moves)-1].Number
		}
	} else if p.trial.player != nil {
		stats, _ := p.trial.player.ServerStats()
		return int64(stats.Moves + stats.SkippedMoves + 1)
	}
	return 0
}
