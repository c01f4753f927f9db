package plugintest

import (
	"math/rand/v2"
	"reflect"
	"time"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/plugins/modifier"
	"github.com/surefoot-go/surefoot/systems"
)

// applying returns an action for each kind of modifier among the plugins. No
// input turns a kind on, so it would otherwise pass untried.
func applying(plugins []ecs.Plugin) (actions []Action) {
	for _, plugin := range plugins {
		switch plugin := plugin.(type) {
		case modifier.Kind:
			actions = append(actions, func(app *ecs.App, e ecs.Entity, random *rand.Rand) error { return applyKind(app, e, plugin, random) })
		case modifier.Kinds:
			if len(plugin) > 0 {
				actions = append(actions, func(app *ecs.App, e ecs.Entity, random *rand.Rand) error {
					return applyKind(app, e, pick(random, plugin...), random)
				})
			}
		}
	}
	return actions
}

func applyKind(app *ecs.App, e ecs.Entity, kind modifier.Kind, random *rand.Rand) error {
	options := modifier.Options{Duration: time.Duration(1+random.IntN(1000)) * ms, Level: 1 + random.IntN(len(kind.Levels))}
	if kind.Behave != nil {
		sources := []components.NetID{0}
		ecs.Each(app, func(other ecs.Entity, _ *components.Movement) { sources = append(sources, systems.IDOf(app, other)) })
		options.Source, options.Strength = pick(random, sources...), new(pick(random, 0.5, 1, 1, 2))
		options.Duration += min(kind.Period, time.Minute) // long enough to tick
	}
	_, err := kind.ApplyWith(app, e, options, pick(random, systems.Immediate(), systems.Acknowledged()))
	return err
}

// watchHook has a kind's own code take the blame, not the step that calls it.
func (p *probe) watchHook(plugin, name string, source reflect.Value) func(m *systems.Move, run func()) {
	s := stepOf(source)
	s.name, s.plugin = name, plugin
	p.steps = append(p.steps, s)
	return func(m *systems.Move, run func()) {
		caller := p.running
		if caller == nil { // an effect has called it, before the move that the probe compares
			run()
			return
		}
		p.running = s
		run()
		p.afterStep(m, s)
		p.running = caller
	}
}
