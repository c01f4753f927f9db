package ability

import (
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/systems"
)

// user is one character's abilities during a move, or at an instant between moves.
type user struct {
	*registry
	m *systems.Move
	s *State
	c *Casting
	w *waiting
}

func (r *registry) user(m *systems.Move) user {
	return user{r, m, r.state.Of(m), r.casting.Of(m), r.waiting.Of(m)}
}

// step cuts the move at every instant at which a timer runs out, so that whatever follows begins at
// that instant. The rate of fire is then the same for moves of any length.
func (r *registry) step(m *systems.Move) {
	u := r.user(m)
	u.checkKnockback()
	u.checkInterruptions()
	r.eachKey(m, false, u.press)
	// lost is the time that slows take from the move, in nanoseconds at top speed.
	var lost float64
	for left := m.Delta; left > 0; {
		u.retryBuffered()
		r.eachKey(m, true, u.hold)
		span := u.untilAffordable(u.untilNext(left))
		if a := u.current(); a != nil {
			lost += exact.Mul(float64(span), 1-a.speed())
		}
		u.advance(span)
		left -= span
	}
	if lost != 0 {
		m.Scale.Speed *= max(1-lost/float64(m.Delta), 0)
	}
	// A root that has ended within the move is left to the scale, so that what the ability does can move the character.
	if a := u.current(); a != nil {
		u.c.Progress = float64(u.c.elapsed) / float64(u.c.length)
		if a.Root {
			u.root()
		}
		if a.speed() < 1 {
			m.SprintScale = 0
		}
	}
}

func (a *Ability) speed() float64 {
	if a.Root {
		return 0
	}
	return *a.Speed
}

// current returns the parameters of the ability that is being cast or channelled, or nil.
func (u user) current() *Ability {
	if u.c.Ability == 0 {
		return nil
	}
	if d := u.abilities[u.c.Ability]; d != nil {
		return d.config.Of(u.m)
	}
	return nil
}

// checkInterruptions ends a cast or a waiting press that the move's input or restrictions rule out.
func (u user) checkInterruptions() {
	m, cancels := u.m, u.keys.Of(u.m).Cancel
	switch {
	case m.AbilitiesBlocked():
		u.dropBuffered(Blocked)
		u.interrupt(Blocked)
	case cancels:
		u.dropBuffered(Cancelled)
		u.interrupt(Cancelled)
	}
	if u.c.Ability == 0 {
		return
	}
	switch d, a := u.abilities[u.c.Ability], u.current(); {
	case a == nil || a.Disabled || !has(m, d) || u.c.length <= 0:
		u.end(Unavailable)
	case a.BreaksOnMove && triesToMove(m):
		u.end(Moved)
	case a.NeedsHold && !m.AbilitiesBlocked() && !u.isHeld(m, d):
		u.end(Released)
	}
}

func triesToMove(m *systems.Move) bool {
	return m.Input.Stick != mgl64.Vec2{} || m.Input.Rise != 0 || m.Input.Jump
}

// press starts an ability, or has the press wait in place of any older press.
func (u user) press(d *definition) {
	reason := u.obstacle(d)
	if u.w.Buffered == d.id {
		u.w.Buffered, u.w.BufferLeft = 0, 0
	}
	switch reason {
	case Usable:
		u.begin(d)
	case Unavailable:
		u.refused.Emit(u.m, Refused{d.id, reason})
	default:
		u.dropBuffered(Cancelled)
		u.w.Buffered, u.w.BufferLeft = d.id, *d.config.Of(u.m).Buffer
	}
}

func (u user) retryBuffered() {
	if u.w.Buffered == 0 {
		return
	}
	d := u.abilities[u.w.Buffered]
	if reason := u.obstacle(d); reason == Usable {
		u.w.Buffered, u.w.BufferLeft = 0, 0
		u.begin(d)
	} else if u.w.BufferLeft <= 0 {
		u.dropBuffered(reason)
	}
}

func (u user) dropBuffered(reason Reason) {
	if u.w.Buffered != 0 {
		u.refused.Emit(u.m, Refused{u.w.Buffered, reason})
		u.w.Buffered, u.w.BufferLeft = 0, 0
	}
}

// hold starts an ability whose key is down. It interrupts nothing, or two held keys would end each other's casts.
func (u user) hold(d *definition) {
	if t := u.s.timer(d.id); t != nil && t.RepeatLeft > 0 {
		return
	}
	if (u.c.Ability == 0 || d.config.Of(u.m).WhileBusy == Overlaps) && u.obstacle(d) == Usable {
		u.begin(d)
	}
}

// obstacle returns what keeps an ability from starting now.
func (u user) obstacle(d *definition) Reason {
	if !has(u.m, d) {
		return Unavailable
	}
	a := d.config.Of(u.m)
	switch reason := standingObstacle(a, u.s.timer(d.id), u.s, u.w, u.current()); {
	case reason != Usable:
		return reason
	case !affords(a.cost, u.amount):
		return Unaffordable
	case a.BreaksOnMove && triesToMove(u.m):
		return Moved
	case a.NeedsHold && !u.isHeld(u.m, d):
		return Released
	case !gameAllows(u.m, d.id):
		return Forbidden
	}
	return Usable
}

// standingObstacle is the part of obstacle that a hotbar can work out too. t and current may be nil.
func standingObstacle(a *Ability, t *Timer, s *State, w *waiting, current *Ability) Reason {
	switch {
	case a.Disabled:
		return Unavailable
	case t != nil && int(t.Spent) >= a.Charges:
		return Recharging
	case t == nil && len(s.timers()) == MaxTimers,
		a.WhileBusy == Waits && (current != nil || w.Lockout > 0),
		a.WhileBusy == Interrupts && current != nil && (current.Uninterruptible || current.Name == a.Name):
		return Busy
	}
	return Usable
}

// untilNext returns the time until the first timer runs out, up to a limit.
func (u user) untilNext(span time.Duration) time.Duration {
	consider := func(left time.Duration) {
		if left > 0 {
			span = min(span, left)
		}
	}
	consider(u.w.Lockout)
	consider(u.w.BufferLeft)
	consider(u.c.untilNext())
	for _, t := range u.s.timers() {
		consider(t.Left)
		consider(t.RepeatLeft)
	}
	return span
}

// advance runs every timer for a time in which none runs out early.
func (u user) advance(span time.Duration) {
	s, w := u.s, u.w
	w.Lockout, w.BufferLeft = max(w.Lockout-span, 0), max(w.BufferLeft-span, 0)
	u.regain(span)
	if s.Used != 0 {
		timers := s.timers()
		for i := range timers {
			timers[i].RepeatLeft = max(timers[i].RepeatLeft-span, 0)
			u.recharge(&timers[i], span)
		}
		s.drop(func(t Timer) bool { return t.Spent == 0 && t.RepeatLeft == 0 && t.Ability != u.c.Ability })
	}
	if u.c.Ability != 0 {
		u.c.elapsed += span
		u.proceed()
	}
}

// recharge takes time off a cooldown, and gives back the charges that are then due.
func (u user) recharge(t *Timer, by time.Duration) {
	d := u.abilities[t.Ability]
	if d == nil || t.Spent == 0 {
		t.Spent, t.Left = 0, 0
		return
	}
	// A tuning may have lowered either parameter.
	a := d.config.Of(u.m)
	t.Spent, t.Left = min(t.Spent, uint32(a.Charges)), min(t.Left, a.Cooldown)-by
	for t.Spent > 0 && t.Left <= 0 {
		t.Spent, t.Left = t.Spent-1, t.Left+a.Cooldown
		u.recharged.Emit(u.m, Recharged{d.id})
	}
	if t.Spent == 0 {
		t.Left = 0
	}
}
