package ecs

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"
)

// Plugin adds something to an app. Its fields are its configuration.
//
// A plugin is named after its type, and an app takes one of each name. A type
// that serves many times tells its values apart with a PluginName() string method.
//
// Build is called again, with another value, for a kind of character that has
// other figures and for a character that is tuned: see systems.Kind.
type Plugin interface {
	Build(app *App) error
}

// Func makes a plugin of a function.
func Func(name string, build func(app *App) error) Plugin { return funcPlugin{name, build} }

type funcPlugin struct {
	name  string
	build func(*App) error
}

func (p funcPlugin) PluginName() string { return p.name }

func (p funcPlugin) Build(app *App) error {
	if p.build == nil {
		return errors.New("its function is nil")
	}
	return p.build(app)
}

// pluginID sorts by the short name, which is the one that errors show.
type pluginID struct{ name, path string }

func identify(plugin Plugin) pluginID {
	if named, ok := plugin.(interface{ PluginName() string }); ok {
		return pluginID{name: named.PluginName()}
	}
	t := reflect.TypeOf(plugin)
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	return pluginID{t.String(), t.PkgPath()}
}

// pluginSet is the state of an app while its plugins are built.
type pluginSet struct {
	listed   []Plugin
	built    map[pluginID]bool
	current  Plugin
	included []Plugin
	required []dependency
	atStart  []startHook
	failures []error
}

type dependency struct{ of, on Plugin }

type startHook struct {
	plugin Plugin
	run    func() error
}

// Building returns the plugin that is being built and its name, or nil.
func (a *App) Building() (Plugin, string) {
	if a.plugins.current == nil {
		return nil, ""
	}
	return a.plugins.current, identify(a.plugins.current).name
}

// Listed returns the plugin of type T that the game gave to New, built yet or not.
func Listed[T Plugin](app *App) (found T, ok bool) {
	for i := 0; i < len(app.plugins.listed) && !ok; i++ {
		found, ok = app.plugins.listed[i].(T)
	}
	return found, ok
}

// Require makes the app fail to start unless it has a plugin of this name.
func (a *App) Require(plugin Plugin) {
	a.noteNeed(plugin)
	a.plugins.required = append(a.plugins.required, dependency{a.plugins.current, plugin})
}

// Include adds a plugin unless the game has listed one of its name.
func (a *App) Include(plugin Plugin) {
	a.noteNeed(plugin)
	a.plugins.included = append(a.plugins.included, plugin)
}

// AtStart runs a function once every plugin has been built. One that is added
// by another runs after them all, and its error names no plugin.
func (a *App) AtStart(run func() error) {
	a.plugins.atStart = append(a.plugins.atStart, startHook{a.plugins.current, run})
}

// Fail makes the app fail to start with err, under the name of the plugin that
// is being built, and returns err. It lets a registration return a handle
// alone. A nil error is no failure.
func (a *App) Fail(err error) error {
	if err != nil && !a.started && !slices.ContainsFunc(a.plugins.failures, func(e error) bool { return errors.Is(e, err) }) {
		if _, name := a.Building(); name != "" {
			a.plugins.failures = append(a.plugins.failures, fmt.Errorf("plugin %s: %w", name, err))
		} else {
			a.plugins.failures = append(a.plugins.failures, err)
		}
	}
	return err
}

func (a *App) buildAll(plugins []Plugin) error {
	set := &a.plugins
	set.listed, set.built = slices.Clone(plugins), map[pluginID]bool{}
	for listed := true; len(plugins) > 0; listed = false {
		if err := a.buildRound(plugins, listed); err != nil {
			return err
		}
		plugins, set.included = set.included, nil
	}
	set.current = nil
	a.shared.Late = true
	for _, need := range set.required {
		if !set.built[identify(need.on)] {
			set.current = need.of
			_ = a.Fail(fmt.Errorf("needs plugin %s", identify(need.on).name))
		}
	}
	for i, own := 0, len(set.atStart); i < len(set.atStart) && len(set.failures) == 0; i++ {
		if set.current = nil; i < own {
			set.current = set.atStart[i].plugin
		}
		_ = a.Fail(set.atStart[i].run())
	}
	set.current = nil
	return errors.Join(set.failures...)
}

func (a *App) buildRound(plugins []Plugin, listed bool) error {
	for i, plugin := range plugins {
		if isNil(plugin) {
			return fmt.Errorf("ecs: plugin %d of %d is nil", i+1, len(plugins))
		}
	}
	sorted := slices.SortedStableFunc(slices.Values(plugins), func(p, q Plugin) int {
		x, y := identify(p), identify(q)
		return cmp.Or(cmp.Compare(x.name, y.name), cmp.Compare(x.path, y.path))
	})
	for _, plugin := range sorted {
		id := identify(plugin)
		if a.plugins.built[id] {
			if listed {
				return fmt.Errorf("ecs: plugin %s is listed twice", id.name)
			}
			continue
		}
		a.plugins.built[id], a.plugins.current = true, plugin
		a.shared.Built[id.name] = plugin
		_ = a.Fail(plugin.Build(a))
	}
	return nil
}
