// Package rebuild lets the framework ask an app about its plugins, and build one
// again with other figures, without making either part of the API.
package rebuild

// Plugins is a resource of every app, which fills it in. A plugin is an ecs.Plugin.
type Plugins struct {
	// Built has the value that each plugin was first built from, by name.
	Built map[string]any
	// Needs has the names that each plugin has included or required.
	Needs map[string][]string
	// Late is set once every plugin's Build has returned, and AtStart hooks run.
	Late bool
	// Again is set during Rebuild. The app then ignores new systems, handlers and hooks.
	Again bool

	// Name returns a plugin's name.
	Name func(plugin any) string
	// Rebuild calls before, builds the plugins, calls after, and orders the
	// schedules that were made meanwhile. The app does not keep those.
	Rebuild func(plugins []any, before, after func() error) error
}
