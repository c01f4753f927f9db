package modifier

import (
	"errors"
	"fmt"
	"time"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/systems"
)

// takeSlot is the effect that starts an instance.
func (r *registry) takeSlot(m *systems.Move, instance slot) {
	r.state.Of(m).delivered++
	if int(instance.Kind) < len(r.kinds) && instance.Level > 0 {
		instance.Left = max(instance.Left, 1)
		instance.Issued = true
		r.add(m, r.kinds[instance.Kind].of(m), instance)
	}
}

// Apply has the server give a character an instance at a level, for a duration or UntilRemoved. It
// is the short form of [Kind.ApplyWith].
func (k Kind) Apply(app *ecs.App, e ecs.Entity, level int, duration time.Duration, delivery systems.Delivery) (Handle, error) {
	if _, found := k.find(app); found != nil && level == 0 {
		return Handle{}, found.forEntity(e).errNoLevel(level)
	}
	return k.ApplyWith(app, e, Options{Level: level, Duration: duration}, delivery)
}

// ApplyWith has the server give a character an instance. The instance's time starts when it is
// delivered. Immunity, hooks and room in the pool are checked then too, so it may still be Resisted.
func (k Kind) ApplyWith(app *ecs.App, e ecs.Entity, options Options, delivery systems.Delivery) (Handle, error) {
	r, found, err := k.in(app)
	if err != nil {
		return Handle{}, err
	}
	instance, err := r.newSlot(found.forEntity(e), &options)
	if err != nil {
		return Handle{}, err
	}
	if options.Duration < time.Microsecond {
		return Handle{}, fmt.Errorf("modifier %q cannot last %v: multiply it by a unit, such as time.Second", k.Name, options.Duration)
	}
	handle, err := r.issue(e, found, instance, delivery)
	return handle, found.blame(err)
}

func (r *registry) issue(e ecs.Entity, k *kind, instance slot, delivery systems.Delivery) (Handle, error) {
	switch counts := ecs.Get[issued](r.app, e); {
	case r.lacksModifiers(e):
		return Handle{}, errNoModifiers
	case counts == nil || !r.onServer:
		// systems.Apply says what is wrong.
	case !k.forEntity(e).suits(systems.ProvidedTo[brought](r.app, e)):
		missing := "the modifier.Kind"
		if k.user != "" {
			missing = k.user + ", or the modifier.Kind itself,"
		}
		return Handle{}, fmt.Errorf("kind %q lacks the plugin that gives it its effect: list %s among that kind's Plugins", systems.KindOf(r.app, e), missing)
	default:
		instance.ID = r.issueIdentity(e, counts, &instance)
	}
	if err := systems.Apply(r.app, e, instance, delivery); err != nil {
		return Handle{}, err
	}
	ecs.Get[issued](r.app, e).count++
	return newHandle(systems.IDOf(r.app, e), k, instance.ID), nil
}

// dropUnsuited ends the instances whose plugin a character has lost with its kind.
func (r *registry) dropUnsuited(e ecs.Entity, _ systems.KindChanged) {
	if !r.onServer {
		return
	}
	for _, instance := range r.list(nil, e, nil) {
		if k := r.byID[instance.Kind]; !k.forEntity(e).suits(systems.ProvidedTo[brought](r.app, e)) {
			_ = r.end(e, selection{Kind: k.index, Scope: every}, systems.Immediate()) // it has instances, so it is a character with modifiers
		}
	}
}

var errNoModifiers = errors.New("the entity is not a character with modifier.Plugin")

// lacksModifiers reports whether the entity is one of the server's characters, of a kind without modifiers.
func (r *registry) lacksModifiers(e ecs.Entity) bool {
	return r.onServer && ecs.Get[issued](r.app, e) == nil && ecs.Get[components.Movement](r.app, e) != nil
}

// Remove has the server end one instance. It is no error if the instance has already ended. If the
// character was despawned and has been made again from a save, Remove ends the instance there.
func Remove(app *ecs.App, instance Handle, delivery systems.Delivery) (err error) {
	r := ecs.Resource[registry](app)
	k := r.byID[instance.kind]
	if k == nil {
		return nil
	}
	which := selection{Kind: k.index, ID: instance.identity(), Scope: justOne}
	if e, alive := systems.Find(app, instance.character); alive {
		if r.lacksModifiers(e) {
			return nil
		}
		return k.blame(r.end(e, which, delivery))
	}
	for _, e := range r.charactersWith(which) {
		err = errors.Join(err, k.blame(r.end(e, which, delivery)))
	}
	return err
}

// charactersWith returns the characters that have an instance which a selection picks.
func (r *registry) charactersWith(which selection) (found []ecs.Entity) {
	ecs.Each(r.app, func(e ecs.Entity, _ *issued) {
		if r.of(e).picked(&which) != 0 {
			found = append(found, e)
		}
	})
	return found
}

// Clear has the server end all of a character's instances of the kind, except those that a step
// holds or the owner asks for.
func (k Kind) Clear(app *ecs.App, e ecs.Entity, delivery systems.Delivery) error {
	r, found, err := k.in(app)
	if err != nil {
		return err
	}
	return found.blame(r.end(e, selection{Kind: found.index, Scope: allSoFar}, delivery))
}

// Cleanse has the server end all of a character's instances that have any of the tags, except those
// that a step holds or the owner asks for.
func Cleanse(app *ecs.App, e ecs.Entity, delivery systems.Delivery, tags ...string) error {
	if len(tags) == 0 {
		return errors.New("cleansing: name at least one tag")
	}
	r := ecs.Resource[registry](app)
	set, err := r.tags.setOf(tags)
	if err == nil {
		err = r.end(e, selection{Tags: set, Scope: allSoFar}, delivery)
	}
	if err != nil {
		return fmt.Errorf("cleansing: %w", err)
	}
	return nil
}

func (r *registry) end(e ecs.Entity, which selection, delivery systems.Delivery) error {
	if r.lacksModifiers(e) {
		return errNoModifiers
	}
	if counts := ecs.Get[issued](r.app, e); counts != nil && which.Scope == allSoFar {
		which.ID.Number = counts.count
	}
	if err := systems.Apply(r.app, e, which, delivery); err != nil {
		return err
	}
	if ecs.Get[issued](r.app, e).count == ecs.Get[State](r.app, e).delivered {
		return nil
	}
	// An immediate removal overtakes an instance that is still on its way, so a second removal queues behind the instance.
	if which.Scope == allSoFar {
		which.Scope = issuedSoFar
	}
	return systems.Apply(r.app, e, which, systems.Acknowledged())
}

// blame puts the kind's name before an error, if there is one.
func (k *kind) blame(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("modifier %q: %w", k.Name, err)
}
