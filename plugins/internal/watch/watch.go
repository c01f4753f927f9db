// Package watch lets plugintest see a game's code that another plugin's step calls.
package watch

import (
	"reflect"

	"github.com/surefoot-go/surefoot/systems"
)

// Hooks is a resource. Its zero value watches nothing.
type Hooks struct {
	// Wrap is told of each hook as the app starts. Its result is called in place of the hook, and must call run.
	Wrap func(plugin, name string, source reflect.Value) func(m *systems.Move, run func())
}
