package ability

import (
	"time"

	"github.com/surefoot-go/surefoot/components"
)

// reelTime is long enough for a character that is knocked along the ground to skid to a stop.
const reelTime = time.Second

// checkKnockback notices a knockback, which interrupts an ability that needs its caster to stand still.
func (u user) checkKnockback() {
	w := u.w
	w.Reeling = max(w.Reeling-u.m.Delta, 0)
	modifiers := u.modifiers.Of(u.m)
	if modifiers == nil || modifiers.Knockbacks == w.Knockbacks {
		return
	}
	w.Knockbacks, w.Reeling = modifiers.Knockbacks, reelTime
	if a := u.current(); a != nil && (a.Root || a.BreaksOnMove) {
		u.interrupt(Interrupted)
	}
}

// root stops a caster. In the air or after a knockback it takes only the controls, or a
// player could stop any flight by starting a cast.
func (u user) root() {
	m := u.m
	if m.State.Mode != components.Falling && m.State.ThrownLeft == 0 && u.w.Reeling == 0 {
		m.Rooted = true
		return
	}
	m.NoJump, m.Scale.Speed, m.Scale.AirControl = true, 0, 0
}
