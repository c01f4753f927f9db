package modifier

import (
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/save"
	"github.com/surefoot-go/surefoot/systems"
)

const (
	defaultPool = 16
	// maxPool leaves some of the proxies' 600 bytes to the game.
	maxPool = 48
)

// slot is one instance in a pool, or all holds of one kind. It has no padding,
// and a free one is zero.
type slot struct {
	// Kind indexes registry.kinds.
	Kind, Number uint16
	Level        uint8
	// Resolved is the kind's level as the game last heard it.
	Resolved         uint8
	IsHold, OwnSpeed bool
	Tags             uint64
	// These are in ticks. Ends is the world time that proxies were told, and wraps.
	Left, Duration, Ends uint32
	Speed, Strength      millionths
	Source               components.NetID
	// Holding gathers this move's holds, and Held is the last move's.
	Holding, Held tally
	Cargo         cargo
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
func (s *slot) speed(level *figures) float64 {
	if s.OwnSpeed {
		return s.Speed.float()
	}
	return level.Speed
}

// bars are the kinds that the server has last refused the owner, newest first.
// One that is forgotten costs a correction if the owner asks for it again.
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

// Predicted state has a fixed size, so an app takes the smallest of these that
// holds its pool. Saves list the instances by name instead.
type (
	pool4 struct {
		Slots [4]slot `save:"-"`
		Icons [4]icon `save:"-"`
		Bars  bars    `save:"-"`
	}
	pool8 struct {
		Slots [8]slot `save:"-"`
		Icons [8]icon `save:"-"`
		Bars  bars    `save:"-"`
	}
	pool16 struct {
		Slots [16]slot `save:"-"`
		Icons [16]icon `save:"-"`
		Bars  bars     `save:"-"`
	}
	pool24 struct {
		Slots [24]slot `save:"-"`
		Icons [24]icon `save:"-"`
		Bars  bars     `save:"-"`
	}
	pool32 struct {
		Slots [32]slot `save:"-"`
		Icons [32]icon `save:"-"`
		Bars  bars     `save:"-"`
	}
	pool48 struct {
		Slots [maxPool]slot `save:"-"`
		Icons [maxPool]icon `save:"-"`
		Bars  bars          `save:"-"`
	}
)

// poolParts are those of one character's pool, of any size.
type poolParts struct {
	slots []slot
	icons []icon
	bars  *bars
}

// poolAccess reaches a character's pool during a move and outside one.
type poolAccess struct {
	inMove func(m *systems.Move) poolParts
	inCopy func(c *save.Copy) poolParts
	of     func(e ecs.Entity) poolParts
}

func declarePool(app *ecs.App, n int) poolAccess {
	switch {
	case n <= 4:
		return poolIn(app, func(p *pool4) poolParts { return poolParts{p.Slots[:n], p.Icons[:n], &p.Bars} })
	case n <= 8:
		return poolIn(app, func(p *pool8) poolParts { return poolParts{p.Slots[:n], p.Icons[:n], &p.Bars} })
	case n <= 16:
		return poolIn(app, func(p *pool16) poolParts { return poolParts{p.Slots[:n], p.Icons[:n], &p.Bars} })
	case n <= 24:
		return poolIn(app, func(p *pool24) poolParts { return poolParts{p.Slots[:n], p.Icons[:n], &p.Bars} })
	case n <= 32:
		return poolIn(app, func(p *pool32) poolParts { return poolParts{p.Slots[:n], p.Icons[:n], &p.Bars} })
	}
	return poolIn(app, func(p *pool48) poolParts { return poolParts{p.Slots[:n], p.Icons[:n], &p.Bars} })
}

func poolIn[T any](app *ecs.App, parts func(*T) poolParts) poolAccess {
	state := systems.Predicted[T](app).Label("Slots", "modifier.Instances")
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
