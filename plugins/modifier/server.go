package modifier

import (
	"errors"
	"fmt"
	"time"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/systems"
)

// The effects on stacks. Those on a pool are a slot and a selection.
type (
	addition struct {
		Left        uint32
		Number      uint16
		Kind, Level uint8
	}
	removal struct {
		// Number is the instance's or, with All, the newest that had been issued.
		Number uint16
		Kind   uint8
		All    bool
	}
)

// issued is the server's count of a character's instances. It runs ahead of
// State.applied while one is on its way to the owner.
type issued struct{ count uint16 }

func (r *registry) addEffects() error {
	systems.Attach[issued](r.app)
	return errors.Join(systems.Effect(r.app, r.add), systems.Effect(r.app, r.remove))
}

func (r *registry) add(m *systems.Move, a addition) {
	r.takeSlot(m, slot{Kind: uint16(a.Kind), Level: a.Level, Left: a.Left, Number: a.Number})
}

func (r *registry) takeSlot(m *systems.Move, instance slot) {
	if int(instance.Kind) < len(r.kinds) && instance.Level > 0 {
		instance.Left = max(instance.Left, 1)
		r.store.add(m, r.kinds[instance.Kind], instance)
		r.state.Of(m).applied++
	}
}

func (r *registry) remove(m *systems.Move, gone removal) {
	which := selection{Kind: uint16(gone.Kind), Number: gone.Number}
	if gone.All {
		which.Scope = allSoFar
	}
	r.takeSelection(m, which)
}

func (r *registry) takeSelection(m *systems.Move, which selection) {
	if int(which.Kind) < len(r.kinds) {
		r.store.remove(m, which)
	}
}

// Apply has the server give a character an instance, for a while or
// UntilRemoved. Its time starts when it is delivered. [Kind.ApplyWith] can give it data too.
func (k Kind) Apply(app *ecs.App, e ecs.Entity, level int, duration time.Duration, delivery systems.Delivery) (Handle, error) {
	r, found, err := k.in(app)
	if err != nil {
		return Handle{}, err
	}
	instance, err := found.plain(level, duration)
	if err != nil {
		return Handle{}, err
	}
	return r.issue(e, instance, duration, delivery)
}

// ApplyWith is Apply for an instance that carries data. Immunity, hooks and room
// are judged as it is delivered, so it may yet be Resisted.
func (k Kind) ApplyWith(app *ecs.App, e ecs.Entity, options Options, delivery systems.Delivery) (Handle, error) {
	r, found, err := k.in(app)
	if err != nil {
		return Handle{}, err
	}
	instance, err := r.newSlot(found, &options)
	if err != nil {
		return Handle{}, err
	}
	return r.issue(e, instance, options.Duration, delivery)
}

func (r *registry) issue(e ecs.Entity, instance slot, duration time.Duration, delivery systems.Delivery) (_ Handle, err error) {
	k := r.kinds[instance.Kind]
	if duration < time.Microsecond {
		return Handle{}, fmt.Errorf("modifier %q cannot last %v: multiply it by a unit, such as time.Second", k.Name, duration)
	}
	counter := r.counters.byEntity[e]
	if ecs.Get[issued](r.app, e) != nil {
		instance.Number = r.unusedNumber(e, k, &counter, 0)
	} else if r.lacksModifiers(e) {
		return Handle{}, fmt.Errorf("modifier %q: %w", k.Name, errNoModifiers)
	}
	if r.pool != nil {
		err = systems.Apply(r.app, e, instance, delivery)
	} else {
		err = systems.Apply(r.app, e, addition{instance.Left, instance.Number, uint8(k.index), instance.Level}, delivery)
	}
	if err != nil {
		return Handle{}, fmt.Errorf("modifier %q: %w", k.Name, err)
	}
	ecs.Get[issued](r.app, e).count++
	r.counters.set(r.app, e, counter)
	return Handle{systems.IDOf(r.app, e), k.id, instance.Number}, nil
}

var errNoModifiers = errors.New("the entity is not a character with modifier.Plugin")

// lacksModifiers reports whether the server has the entity as a character of a kind without them.
func (r *registry) lacksModifiers(e ecs.Entity) bool {
	return r.onServer && ecs.Get[issued](r.app, e) == nil && ecs.Get[components.Movement](r.app, e) != nil
}

// Remove has the server end one instance. One that has ended already, or whose
// character is gone, is no error.
func Remove(app *ecs.App, instance Handle, delivery systems.Delivery) error {
	r := ecs.Resource[registry](app)
	k := r.byID[instance.kind]
	e, alive := systems.Find(app, instance.character)
	if k == nil || !alive || r.lacksModifiers(e) {
		return nil
	}
	return k.blame(r.end(e, selection{Kind: k.index, Number: instance.number, Scope: justOne}, delivery))
}

// Clear has the server end all of a character's instances, except those that a
// step holds or the owner asks for.
func (k Kind) Clear(app *ecs.App, e ecs.Entity, delivery systems.Delivery) error {
	r, found, err := k.in(app)
	if err != nil {
		return err
	}
	return found.blame(r.end(e, selection{Kind: found.index, Scope: allSoFar}, delivery))
}

// Cleanse has the server end all of a character's instances that have any of the
// tags, except those that a step holds or the owner asks for.
func Cleanse(app *ecs.App, e ecs.Entity, delivery systems.Delivery, tags ...string) error {
	if len(tags) == 0 {
		return errors.New("cleansing: name at least one tag")
	}
	r := ecs.Resource[registry](app)
	mask, err := r.tags.mask(tags)
	if err == nil {
		err = r.end(e, selection{Tags: mask, Scope: allSoFar}, delivery)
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
	if which.Scope == allSoFar {
		which.Number = r.counters.byEntity[e] % byStep
	}
	err := r.send(e, which, delivery)
	// An immediate removal overtakes an instance that is still on its way. A
	// second one queues behind it.
	if err == nil && ecs.Get[issued](r.app, e).count != ecs.Get[State](r.app, e).applied {
		err = r.send(e, which, systems.Acknowledged())
	}
	return err
}

func (r *registry) send(e ecs.Entity, which selection, delivery systems.Delivery) error {
	if r.pool != nil {
		return systems.Apply(r.app, e, which, delivery)
	}
	return systems.Apply(r.app, e, removal{which.Number, uint8(which.Kind), which.Scope == allSoFar}, delivery)
}

// blame puts the kind's name before an error, if there is one.
func (k *kind) blame(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("modifier %q: %w", k.Name, err)
}
