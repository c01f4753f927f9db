package modifier

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"unsafe"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/plugins/internal/watch"
	"github.com/surefoot-go/surefoot/systems"
)

// Behaviour is a kind's own code, which [Kind.Behave] returns. Any of its functions may be nil.
//
// Each function follows the rules of a step: it runs on the owner, perhaps several times, and on the
// server, and reaches the game only through events. It may add and remove instances of any kind.
// The server also runs it in the moves that it makes for an owner who has fallen silent.
type Behaviour struct {
	// Start and End run once for each instance: End when the instance runs out, is removed, is
	// displaced or is lost in a respawn or a change of kind. Either may run between two moves, where a proposal
	// to the motor is lost. A restore calls neither, since the save holds what Start did. If End changes
	// Settings, a change of kind ends the instance and starts it again on the new Settings, with its time left.
	Start, End func(m *systems.Move, on Active)
	// Tick runs for each instance after every Kind.Period of its life, so the number of ticks does
	// not depend on the frame rate. A tick that is due as the instance runs out comes before End.
	Tick func(m *systems.Move, on Active)

	// Steer may rewrite the move's input, before any restriction or ability reads it. Steer, Adjust and
	// Finish run in the phases of those names, once in each move that the kind is on for. They are given
	// the strongest instance, and among equals the newest.
	Steer func(m *systems.Move, on Active)
	// Adjust may change what the motor is asked to do. It follows the abilities and the levels' scales.
	Adjust func(m *systems.Move, on Active)
	// Finish sees where the motor went. An instance that ran out during the move has ended by then.
	Finish func(m *systems.Move, on Active)
}

// moment is one of a Behaviour's functions.
type moment uint8

const (
	onStart moment = iota
	onEnd
	onTick
	onSteer
	onAdjust
	onFinish
	moments
)

var momentNames = [moments]string{"Start", "End", "Tick", "Steer", "Adjust", "Finish"}

// behaviour is a Behaviour in one app. It is provided to the characters that have its kind's
// plugin, since only they have the state that Behave declared.
type behaviour [moments]func(m *systems.Move, on Active)

func (k *kind) has(at moment) bool { return k.behaviour != nil && k.behaviour[at] != nil }

// buildBehaviour is part of the kind's Build.
func (k *kind) buildBehaviour(app *ecs.App) {
	if k.Behave != nil {
		b := k.Behave(app)
		k.behaviour = &behaviour{onStart: b.Start, onEnd: b.End, onTick: b.Tick, onSteer: b.Steer, onAdjust: b.Adjust, onFinish: b.Finish}
		systems.Provide(app, k.behaviour)
	}
}

// startBehaviours validates the kinds' behaviours, and adds the steps that they need.
func (r *registry) startBehaviours() (err error) {
	for _, k := range r.kinds {
		err = errors.Join(err, k.validateBehave(), k.validatePeriod())
		if k.behaviour != nil {
			r.behaves = true
			k.watchBehaviour(ecs.Resource[watch.Hooks](r.app))
		}
	}
	return errors.Join(err, r.addStep(systems.Steer, SteerStep, onSteer), r.addStep(systems.Finish, FinishStep, onFinish))
}

func (r *registry) addStep(phase systems.Phase, name string, at moment) error {
	if !slices.ContainsFunc(r.kinds, func(k *kind) bool { return k.has(at) }) {
		return nil
	}
	return systems.OnMove(r.app, phase, name, func(m *systems.Move) {
		if r.state.Of(m).active {
			p := r.open(m)
			p.catchUp()
			p.callKinds(at)
		}
	})
}

// validateBehave refuses a version of the kind whose Behave would never be called.
func (k *kind) validateBehave() error {
	// Unlike reflect's Pointer, this tells apart two closures of one function.
	closure := func(of *Kind) unsafe.Pointer { return *(*unsafe.Pointer)(unsafe.Pointer(&of.Behave)) }
	differs := func(version *Kind) bool { return version.Behave != nil && closure(version) != closure(&k.Kind) }
	if slices.ContainsFunc(k.versions, differs) || k.fallback != nil && differs(&k.fallback.Kind) {
		return fmt.Errorf("modifier %q has versions with different values of Behave, but is built only once: give each version the same Behave", k.Name)
	}
	return nil
}

func (k *kind) validatePeriod() error {
	if k.has(onTick) && k.Period == 0 {
		return fmt.Errorf("modifier %q has a Tick and no Period", k.Name)
	}
	return nil
}

func (k *kind) watchBehaviour(watcher *watch.Hooks) {
	for at, run := range k.behaviour {
		if run != nil && watcher.Wrap != nil {
			watched := watcher.Wrap(k.PluginName(), k.Name+"."+momentNames[at], reflect.ValueOf(run))
			k.behaviour[at] = func(m *systems.Move, on Active) { watched(m, func() { run(m, on) }) }
		}
	}
}
