package ability

import (
	"fmt"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/systems"
)

// Events for the owner, the server and proxies.
type (
	// Started is the start of an ability that has a cast or a channel. An Ended always follows.
	Started struct {
		Ability ID `net:"discrete"`
	}
	// Fired is the moment at which any ability takes effect.
	Fired struct {
		Ability ID `net:"discrete"`
	}
	// Ended is the end of a cast or channel, whether it finished or not.
	Ended struct {
		Ability ID     `net:"subject"`
		Reason  Reason `net:"discrete"`
	}
)

// Events for the owner and the server.
type (
	// Pulsed is a pulse of a channel. The first is number 1.
	Pulsed struct {
		Ability ID `net:"discrete"`
		Number  uint32
	}
	// Refused is a press that could not start its ability.
	Refused struct {
		Ability ID `net:"discrete"`
		Reason  Reason
	}
	// Recharged is the return of a charge.
	Recharged struct {
		Ability ID `net:"discrete"`
	}
)

// Reason says why an ability ended, or why it cannot start.
type Reason uint8

// The reasons.
const (
	// Usable is no reason: nothing keeps the ability from starting.
	Usable Reason = iota
	// Finished is a cast or channel that has run its time.
	Finished
	// Recharging is an ability with no charge left.
	Recharging
	// Unaffordable is a cost that the character cannot pay.
	Unaffordable
	// Busy is a cast, a channel or a lockout that is in the way.
	Busy
	// Blocked is a stun, or anything else that calls Move.BlockAbilities.
	Blocked
	// Moved is the stick or a jump, for an ability that BreaksOnMove.
	Moved
	// Released is a key that is not held, for an ability that NeedsHold.
	Released
	// Cancelled is the player's Cancel.
	Cancelled
	// Interrupted is an end caused by the server, a step, another ability, a knockback, a respawn or a despawn.
	Interrupted
	// Forbidden means that Hooks.Can returned false.
	Forbidden
	// Unavailable is an ability that is Disabled, or that the character does not have.
	Unavailable
)

var reasonNames = [...]string{
	"usable", "finished", "recharging", "unaffordable", "busy", "blocked",
	"moved", "released", "cancelled", "interrupted", "forbidden", "unavailable",
}

// String returns the reason's name in lower case.
func (r Reason) String() string {
	if int(r) >= len(reasonNames) {
		return fmt.Sprintf("reason %d", uint8(r))
	}
	return reasonNames[r]
}

type events struct {
	started   systems.EventHandle[Started]
	fired     systems.EventHandle[Fired]
	ended     systems.EventHandle[Ended]
	pulsed    systems.EventHandle[Pulsed]
	refused   systems.EventHandle[Refused]
	recharged systems.EventHandle[Recharged]
}

func (e *events) declare(app *ecs.App) error {
	*e = events{
		started:   systems.Event[Started](app).ForProxies(),
		fired:     systems.Event[Fired](app).ForProxies(),
		ended:     systems.Event[Ended](app).ForProxies(),
		pulsed:    systems.Event[Pulsed](app),
		refused:   systems.Event[Refused](app),
		recharged: systems.Event[Recharged](app),
	}
	return systems.Pair(app, systems.Span[Started, Ended]{
		Start: e.started, End: e.ended,
		EndOf: func(start Started) Ended { return Ended{start.Ability, Interrupted} },
		Ongoing: func(who ecs.Entity, report func(Started)) {
			if c := ecs.Get[Casting](app, who); c != nil && c.Ability != 0 {
				report(Started{c.Ability})
			}
		},
	})
}
