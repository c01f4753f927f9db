package save

import (
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/internal/sim/world"
	"github.com/surefoot-go/surefoot/internal/state/books"
	"github.com/surefoot-go/surefoot/internal/state/kinds"
)

// belongsToMatch reports whether one of the framework's own fields counts or numbers
// something of this match, and so is not saved as it stands.
func belongsToMatch(owner reflect.Type, path string) bool {
	switch owner {
	case reflect.TypeFor[books.Books](), reflect.TypeFor[kinds.Tuning]():
		return true
	case reflect.TypeFor[components.Clock]():
		return path != "Random"
	case reflect.TypeFor[components.Movement]():
		return path == "Deck" || path == "Crusher" || path == "Teleports" || path == "Wraps"
	}
	return false
}

func (g *game) level() *collision.Level { return g.store.Runner.World.Level }

// nameMotorState moves a plugin's mode and the deck into the document, by name.
func (g *game) nameMotorState(c *Copy, d *document) {
	state, modes := State[components.Movement](c), g.store.Catalog.Modes
	if custom := int(state.Mode) - int(components.FirstCustomMode); custom >= 0 {
		state.Mode = components.Falling
		if custom < len(modes) {
			d.Mode = modes[custom]
		}
	}
	d.Deck = g.deckOf(c)
}

func (g *game) restoreMode(c *Copy, kind *kinds.Kind, name string) {
	index := slices.Index(g.store.Catalog.Modes, name)
	if mode := components.FirstCustomMode + components.Mode(index); index >= 0 && kind.HasMode(mode) {
		State[components.Movement](c).Mode = mode
	} else {
		c.Lacks(fmt.Sprintf("mode %q", name))
	}
}

// checkMotorState refuses what the motor could not have made, and cannot work with.
func checkMotorState(c *Copy) error {
	state := State[components.Movement](c)
	err := errors.Join(State[components.Settings](c).Validate(), state.Capsule.Validate())
	switch {
	case !(exact.Len(state.Position) <= world.Radius):
		return fmt.Errorf("its position %v is not within %g m of the origin", state.Position, world.Radius)
	case state.Mode >= components.FirstCustomMode:
		return fmt.Errorf("its mode is %d", state.Mode)
	}
	return err
}
