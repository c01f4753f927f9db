package plugintest

import (
	"slices"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/systems"
)

// forEachKind returns a config for each kind of character that is to be played:
// the default one unless a systems.Kind is under test, and every systems.Kind.
// The caller's own actions go to the first alone, since they may need its plugins.
func (c *config) forEachKind() (configs []*config) {
	if _, isKind := c.plugins[0].(systems.Kind); !isKind {
		configs = append(configs, c.playing("", c.plugins, true))
	}
	for _, plugin := range c.plugins {
		if kind, ok := plugin.(systems.Kind); ok {
			configs = append(configs, c.playing(kind.Name, kind.Plugins, len(configs) == 0))
		}
	}
	return configs
}

func (c *config) playing(kind string, plugins []ecs.Plugin, withActions bool) *config {
	playing := *c
	playing.kind = kind
	if !withActions {
		playing.onServer = nil
		playing.onOwner = nil
	}
	playing.onServer = slices.Concat(playing.onServer, applying(plugins))
	return &playing
}

// joinKinds adds the probe to the app's plugins, and to every kind of character among them.
func (p *probe) joinKinds(plugins []ecs.Plugin) []ecs.Plugin {
	for i, plugin := range plugins {
		if kind, ok := plugin.(systems.Kind); ok {
			kind.Plugins = append(slices.Clone(kind.Plugins), p)
			plugins[i] = kind
		}
	}
	return append(plugins, p)
}
