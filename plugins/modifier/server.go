package modifier

import (
	"errors"
	"fmt"
	"time"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/systems"
)

// The effects.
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
type issued struct{ number, count uint16 }

// mayOvertake is more instances than can be issued while a removal is on its way.
const mayOvertake = 1024

func (r *registry) addEffects() error {
	systems.Attach[issued](r.app)
	return errors.Join(systems.Effect(r.app, r.add), systems.Effect(r.app, r.remove))
}

func (r *registry) add(m *systems.Move, a addition) {
	if int(a.Kind) < len(r.kinds) && a.Level > 0 {
		k := r.kinds[a.Kind]
		s := r.open(m, k)
		s.push(a.Level, max(a.Left, 1), a.Number)
		k.settle(m, s)
		r.state.Of(m).applied++
	}
}

func (r *registry) remove(m *systems.Move, gone removal) {
	if int(gone.Kind) >= len(r.kinds) {
		return
	}
	r.removeIf(m, r.kinds[gone.Kind], func(number uint16) bool {
		issuedSince := number < byStep && (number-gone.Number-1)%byStep < mayOvertake
		return number == gone.Number || gone.All && !issuedSince
	})
}

// Apply has the server give a character an instance, for a while or
// UntilRemoved. Its time starts when it is delivered.
func (k Kind) Apply(app *ecs.App, e ecs.Entity, level int, duration time.Duration, delivery systems.Delivery) (Handle, error) {
	r, found, err := k.in(app)
	if err != nil {
		return Handle{}, err
	}
	left, err := found.check(level, duration)
	if err != nil {
		return Handle{}, err
	}
	if duration < time.Microsecond {
		return Handle{}, fmt.Errorf("modifier %q cannot last %v: multiply it by a unit, such as time.Second", k.Name, duration)
	}
	var next issued
	effect := addition{Left: left, Kind: found.index, Level: uint8(level)}
	if book := ecs.Get[issued](app, e); book != nil {
		next = issued{book.number, book.count + 1}
		effect.Number = r.of(e)[found.index].unused(&next.number, 0)
	}
	if err := systems.Apply(app, e, effect, delivery); err != nil {
		return Handle{}, fmt.Errorf("modifier %q: %w", k.Name, err)
	}
	ecs.Set(app, e, next)
	return Handle{systems.IDOf(app, e), found.id, effect.Number}, nil
}

// Remove has the server end one instance. One that has ended already, or whose
// character is gone, is no error.
func Remove(app *ecs.App, instance Handle, delivery systems.Delivery) error {
	r := ecs.Resource[registry](app)
	k := r.withID(instance.kind)
	e, alive := systems.Find(app, instance.character)
	if k == nil || !alive {
		return nil
	}
	return r.send(e, removal{Number: instance.number, Kind: k.index}, delivery)
}

// Clear has the server end all of a character's instances, except those that a
// step holds or the owner asks for.
func (k Kind) Clear(app *ecs.App, e ecs.Entity, delivery systems.Delivery) error {
	r, found, err := k.in(app)
	if err != nil {
		return err
	}
	effect := removal{Kind: found.index, All: true}
	if book := ecs.Get[issued](app, e); book != nil {
		effect.Number = book.number % byStep
	}
	return r.send(e, effect, delivery)
}

func (r *registry) send(e ecs.Entity, effect removal, delivery systems.Delivery) error {
	err := systems.Apply(r.app, e, effect, delivery)
	// An immediate removal overtakes an instance that is still on its way. A
	// second one queues behind it.
	if err == nil && ecs.Get[issued](r.app, e).count != ecs.Get[State](r.app, e).applied {
		err = systems.Apply(r.app, e, effect, systems.Acknowledged())
	}
	if err != nil {
		return fmt.Errorf("modifier %q: %w", r.kinds[effect.Kind].Name, err)
	}
	return nil
}
