package ability

import (
	"slices"

	"github.com/surefoot-go/surefoot/systems"
)

// The functions here are the life of one use, in order. A hook may interrupt the ability that it runs
// for, so each looks at Casting again after a hook.

// begin starts an ability that has no obstacle.
func (u user) begin(d *definition) {
	a := d.config.Of(u.m)
	// A cast keeps its timer, so that there is room to start its cooldown.
	u.s.open(d.id).RepeatLeft = a.repeat()
	u.w.Lockout = max(u.w.Lockout, a.Lockout)
	if a.WhileBusy == Interrupts {
		u.interrupt(Interrupted)
	}
	if a.takesTime() {
		u.c.enter(d.id, Cast, a.Cast)
		u.started.Emit(u.m, Started{d.id})
	}
	eachHooks(u.m, d.id, func(h *Hooks) {
		if h.Start != nil {
			h.Start(u.m)
		}
	})
	if a.Cast == 0 && (!a.takesTime() || u.c.Ability == d.id) {
		u.fire(d, a)
	}
}

// proceed does what is due in the cast or channel.
func (u user) proceed() {
	c, d := u.c, u.abilities[u.c.Ability]
	a := d.config.Of(u.m)
	if c.pulseAt > 0 && c.elapsed >= c.pulseAt {
		u.pulse(d, a)
	}
	switch {
	case c.Ability == 0 || c.elapsed < c.length:
	case c.Phase == Channel:
		u.end(Finished)
	case !affords(a.cost, u.amount):
		u.end(Unaffordable)
	case !gameAllows(u.m, d.id):
		u.end(Forbidden)
	default:
		u.fire(d, a)
	}
}

func (u user) fire(d *definition, a *Ability) {
	u.pay(a.cost)
	if t := u.s.open(d.id); t != nil && a.Cooldown > 0 {
		if t.Spent == 0 {
			t.Left = a.Cooldown
		}
		t.Spent++
	}
	if a.Channel > 0 {
		u.c.enter(d.id, Channel, a.Channel)
		u.c.pulseAt = a.Period
	}
	u.fired.Emit(u.m, Fired{d.id})
	eachHooks(u.m, d.id, func(h *Hooks) {
		if h.Fire != nil {
			h.Fire(u.m)
		}
	})
	if u.c.Ability == d.id && u.c.Phase == Cast {
		u.end(Finished)
	}
}

func (u user) pulse(d *definition, a *Ability) {
	if !affords(a.pulseCost, u.amount) {
		u.end(Unaffordable)
		return
	}
	u.pay(a.pulseCost)
	u.c.pulses++
	if u.c.pulseAt += a.Period; a.Period == 0 { // a tuning has taken the pulses away
		u.c.pulseAt = 0
	}
	number := u.c.pulses
	u.pulsed.Emit(u.m, Pulsed{d.id, number})
	eachHooks(u.m, d.id, func(h *Hooks) {
		if h.Pulse != nil {
			h.Pulse(u.m, int(number))
		}
	})
}

// interrupt ends the cast or channel if it can be interrupted, and reports whether it did.
func (u user) interrupt(reason Reason) bool {
	a := u.current()
	if a == nil || a.Uninterruptible {
		return false
	}
	u.end(reason)
	return true
}

func (u user) end(reason Reason) {
	u.ended.Emit(u.m, Ended{u.c.Ability, reason})
	u.stop(reason)
}

// respawn ends whatever is under way. The respawn itself emits Ended.
func (r *registry) respawn(m *systems.Move) {
	if u := r.user(m); u.c.Ability != 0 {
		u.stop(Interrupted)
	}
}

// changeKind ends whatever is under way, unless the next kind's End would rightly undo what Start has done.
func (r *registry) changeKind(m *systems.Move, next *systems.NextKind) {
	u := r.user(m)
	if u.c.Ability == 0 {
		return
	}
	paired := func(all []*behaviour) []*behaviour {
		return slices.DeleteFunc(slices.Clone(all), func(b *behaviour) bool {
			return b.ability != u.c.Ability || b.Start == nil && b.End == nil
		})
	}
	switch {
	case !slices.Contains(systems.ProvidedBy[*definition](next), r.abilities[u.c.Ability]):
		u.end(Unavailable)
	case !slices.Equal(paired(systems.Provided[*behaviour](m)), paired(systems.ProvidedBy[*behaviour](next))),
		next.WouldChangeSettings(func() { u.stop(Interrupted) }):
		u.end(Interrupted)
	}
}

// stop is end with no event.
func (u user) stop(reason Reason) {
	id := u.c.Ability
	*u.c = Casting{}
	eachHooks(u.m, id, func(h *Hooks) {
		if h.End != nil {
			h.End(u.m, reason)
		}
	})
}
