package modifier

import (
	"fmt"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/systems"
)

// Kinds is a plugin that lists many kinds, such as those of a designer's file.
type Kinds []Kind

// PluginName lets an app list the kinds of several files.
func (kinds Kinds) PluginName() string {
	if len(kinds) == 0 {
		return "modifier.Kinds()"
	}
	return fmt.Sprintf("modifier.Kinds(%s...)", kinds[0].Name)
}

// Build implements ecs.Plugin. It brings Plugin with it.
func (kinds Kinds) Build(app *ecs.App) error {
	app.Include(Plugin{})
	systems.Config(app, kinds, nil)
	systems.Tuning(app, struct{}{})
	return nil
}

// Plugins implements ecs.Group.
func (kinds Kinds) Plugins() (plugins []ecs.Plugin) {
	for _, k := range kinds {
		plugins = append(plugins, k)
	}
	return plugins
}

// Named returns the kind with a name, and whether there is one.
func (kinds Kinds) Named(name string) (Kind, bool) {
	for _, k := range kinds {
		if k.Name == name {
			return k, true
		}
	}
	return Kind{}, false
}

// All returns the kinds of an app that has started, in order of name. It includes the built-in kinds.
func All(app *ecs.App) (all Kinds) {
	for _, k := range ecs.Resource[registry](app).kinds {
		all = append(all, k.Kind)
	}
	return all
}
