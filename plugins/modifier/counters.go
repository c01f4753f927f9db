package modifier

import (
	"maps"
	"time"

	"github.com/surefoot-go/surefoot/ecs"
)

// counters number the instances that the server issues to each character. They are
// no component, because they must outlast a change to a kind without modifiers.
type counters struct {
	byEntity map[ecs.Entity]uint16
	// sweepAt is the size at which the characters that are gone are next forgotten.
	sweepAt int
}

func (c *counters) set(app *ecs.App, e ecs.Entity, counter uint16) {
	if c.byEntity == nil {
		c.byEntity = map[ecs.Entity]uint16{}
	}
	c.byEntity[e] = counter
	// A game can remove an entity with no Despawned, so that event would miss some.
	if len(c.byEntity) > c.sweepAt {
		maps.DeleteFunc(c.byEntity, func(e ecs.Entity, _ uint16) bool { return !ecs.Alive(app, e) })
		c.sweepAt = 2 * len(c.byEntity)
	}
}

// timePerNumber is less than the usual time between two instances that steps add.
const timePerNumber = 10 * time.Millisecond

// stepCounter returns the counter that numbers the instances of steps. A respawn or a change of kind
// can reset it, so it starts from the world time, past the numbers that old handles have.
func (s *State) stepCounter(now time.Duration) *uint16 {
	if s.predicted == 0 {
		s.predicted = uint16(now / timePerNumber)
	}
	return &s.predicted
}
