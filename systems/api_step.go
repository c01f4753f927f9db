package systems

import (
	"fmt"
	"reflect"
	"runtime"
	"slices"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/internal/sim/mover"
	"github.com/surefoot-go/surefoot/internal/state/catalog"
)

// Phase is a stage of a move.
type Phase string

// The phases of a move, in order.
const (
	// Steer is where a step may rewrite the move's input, as a fear does. Every later
	// phase takes the result for what the player asked, so a stun still overrules it.
	Steer Phase = "steer"
	// Prepare is for what limits abilities: timers, roots, stuns.
	Prepare Phase = "prepare"
	// Abilities turn input into state and proposals.
	Abilities Phase = "abilities"
	// Adjust is for what depends on the abilities' results, such as costs.
	Adjust Phase = "adjust"
	// Motion holds MotorStep, which moves the character.
	Motion Phase = "motion"
	// Finish follows the motor. Its FacingStep turns the body.
	Finish Phase = "finish"
)

// Step is a part of every move. It runs on the owner, perhaps several times,
// and once on the server, and must give the same result each time. It touches
// nothing but its Move: with Server.Workers, it runs on several goroutines.
type Step func(m *Move)

// OnMove adds a step to a phase of every move. Call it from a plugin's Build. The step runs for the
// kinds of character that have the plugin.
func OnMove(app *ecs.App, phase Phase, name string, step Step, order ...ecs.Order) error {
	c := declaring(app, "OnMove")
	if step == nil {
		return app.Fail(fmt.Errorf("step %q is nil", name))
	}
	run := step
	if phase == Steer {
		run = func(m *Move) {
			asked := *m.Input
			step(m)
			if !m.runner.AcceptRewrite(&asked) {
				m.Fail(fmt.Errorf("step %q wrote input that is not finite", name))
			}
		}
	}
	return c.addStep(phase, name, run, step, callersFile(), order...)
}

// addStep adds run, which is source or calls it, for the plugin that is being built.
func (c *core) addStep(phase Phase, name string, run, source Step, file string, order ...ecs.Order) error {
	plugin, pluginName := c.app.Building()
	if _, known := c.catalog.Compared[pluginName]; !known {
		c.catalog.Compared[pluginName] = catalog.Comparison{Value: reflect.ValueOf(plugin)}
	}
	c.catalog.Steps = append(c.catalog.Steps, name)
	about := &mover.Step{Name: name, Source: reflect.ValueOf(source), Plugin: pluginName, File: file}
	all := ecs.Resource[mover.Steps](c.app)
	*all = append(*all, about)
	return c.code.steps.Add(phase, name, ownedBy(c.app, step{run, about}), order...)
}

// callersFile returns the file that called the function which calls it.
func callersFile() string {
	_, file, _, _ := runtime.Caller(2)
	return file
}

// Tuning replaces the parameters that the handshake compares for the calling plugin. Call it from
// Build. To change parameters during play, see Tune. By default, a plugin that has a step or a Config
// is compared by its exported fields, less functions, interfaces and fields tagged `net:"-"`.
func Tuning[T any](app *ecs.App, compared T) {
	_, name := app.Building()
	declaring(app, "Tuning").catalog.Compared[name] = catalog.Comparison{Value: reflect.ValueOf(&compared), Chosen: true}
}

// ModeHandle is a movement mode that a plugin has added.
type ModeHandle struct{ id *components.Mode }

// Mode adds a movement mode. While State.Mode is the handle's ID, step moves
// the character in place of the motor, usually with Move.Slide. Setting
// State.Mode to components.Falling returns the character to the motor.
func Mode(app *ecs.App, name string, step Step) ModeHandle {
	c := declaring(app, "Mode")
	_ = app.Fail(c.kinds.AddMode(name))
	if step == nil {
		_ = app.Fail(fmt.Errorf("mode %q has no step", name))
	}
	// Modes are numbered by name, once all are known.
	id := new(components.Mode)
	c.whenStarted(func() { *id = components.FirstCustomMode + components.Mode(slices.Index(c.catalog.Modes, name)) })
	run := func(m *Move) {
		if m.State.Mode == *id {
			m.runner.RunMode(func() { step(m) })
		}
	}
	_ = c.addStep(Motion, "mode."+name, run, step, callersFile(), ecs.Before(MotorStep))
	return ModeHandle{id}
}

// ID returns the mode's value for components.Movement, once the app has started.
func (h ModeHandle) ID() components.Mode {
	if *made(h.id) < components.FirstCustomMode {
		panic(notStarted)
	}
	return *h.id
}
