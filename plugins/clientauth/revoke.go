package clientauth

import (
	"cmp"
	"fmt"

	"github.com/surefoot-go/surefoot/ecs"
)

// Revoke ends a character's grants from one source. What they have cost stays spent.
func Revoke(app *ecs.App, e ecs.Entity, source Source) error {
	a := ecs.Resource[authority](app)
	s, stackErr := a.stackOf(e)
	state, sourceErr := a.sourceOf(source)
	if err := cmp.Or(stackErr, sourceErr); err != nil {
		return fmt.Errorf("revoking client authority: %w", err)
	}
	s.revoke(state.number, a.now(), a.config.For(e))
	return nil
}

// SetEnabled switches all client authority off, or on again. Switching off ends the
// live grants. While it is off, Grant does nothing and a Delivery is systems.Immediate.
func SetEnabled(app *ecs.App, on bool) error {
	a := ecs.Resource[authority](app)
	if err := a.ready(); err != nil {
		return fmt.Errorf("switching client authority: %w", err)
	}
	a.off = !on
	if !on {
		a.revokeEverywhere(anySource)
	}
	return nil
}

// SetSourceEnabled is SetEnabled for one source, with a switch of its own.
func SetSourceEnabled(app *ecs.App, source Source, on bool) error {
	a := ecs.Resource[authority](app)
	state, err := a.sourceOf(source)
	if err := cmp.Or(a.ready(), err); err != nil {
		return fmt.Errorf("switching client authority: %w", err)
	}
	state.off = !on
	if !on {
		a.revokeEverywhere(state.number)
	}
	return nil
}

// SetCharacterEnabled is SetEnabled for one character, with a switch of its own.
func SetCharacterEnabled(app *ecs.App, e ecs.Entity, on bool) error {
	a := ecs.Resource[authority](app)
	s, err := a.stackOf(e)
	if err != nil {
		return fmt.Errorf("switching client authority: %w", err)
	}
	s.off = !on
	if !on {
		s.revoke(anySource, a.now(), a.config.For(e))
	}
	return nil
}

func (a *authority) revokeEverywhere(source int) {
	ecs.Each(a.app, func(e ecs.Entity, s *Stack) { s.revoke(source, a.now(), a.config.For(e)) })
}
