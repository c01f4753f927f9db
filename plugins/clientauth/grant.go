package clientauth

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/internal/valid"
	"github.com/surefoot-go/surefoot/systems"
)

// Grant has the server trust a character's owner, on a source's terms. Call it
// from a system or an event handler, not from a step.
func Grant(app *ecs.App, e ecs.Entity, source Source) error { return GrantFor(app, e, source, 0) }

// GrantFor is Grant with a duration of its own. Zero means the source's duration.
func GrantFor(app *ecs.App, e ecs.Entity, source Source, duration time.Duration) error {
	_, err := ecs.Resource[authority](app).grant(e, source, duration)
	return err
}

// Delivery runs an effect at once, with a grant: pass it to systems.Apply.
func Delivery(source Source) systems.Delivery { return DeliveryFor(source, 0) }

// DeliveryFor is Delivery with a duration of its own. Zero means the source's duration.
func DeliveryFor(source Source, duration time.Duration) systems.Delivery {
	return systems.Immediate().After(func(app *ecs.App, e ecs.Entity) error {
		granted, err := ecs.Resource[authority](app).grant(e, source, duration)
		if granted {
			ecs.Get[Stack](app, e).deliveries++
		}
		return err
	})
}

// Status is how far the server trusts a character's owner now.
type Status struct {
	// Grants counts the live grants.
	Grants int
	// Accept and Reject are the distances in force, or zero with no live grant.
	Accept, Reject float64
	// Budget and AirBudget are the metres left.
	Budget, AirBudget float64
}

// StatusOf returns a character's status. It is for the server.
func StatusOf(app *ecs.App, e ecs.Entity) (Status, error) {
	s, err := ecs.Resource[authority](app).stackOf(e)
	if err != nil {
		return Status{}, fmt.Errorf("reading client authority: %w", err)
	}
	return s.status, nil
}

// grant reports false, with no error, if a switch refuses the grant.
func (a *authority) grant(e ecs.Entity, name Source, duration time.Duration) (granted bool, err error) {
	s, stackErr := a.stackOf(e)
	source, sourceErr := a.sourceOf(name)
	if err := cmp.Or(stackErr, sourceErr, valid.Range("the duration", duration, 0, longest)); err != nil {
		return false, fmt.Errorf("granting client authority: %w", err)
	}
	p := a.config.For(e)
	terms, has := p.Sources[name]
	if !has {
		return false, fmt.Errorf("granting client authority: kind %q lacks source %q", systems.KindOf(a.app, e), name)
	}
	if a.off || source.off || s.off {
		return false, nil
	}
	s.push(grant{a.now() + cmp.Or(duration, terms.Duration), source.number, *terms.Priority, terms.Accept, terms.Reject}, a.now(), p)
	return true, nil
}

// ready reports why the app cannot give authority.
func (a *authority) ready() error {
	switch {
	case a.app == nil:
		return errors.New("the app has no clientauth.Plugin")
	case systems.ServerOf(a.app) == nil:
		return errors.New("only the server can do that")
	}
	return nil
}

func (a *authority) sourceOf(name Source) (*sourceState, error) {
	if source := a.sources[name]; source != nil {
		return source, nil
	}
	return nil, fmt.Errorf("source %q is not one of %q", name, slices.Sorted(maps.Keys(a.sources)))
}

// stackOf returns a character's stack, up to date even ahead of ExpireSystem.
func (a *authority) stackOf(e ecs.Entity) (*Stack, error) {
	if err := a.ready(); err != nil {
		return nil, err
	}
	s := ecs.Get[Stack](a.app, e)
	if s == nil {
		return nil, fmt.Errorf("entity %d is not a character that has the plugin", e.ID())
	}
	s.update(a.now(), a.config.For(e))
	return s, nil
}
