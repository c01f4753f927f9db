package modifier

import (
	"fmt"
	"slices"
	"strings"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/systems"
)

// Resisted is an instance that immunity, a hook or a full pool turned away. It reaches the
// owner, the server and proxies.
type Resisted struct {
	Kind   ID `net:"subject"`
	Source components.NetID
}

// Hook is given an instance that is about to start. It returns the instance, and false to
// refuse it. It may change Level, Duration, Speed, Strength and Payload, which are
// then brought within their limits. A Duration of zero refuses it too.
//
// It runs on the owner and the server under the rules of a step, so it keeps what it remembers in
// predicted state. It may add instances, and is then called for those too.
type Hook func(m *systems.Move, instance Instance) (Instance, bool)

// hook is provided to the characters that have its plugin. The registry keeps only
// the names, for their order.
type hook struct {
	name string
	run  Hook
}

// OnApply adds a hook that runs for every instance that the server applies or a step adds, unless
// immunity refuses the instance first. The hook does not run for holds. Hooks run in order of plugin
// and name, for the kinds of character that have the plugin, and a plugin's second hook with the same
// name is ignored. Call it from a plugin's Build.
func OnApply(app *ecs.App, name string, run Hook) error {
	app.Include(Plugin{})
	r := ecs.Resource[registry](app)
	_, plugin := app.Building()
	name = plugin + ": " + name
	at, known := slices.BinarySearchFunc(r.hooks, name, func(h hook, name string) int { return strings.Compare(h.name, name) })
	switch {
	case run == nil:
		return app.Fail(fmt.Errorf("modifier hook %q is nil", name))
	case plugin == "":
		return app.Fail(fmt.Errorf("modifier hook %q belongs to no plugin: call OnApply from a plugin's Build", name))
	}
	systems.Provide(app, hook{name, run})
	if !known {
		r.hooks = slices.Insert(r.hooks, at, hook{name: name})
	}
	return nil
}

// of returns the hook with the parameters that a character has, or nil if it lacks the plugin.
func (h hook) of(m *systems.Move) Hook {
	for _, own := range systems.Provided[hook](m) {
		if own.name == h.name {
			return own.run
		}
	}
	return nil
}

// consultHooks lets each hook change an instance, and reports whether all accept it.
func (r *registry) consultHooks(m *systems.Move, k *kind, s *slot) bool {
	for _, h := range r.hooks {
		run := h.of(m)
		if run == nil {
			continue
		}
		offered := r.describeSlot(m.ID, k, s)
		judged, accepted := run(m, offered)
		if !accepted || judged.Duration <= 0 {
			return false
		}
		// A share of UntilRemoved is still endless.
		if judged.Duration == UntilRemoved || judged.Duration > maxDuration && s.Left == endless {
			s.Left = endless
		} else {
			s.Left = ticksOf(min(judged.Duration, maxDuration))
		}
		s.Duration = s.Left
		if judged.Speed != offered.Speed {
			s.OwnSpeed = true
			s.Speed = millionthsOf(judged.Speed)
		}
		s.Level = uint8(min(max(judged.Level, 1), k.top()))
		s.Strength = millionthsOf(judged.Strength)
		s.Cargo = judged.Payload.cargo
	}
	return true
}
