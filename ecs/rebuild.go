package ecs

import (
	"errors"
	"reflect"

	"github.com/surefoot-go/surefoot/internal/rebuild"
)

// shareWithFramework fills in what kinds of character need of the app.
func (a *App) shareWithFramework() {
	a.shared = Resource[rebuild.Plugins](a)
	*a.shared = rebuild.Plugins{
		Built:   map[string]any{},
		Needs:   map[string][]string{},
		Name:    func(plugin any) string { return identify(plugin.(Plugin)).name },
		Rebuild: a.buildAgain,
	}
}

// noteNeed records that the plugin which is being built needs another.
func (a *App) noteNeed(plugin Plugin) {
	if _, name := a.Building(); !isNil(plugin) && !a.shared.Again {
		a.shared.Needs[name] = append(a.shared.Needs[name], identify(plugin).name)
	}
}

func (a *App) buildAgain(plugins []any, before, after func() error) error {
	set, schedules, started := a.plugins, a.schedules, a.started
	defer func() {
		a.plugins = set
		a.schedules = schedules
		a.started = started
		a.shared.Again = false
	}()
	a.plugins = pluginSet{listed: set.listed}
	a.schedules = nil
	a.started = false
	a.shared.Again = true

	_ = a.Fail(before())
	for _, plugin := range plugins {
		a.plugins.current = plugin.(Plugin)
		_ = a.Fail(a.plugins.current.Build(a))
	}
	a.plugins.current = nil
	_ = a.Fail(after())
	for _, schedule := range a.schedules {
		_ = a.Fail(schedule.sort())
	}
	return errors.Join(a.plugins.failures...)
}

func isNil(plugin Plugin) bool {
	value := reflect.ValueOf(plugin)
	return plugin == nil || value.Kind() == reflect.Pointer && value.IsNil()
}
