package authority

import (
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/internal/netcode/wire"
)

// Hooks are the plugins' part in checks and corrections. Each call is about the
// character that the runner is bound to.
type Hooks interface {
	// Wanted reports whether a kind has any OnClaim hooks, and whether it has any OnCheck hooks.
	// Any worker may call it. The other methods are for the goroutine that calls Update.
	Wanted(kind int) (claims, checks bool)
	// Claim runs the OnClaim hooks.
	Claim(position mgl64.Vec3, now time.Duration)
	// Wrong runs the OnCheck hooks, and reports whether any forces a correction.
	Wrong(position mgl64.Vec3, now time.Duration) bool
	// Respond appends the responses that go with a correction.
	Respond(responses []wire.Payload) []wire.Payload
}

// Settle ends an owned character's tick. It checks the last move against the owner's result, and runs
// overdue effects. If the owner's moves are late, it waits for them or runs idle moves.
func (c *Character) Settle(w *Worker) {
	o := c.Owner
	if check, due := o.corrections.takeCheck(); due {
		c.check(w, &check)
	}
	if len(o.effects.List) > 0 {
		c.enforceDeadlines(w)
	}
	// It idles even with moves queued, or a backlog of tiny moves would save up time without end.
	switch waiting := o.spendPatience(w.Tick); {
	case waiting:
		c.watchWrites(w)
	case o.balance.Behind():
		c.idle(w, false)
	}
}

// settleAtOnce is Settle for the usual tick, in which no hook and no step has to run, while the
// owner is still in the CPU cache. It reports false, and does nothing, in any other tick.
func (c *Character) settleAtOnce(w *Worker) bool {
	o := c.Owner
	k := &o.corrections
	_, checks := w.Hooks.Wanted(c.Kind.Kind)
	if !o.started || o.balance.Behind() || len(o.effects.List) > 0 || k.checkDue && (checks || !k.matches(&k.check)) {
		return false
	}
	c.Settle(w)
	return true
}

func (c *Character) check(w *Worker, check *wire.Check) {
	k := &c.Owner.corrections
	claims, checks := w.Hooks.Wanted(c.Kind.Kind)
	forced := false
	if checks || claims && !k.matches(check) {
		forced = c.runHooks(w, check)
	}
	k.judge(check, forced)
}

// runHooks reports whether a hook forces a correction.
func (c *Character) runHooks(w *Worker, check *wire.Check) (forced bool) {
	k, r := &c.Owner.corrections, c.bind(w)
	var claimed mgl64.Vec3
	for axis, v := range check.Claim {
		claimed[axis] = float64(v) / wire.ClaimsPerMetre
	}
	if !k.matches(check) && check.Teleports == r.State.Teleports {
		w.Hooks.Claim(claimed, w.Tick.Now)
		k.afterClaim(r.Hash())
	}
	if !k.inFlight() {
		forced = w.Hooks.Wrong(claimed, w.Tick.Now)
	}
	c.publish(w)
	return forced
}
