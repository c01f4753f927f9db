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
	"github.com/surefoot-go/surefoot/internal/state/kinds"
)

// belongsToMatch reports whether one of the framework's own fields counts or numbers
// something of this match, and so is not saved as it stands.
func belongsToMatch(owner reflect.Type, path string) bool {
	switch owner {
	case reflect.TypeFor[components.EventCounts](), reflect.TypeFor[kinds.Tuning]():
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
	if body := int(state.Deck) - 1; body >= 0 && body < len(g.level().Bodies) {
		pose := g.level().Pose(body, c.Time)
		d.Deck = &deck{g.level().Bodies[body].Name, pose.Position, pose.Yaw}
	}
}

func (g *game) restoreMode(c *Copy, kind *kinds.Kind, name string) {
	index := slices.Index(g.store.Catalog.Modes, name)
	if mode := components.FirstCustomMode + components.Mode(index); index >= 0 && kind.HasMode(mode) {
		State[components.Movement](c).Mode = mode
	} else {
		c.Lacks(fmt.Sprintf("mode %q", name))
	}
}

// restoreDeck carries a rider from where its deck was to where it is.
func (g *game) restoreDeck(c *Copy, saved *deck) {
	body, found := g.level().BodyIndex(saved.Name)
	if !found {
		c.Lacks(fmt.Sprintf("body %q, on which the character stood", saved.Name))
		return
	}
	state := State[components.Movement](c)
	state.Deck = uint16(body + 1)
	then, now := collision.Pose{Position: saved.Position, Yaw: saved.Yaw}, g.level().Pose(body, c.Time)
	if now.Position == then.Position && now.Yaw == then.Yaw {
		return // the way there and back would round
	}
	turn := now.Yaw - then.Yaw
	state.Position = now.ToWorld(then.ToLocal(state.Position))
	state.Velocity = exact.RotateY(state.Velocity, turn)
	state.Floor = exact.RotateY(state.Floor, turn)
	state.Yaw = exact.WrapAngle(state.Yaw + turn)
	state.ViewYaw = exact.WrapAngle(state.ViewYaw + turn)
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
