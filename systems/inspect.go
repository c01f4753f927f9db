package systems

import (
	"reflect"
	"slices"
	"unsafe"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/internal/inspect"
	"github.com/surefoot-go/surefoot/internal/wire"
)

// window returns plugintest's view of the app, or nil if it is not watching.
func (c *core) window() *inspect.Window[Move] {
	if w := ecs.Resource[inspect.Window[Move]](c.app); w.Wrap != nil {
		return w
	}
	return nil
}

func (c *core) watched(name string, step Step) Step {
	if w := c.window(); w != nil && step != nil {
		return w.Wrap(name, step)
	}
	return step
}

func watchEvent[T any](c *core) {
	if w := c.window(); w != nil {
		w.Listeners[reflect.TypeFor[T]()] = func(hear func(ecs.Entity, int)) {
			ecs.On(c.app, func(who ecs.Entity, _ T) { hear(who, 1) })
			ecs.On(c.app, func(who ecs.Entity, _ Retracted[T]) { hear(who, -1) })
		}
	}
}

func (c *core) fillWindow() {
	w := c.window()
	if w == nil {
		return
	}
	w.Types, w.Save, w.Emitted = &c.types, (*Move).save, func(m *Move) []wire.Payload { return m.emitted }
	w.Reported = c.reported
	for _, state := range c.states {
		w.Predicted = append(w.Predicted, state.component)
	}
	lanes, scratch := slices.Clone(c.moves.zero), new(codecScratch)
	for _, input := range c.inputs {
		w.Inputs = append(w.Inputs, inspect.Input[Move]{
			Layout: input.layout, Component: input.component,
			Of: func(m *Move) unsafe.Pointer { return m.inputs[input.index] },
			Sendable: func(value unsafe.Pointer) bool {
				input.encode(lanes, value, scratch)
				return input.decode(input.layout.New(), lanes, scratch) == nil
			},
		})
	}
}
