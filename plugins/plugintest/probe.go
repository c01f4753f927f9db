package plugintest

import (
	"errors"
	"reflect"
	"time"
	"unsafe"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/internal/sim/mover"
	"github.com/surefoot-go/surefoot/internal/state/books"
	"github.com/surefoot-go/surefoot/plugins/internal/watch"
	"github.com/surefoot-go/surefoot/systems"
)

// Plugins and steps run in order of name.
const firstName, lastName = " plugintest", "~plugintest"

// probe is the plugin through which a trial watches one app.
type probe struct {
	trial *trial
	app   *ecs.App
	// runner is the app's only one, since it has one worker.
	runner *mover.Runner
	// move is that runner's, once it has begun one.
	move  *systems.Move
	steps []*step
	heard map[hearing]int

	// running is the step that has yet to return.
	running                    *step
	replaying, forceCorrection bool
	// effects is how many the server had applied as this frame's input began.
	effects uint64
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
	p.app = app
	p.heard = map[hearing]int{}
	err := errors.Join(
		systems.OnMove(app, systems.Steer, firstName, p.beginMove),
		systems.OnMove(app, systems.Finish, lastName, p.endMove),
		systems.Effect(app, func(m *systems.Move, s shove) { m.Launch(s.Velocity) }),
		systems.OnCheck(app, firstName, func(*systems.Move, systems.Claim) (forced bool) {
			forced, p.forceCorrection = p.forceCorrection, false
			return forced
		}),
		systems.OnCorrection(app, firstName, func(*systems.Move) { p.replaying = true }),
		app.AddSystem(ecs.Input, firstName, func(time.Duration) error {
			p.replaying = false
			p.effects = p.appliedEffects()
			return nil
		}),
		app.AddSystem(ecs.Send, lastName, func(time.Duration) error {
			p.file(p.appliedEffects() > p.effects)
			return nil
		}),
	)
	systems.Tuning(app, struct{}{})
	ecs.Resource[watch.Hooks](app).Wrap = p.watchHook
	// The inner hook follows every plugin's own, and the framework's start.
	app.AtStart(func() error {
		app.AtStart(p.watch)
		return nil
	})
	return err
}

// watch has every step and event of the started app pass through the probe.
func (p *probe) watch() error {
	p.runner = ecs.Resource[mover.Store](p.app).Runner
	p.watchSteps()
	// A type can have several streams, and one listener hears them all.
	listening := map[reflect.Type]bool{}
	for _, event := range p.runner.Catalog.Events {
		if t := event.Layout.Type; !listening[t] {
			listening[t] = true
			event.Listen(func(who ecs.Entity, _ unsafe.Pointer, count int) { p.heard[hearing{who, t.String()}] += count })
		}
	}
	return nil
}

func (p *probe) appliedEffects() uint64 {
	if server := systems.ServerOf(p.app); server != nil {
		return server.Totals().Effects
	}
	return 0
}

// happened returns a character's counts of events, by type.
func (p *probe) happened(e ecs.Entity) map[string]uint16 {
	byType := map[string]uint16{}
	if counts := ecs.Get[books.Books](p.app, e); counts != nil {
		for i, layout := range p.runner.Catalog.Types.Events {
			byType[layout.Type.String()] += counts.Events[i]
		}
	}
	return byType
}

// watchSteps has the probe check the character after each step that is not the framework's.
func (p *probe) watchSteps() {
	watched := map[*mover.Step]*step{}
	for _, added := range *ecs.Resource[mover.Steps](p.app) {
		if s, isOurs := newStep(added); !isOurs && added.Plugin != firstName {
			watched[added] = s
			p.steps = append(p.steps, s)
		}
	}
	p.runner.Watch = func(added *mover.Step, run func()) {
		p.running = watched[added]
		run()
		if p.running != nil && p.move != nil {
			p.afterStep(p.move, p.running)
		}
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

// number returns the number of the move that is running, or zero where it is not known.
func (p *probe) number() int64 {
	if client := systems.ClientOf(p.app); client != nil {
		if saved := client.SavedMoves(); len(saved) > 0 && !p.replaying {
			return saved[len(saved)-1].Number
		}
	} else if p.trial.player != nil {
		stats, _ := p.trial.player.ServerStats()
		return int64(stats.Moves + stats.SkippedMoves + 1)
	}
	return 0
}
