package ability

import (
	"errors"
	"fmt"
	"slices"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/systems"
)

// maxKeys is how many abilities a character can press or hold in one frame.
const maxKeys = 4

// keys is the input.
type keys struct {
	Keys   [maxKeys]key
	Cancel bool `net:"press"`
}

type key struct {
	// Ability is a definition's number, or zero.
	Ability uint16
	Pressed bool `net:"press"`
	Held    bool
}

var errNoInput = errors.New("the entity is not a character with abilities that this app can control")

// Press is input: it asks for one use of the ability in the character's next move. A character
// can press or hold 4 abilities in one frame.
func (a Ability) Press(app *ecs.App, e ecs.Entity) error {
	k, err := a.key(app, e, true)
	if k != nil {
		k.Pressed = true
	}
	return err
}

// Hold is input: it says whether the ability's key is down, until it is called again. A key that
// goes down is a press too. While it stays down, the ability starts again as soon as it can.
// Call it in each frame, since a respawn clears all input.
func (a Ability) Hold(app *ecs.App, e ecs.Entity, down bool) error {
	k, err := a.key(app, e, down)
	if k != nil {
		k.Pressed, k.Held = k.Pressed || down && !k.Held, down
	}
	return err
}

// Cancel is input: it ends the character's cast or channel, and drops a press that is waiting.
func Cancel(app *ecs.App, e ecs.Entity) error {
	input := ecs.Get[keys](app, e)
	if input == nil {
		return fmt.Errorf("cancelling an ability: %w", errNoInput)
	}
	input.Cancel = true
	return nil
}

// key returns the ability's place in a character's input. It returns nil if the ability has no place
// and needs none.
func (a Ability) key(app *ecs.App, e ecs.Entity, needed bool) (*key, error) {
	known, input := ecs.Resource[registry](app).abilities[a.ID()], ecs.Get[keys](app, e)
	switch {
	case input == nil:
		return nil, fmt.Errorf("using ability %q: %w", a.Name, errNoInput)
	case !slices.Contains(systems.ProvidedTo[*definition](app, e), known):
		return nil, fmt.Errorf("using ability %q: no plugin of the character defines it", a.Name)
	}
	i := slices.IndexFunc(input.Keys[:], func(k key) bool { return k.Ability == known.number })
	if i < 0 && !needed {
		return nil, nil
	}
	if i < 0 {
		i = slices.IndexFunc(input.Keys[:], func(k key) bool { return !k.Pressed && !k.Held })
	}
	if i < 0 {
		return nil, fmt.Errorf("using ability %q: the character presses or holds %d abilities already, which is the limit", a.Name, maxKeys)
	}
	input.Keys[i].Ability = known.number
	return &input.Keys[i], nil
}

// eachKey visits the abilities that are pressed in a move, or the abilities that are held.
func (r *registry) eachKey(m *systems.Move, held bool, visit func(*definition)) {
	if m.AbilitiesBlocked() {
		return
	}
	for _, k := range &r.keys.Of(m).Keys {
		if (held && k.Held || !held && k.Pressed) && k.Ability > 0 && int(k.Ability) <= len(r.numbered) {
			visit(r.numbered[k.Ability-1])
		}
	}
	if !r.anyBinding {
		return
	}
	for _, b := range systems.Provided[binding](m) {
		if held && b.held != nil && b.held(m) || !held && b.pressed != nil && b.pressed(m) {
			visit(r.abilities[b.ability])
		}
	}
}

func (r *registry) isHeld(m *systems.Move, d *definition) (found bool) {
	r.eachKey(m, true, func(held *definition) { found = found || held == d })
	return found
}
