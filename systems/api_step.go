package systems

import (
	"fmt"
	"reflect"
	"runtime"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/internal/sim/mover"
)

// Phase is a stage of a move.
type Phase string

// The phases of a move, in order.
const (
	// Prepare is for what limits abilities: timers, roots, stuns.
	Prepare Phase = "prepare"
	// Abilities turn input into state and proposals.
	Abilities Phase = "abilities"
	// Adjust is for what depends on the abilities' outcome.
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

// OnMove adds a step.
func OnMove(app *ecs.App, phase Phase, name string, step Step, order ...ecs.Order) error {
	c := declaring(app, "OnMove")
	if step == nil {
		return app.Fail(fmt.Errorf("step %q is nil", name))
	}
	return c.AddStep(app, mover.Phase(phase), &mover.Step[Move]{Name: name, Run: step, Source: step, File: callersFile()}, order...)
}

// callersFile returns the file that called the function which calls it.
func callersFile() string {
	_, file, _, _ := runtime.Caller(2)
	return file
}

// Tuning says what the handshake compares for the plugin that is being built.
// Without it, a plugin that has a step is compared by its exported fields, less
// functions, interfaces and those tagged `net:"-"`. Pass a config with its
// defaults filled in, so that saying a default equals leaving it out.
func Tuning[T any](app *ecs.App, config T) {
	_, name := app.Building()
	declaring(app, "Tuning").Catalog.Tunings[name] = reflect.ValueOf(&config)
}

// ModeHandle is a movement mode that a plugin has added.
type ModeHandle struct{ id *components.Mode }

// Mode adds a movement mode. While State.Mode is the handle's ID, step moves
// the character in place of the motor, usually with Move.Slide. Setting
// State.Mode to components.Falling hands it back.
func Mode(app *ecs.App, name string, step Step) ModeHandle {
	c := declaring(app, "Mode")
	number := c.AddMode(app, name)
	if step == nil {
		_ = app.Fail(fmt.Errorf("mode %q has no step", name))
	}
	// Modes are numbered by name, once all are known.
	id := new(components.Mode)
	coreOf(app).whenStarted(func() { *id = number() })
	run := func(m *Move) {
		if m.State.Mode == *id {
			m.runner.RunMode(func() { step(m) })
		}
	}
	_ = c.AddStep(app, mover.Phase(Motion), &mover.Step[Move]{Name: "mode." + name, Run: run, Source: step, File: callersFile()}, ecs.Before(MotorStep))
	return ModeHandle{id}
}

// ID returns the mode's value for components.Movement, once the app has started.
func (h ModeHandle) ID() components.Mode {
	if *made(h.id) < components.FirstCustomMode {
		panic(notStarted)
	}
	return *h.id
}
