package ecs

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"sort"
)

// Plugin adds something to an app. Its fields are its configuration.
//
// A plugin is named after its type, and an app takes one of each name. A type
// that serves many times tells its values apart with a PluginName() string method.
//
// Build is called once. For parameters that differ between characters, see systems.Config.
type Plugin interface {
	Build(app *App) error
}

// Group is a plugin that stands for others, whose parameters follow from its own. To list
// a group, in the app or in a systems.Kind, is to list its plugins there.
// Plugins is called for each value of the group, and must change nothing.
type Group interface {
	Plugin
	Plugins() []Plugin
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

// NameOf returns a plugin's name, or "" for nil.
func NameOf(plugin Plugin) string {
	if isNil(plugin) {
		return ""
	}
	return identify(plugin).name
}

func isNil(plugin Plugin) bool {
	value := reflect.ValueOf(plugin)
	return plugin == nil || value.Kind() == reflect.Pointer && value.IsNil()
}

// Built describes one of an app's plugins.
type Built struct {
	Plugin Plugin
	Name   string
	// Listed says that the game gave the plugin to New.
	Listed bool
	// Included and Required are the plugins that it gave to Include and Require.
	Included, Required []Plugin
}

// Plugins returns the plugins that have been built, in order.
func (a *App) Plugins() []Built { return slices.Clone(a.plugins.inOrder) }

// pluginSet is the state of an app while its plugins are built.
type pluginSet struct {
	listed []Plugin
	// built has the index in inOrder of each plugin.
	built    map[pluginID]int
	inOrder  []Built
	current  Plugin
	included []Plugin
	atStart  []startHook
	failures []error
}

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
	if built := a.plugins.building(); built != nil {
		built.Required = append(built.Required, plugin)
	}
}

// Include adds a plugin that the calling plugin depends on, unless the game has listed a plugin of the same name.
// The kinds of character that have the calling plugin get the included plugin too, with this value.
func (a *App) Include(plugin Plugin) {
	if built := a.plugins.building(); built != nil {
		built.Included = append(built.Included, plugin)
	}
	a.plugins.included = append(a.plugins.included, plugin)
}

func (s *pluginSet) building() *Built {
	if s.current == nil {
		return nil
	}
	return &s.inOrder[s.built[identify(s.current)]]
}

// includeGroup includes the plugins of any value of a group, built or not, since a kind may have that value.
func (s *pluginSet) includeGroup(plugin Plugin) {
	if group, ok := plugin.(Group); ok {
		s.included = append(s.included, group.Plugins()...)
	}
}

// AtStart runs a function once every plugin has been built. A function that another AtStart function
// adds runs after all the plugins' own, and its error names no plugin.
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

// maxRounds bounds chains of plugins that include further plugins.
const maxRounds = 100

func (a *App) buildAll(plugins []Plugin) error {
	set := &a.plugins
	set.listed, set.built = slices.Clone(plugins), map[pluginID]int{}
	for round := 0; len(plugins) > 0; round++ {
		if round == maxRounds {
			return fmt.Errorf("ecs: plugin %s is still being included after %d rounds: does a Group give itself?", NameOf(plugins[0]), maxRounds)
		}
		if err := a.buildRound(plugins, round == 0); err != nil {
			return err
		}
		plugins, set.included = set.included, nil
	}
	set.current = nil
	for _, built := range set.inOrder {
		for _, needed := range built.Required {
			if _, has := set.built[identify(needed)]; !has {
				set.current = built.Plugin
				_ = a.Fail(fmt.Errorf("needs plugin %s", identify(needed).name))
			}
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
	for _, plugin := range plugins {
		a.plugins.includeGroup(plugin)
	}
	sorted := slices.Clone(plugins)
	sort.SliceStable(sorted, func(i, j int) bool {
		x, y := identify(sorted[i]), identify(sorted[j])
		return cmp.Or(cmp.Compare(x.name, y.name), cmp.Compare(x.path, y.path)) < 0
	})
	for _, plugin := range sorted {
		id := identify(plugin)
		if _, built := a.plugins.built[id]; built {
			if listed {
				return fmt.Errorf("ecs: plugin %s is listed twice", id.name)
			}
			continue
		}
		a.plugins.built[id], a.plugins.current = len(a.plugins.inOrder), plugin
		a.plugins.inOrder = append(a.plugins.inOrder, Built{Plugin: plugin, Name: id.name, Listed: listed})
		_ = a.Fail(plugin.Build(a))
	}
	return nil
}
