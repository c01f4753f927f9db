package clientauth

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/systems"
)

// Grant has the server trust a character's owner, on a source's terms. Call it
// from a system or an event handler, not from a step.
func Grant(app *ecs.App, e ecs.Entity, source Source) error { return GrantFor(app, e, source, 0) }

// GrantFor is Grant with a duration of its own. Zero is the source's.
func GrantFor(app *ecs.App, e ecs.Entity, source Source, duration time.Duration) error {
	if err := ecs.Resource[authority](app).grant(e, source, duration); err != nil {
		return fmt.Errorf("granting client authority: %w", err)
	}
	return nil
}

// Delivery runs an effect at once, with a grant: pass it to systems.Apply.
func Delivery(source Source) systems.Delivery { return DeliveryFor(source, 0) }

// DeliveryFor is Delivery with a duration of its own. Zero is the source's.
func DeliveryFor(source Source, duration time.Duration) systems.Delivery {
	return systems.Immediate().After(func(app *ecs.App, e ecs.Entity) error {
		err := GrantFor(app, e, source, duration)
		if err == nil {
			ecs.Get[Stack](app, e).deliveries++
		}
		return err
	})
}

// Status is how far the server trusts a character's owner now.
type Status struct {
	// Grants counts the live ones.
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

func (a *authority) grant(e ecs.Entity, source Source, duration time.Duration) error {
	s, err := a.stackOf(e)
	if err != nil {
		return err
	}
	terms, known := a.Sources[source]
	if !known {
		return fmt.Errorf("source %q is not one of %q", source, slices.Sorted(maps.Keys(a.Sources)))
	}
	if err := within("the duration", duration, 0, longest); err != nil {
		return err
	}
	if duration == 0 {
		duration = terms.Duration
	}
	s.push(grant{a.now() + duration, terms.Accept, terms.Reject, *terms.Priority}, a.now(), &a.Plugin)
	return nil
}

// stackOf returns a character's stack, up to date even ahead of ExpireSystem.
func (a *authority) stackOf(e ecs.Entity) (*Stack, error) {
	if a.app == nil {
		return nil, errors.New("the app has no clientauth.Plugin")
	}
	s := ecs.Get[Stack](a.app, e)
	switch {
	case systems.ServerOf(a.app) == nil:
		return nil, errors.New("only the server can do that")
	case s == nil:
		return nil, fmt.Errorf("entity %d is not a character", e.ID())
	}
	s.update(a.now(), &a.Plugin)
	return s, nil
}
