package plugintest

import (
	"math/rand/v2"
	"reflect"
	"time"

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
	lasts := time.Duration(1+random.IntN(1000)) * ms
	_, err := kind.Apply(app, e, 1+random.IntN(len(kind.Levels)), lasts, pick(random, systems.Immediate(), systems.Acknowledged()))
	return err
}

// watchKinds has a kind's own step take the blame, not the step that calls it.
func (p *probe) watchKinds(plugins []ecs.Plugin) []ecs.Plugin {
	for i, plugin := range plugins {
		kind, ok := plugin.(modifier.Kind)
		if !ok || kind.Step == nil {
			continue
		}
		run, s := kind.Step, stepOf(reflect.ValueOf(kind.Step))
		s.name, s.plugin = kind.Name, kind.PluginName()
		p.steps = append(p.steps, s)
		kind.Step = func(m *systems.Move, level int) {
			caller := p.running
			p.running = s
			run(m, level)
			p.afterStep(m, s)
			p.running = caller
		}
		plugins[i] = kind
	}
	return plugins
}
