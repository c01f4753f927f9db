package modifier

import (
	"math"
	"time"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/save"
	"github.com/surefoot-go/surefoot/systems"
)

const (
	smallestDefault = 16
	// maxPool leaves some of the proxies' 600 bytes to the game.
	maxPool      = 48
	defaultLimit = 8

	// tick divides every move's length, so timers lose nothing to rounding.
	tick = 50 * time.Microsecond
	// endless is the time left of an instance that has no duration.
	endless = math.MaxUint32
)

func ticksOf(d time.Duration) uint32 { return uint32((d + tick - 1) / tick) }

func durationOf(ticks uint32) time.Duration {
	if ticks == endless {
		return UntilRemoved
	}
	return time.Duration(ticks) * tick
}

// State is the part of a character's modifiers that belongs to no instance. To read the instances,
// use Kind.Level or List.
type State struct {
	// added counts the instances that steps have added, and delivered the instances that the server has applied.
	added, delivered uint32 `save:"-"`
	// Knockbacks counts the character's knockbacks, and wraps.
	Knockbacks uint8
	// carried is set while a knockback carries the character through a root.
	carried bool
	// active is set while the pool may have a slot in use, so that an idle move does not read the pool.
	active bool `save:"-"`
}

// slot is one instance, or all holds of one kind. It has no padding, and a free slot is zero.
type slot struct {
	// Kind indexes registry.kinds. Resolved is the kind's level as the game last heard it.
	Kind, Resolved uint16
	Level          uint8
	// Issued marks an instance that this server applied.
	IsHold, OwnSpeed, Issued bool
	ID                       identity
	Tags                     tagSet
	// These are in ticks. Clock is the world time at which proxies were told that the instance ends, and
	// wraps. An endless slot has no end to tell, so there Clock is its age, if its kind has a Behaviour.
	Left, Duration, Clock uint32
	Speed, Strength       millionths
	Source                components.NetID
	// Holding gathers this move's holds, and Held is the last move's.
	Holding, Held tally
	Cargo         cargo
	Icon          icon
}

// level returns the slot's own level.
func (s *slot) level(k *kind) int {
	switch {
	case !s.IsHold:
		return min(int(s.Level), k.top())
	case s.Held.Count > 0:
		return k.levelOf(int(s.Held.Value), int(s.Held.Count))
	}
	return k.levelOf(int(s.Holding.Value), int(s.Holding.Count))
}

// speed returns the slot's scale of top speed at a level, before its strength.
func (s *slot) speed(level *parameters) float64 {
	if s.OwnSpeed {
		return s.Speed.float()
	}
	return level.Speed
}

// bars are the kinds that the server has most recently refused the owner, newest first, each with
// the lowest level refused. If the owner asks again for a kind that has dropped off the list, that
// costs a correction.
type bars [2 * maxRequests]struct{ Kind, Level uint16 }

func (b *bars) of(k *kind) uint16 {
	for _, bar := range b {
		if bar.Kind == k.index {
			return bar.Level
		}
	}
	return 0
}

func (b *bars) set(k *kind, level uint16) {
	at := 0
	for at < len(b)-1 && b[at].Kind != k.index {
		at++
	}
	copy(b[1:], b[:at])
	b[0].Kind, b[0].Level = k.index, level
}

// header is the part of a pool that has the same size in every app.
type header struct {
	// Used has a bit for each slot in use. Its tag makes the framework save, hash and compare only those slots.
	Used slotSet `net:"used"`
	// AgedTo is the world time up to which the timers have run, or zero.
	AgedTo time.Duration
	Bars   bars
}

// instances is the predicted state that holds a pool. Saves list the instances by name instead.
type instances[Slots any] struct {
	Header header `save:"-"`
	Slots  Slots  `save:"-"`
}

// Predicted state has a fixed size, so an app takes the smallest of these types that holds its pool.
type (
	pool4  instances[[4]slot]
	pool8  instances[[8]slot]
	pool16 instances[[16]slot]
	pool24 instances[[24]slot]
	pool32 instances[[32]slot]
	pool48 instances[[maxPool]slot]
)

// poolParts point into one character's pool, of any size. They are nil for an entity without modifiers.
type poolParts struct {
	*header
	slots []slot
}

// poolAccess reaches a character's pool during a move, in a save, and anywhere else.
type poolAccess struct {
	inMove func(m *systems.Move) poolParts
	inCopy func(c *save.Copy) poolParts
	of     func(e ecs.Entity) poolParts
}

func declarePool(app *ecs.App, n int) poolAccess {
	switch {
	case n <= 4:
		return poolIn(app, func(p *pool4) poolParts { return poolParts{&p.Header, p.Slots[:n]} })
	case n <= 8:
		return poolIn(app, func(p *pool8) poolParts { return poolParts{&p.Header, p.Slots[:n]} })
	case n <= 16:
		return poolIn(app, func(p *pool16) poolParts { return poolParts{&p.Header, p.Slots[:n]} })
	case n <= 24:
		return poolIn(app, func(p *pool24) poolParts { return poolParts{&p.Header, p.Slots[:n]} })
	case n <= 32:
		return poolIn(app, func(p *pool32) poolParts { return poolParts{&p.Header, p.Slots[:n]} })
	}
	return poolIn(app, func(p *pool48) poolParts { return poolParts{&p.Header, p.Slots[:n]} })
}

func poolIn[T any](app *ecs.App, parts func(*T) poolParts) poolAccess {
	state := systems.Predicted[T](app).Label("Slots", "modifier.Instances").Label("Header", "modifier.Pool")
	return poolAccess{
		inMove: func(m *systems.Move) poolParts { return parts(state.Of(m)) },
		inCopy: func(c *save.Copy) poolParts { return parts(save.State[T](c)) },
		of: func(e ecs.Entity) poolParts {
			if component := ecs.Get[T](app, e); component != nil {
				return parts(component)
			}
			return poolParts{}
		},
	}
}
