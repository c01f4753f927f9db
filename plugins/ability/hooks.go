package ability

import (
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/systems"
)

// Hooks are what an ability does. Each is optional. They run inside the move, before the motor, so they
// follow the rules of a step. A long move can fire a quick ability several times.
type Hooks struct {
	// Fire runs when the cast is complete, once the ability has paid.
	Fire func(m *systems.Move)
	// Start runs as a use begins, before any cast.
	Start func(m *systems.Move)
	// Pulse runs at each Period of the channel. The first pulse is number 1.
	Pulse func(m *systems.Move, number int)
	// End runs when a cast or channel is over, whether Finished or not, and at a respawn. It
	// does not run at a restore, which replaces the character's state. A change of kind ends the ability
	// if the new kind lacks it or has other Start or End hooks for it, or if End changes Settings.
	End func(m *systems.Move, reason Reason)
	// Can is a condition of the game's, such as a target in range. It is asked before the ability
	// starts, and again when a cast is complete. It must change nothing.
	Can func(m *systems.Move) bool

	// Pressed and Held read the ability's key from the game's own input. They do what Ability.Press
	// and Ability.Hold do.
	Pressed, Held func(m *systems.Move) bool
}

// behaviour is hooks that a plugin has given to the kinds that have it.
type behaviour struct {
	Hooks
	ability ID
}

// binding is the part of a behaviour that is asked in every move.
type binding struct {
	ability       ID
	pressed, held func(m *systems.Move) bool
}

// Define gives the ability and its hooks to the characters that have the calling plugin. Call it from
// Build. Several plugins may define one ability, as a talent that adds to a spell does.
func (a Ability) Define(app *ecs.App, hooks Hooks) {
	app.Include(a)
	systems.Provide(app, &behaviour{hooks, a.ID()})
	if hooks.Pressed != nil || hooks.Held != nil {
		systems.Provide(app, binding{a.ID(), hooks.Pressed, hooks.Held})
		ecs.Resource[registry](app).anyBinding = true
	}
}

// eachHooks visits the hooks that the move's character has for an ability.
func eachHooks(m *systems.Move, id ID, visit func(*Hooks)) {
	for _, b := range systems.Provided[*behaviour](m) {
		if b.ability == id {
			visit(&b.Hooks)
		}
	}
}

// gameAllows reports whether every Can hook lets an ability go ahead.
func gameAllows(m *systems.Move, id ID) bool {
	allowed := true
	eachHooks(m, id, func(h *Hooks) { allowed = allowed && (h.Can == nil || h.Can(m)) })
	return allowed
}
