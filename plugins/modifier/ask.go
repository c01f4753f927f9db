package modifier

import (
	"fmt"
	"slices"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/systems"
)

const maxRequests = 4

// Refused tells the server's game and the owner that Kind.Allow turned a request
// down. The owner then knows the limit and predicts by it, so asking again
// raises no further event or correction until the limit changes.
type Refused struct {
	Kind           ID `net:"subject"`
	Asked, Allowed uint8
}

// requests is the input.
type requests struct{ Asked [maxRequests]request }

// request is a level of a kind, or zero. From the top, it has the low 8 bits of
// the kind's index, the index's high 3, and 5 of level.
type request uint16

func newRequest(k *kind, level int) request {
	return request(k.index<<8 | k.index>>8<<5 | uint16(level))
}

func (r request) index() uint16 { return uint16(r>>8 | r>>5&7<<8) }
func (r request) level() int    { return int(r & maxLevels) }

// Ask is input: the owner holds a level of the kind until it asks for another level, or for 0. The level is
// predicted at once, and corrected to what the server's Allow permits. A character can ask for 4 kinds at a time.
func (k Kind) Ask(app *ecs.App, e ecs.Entity, level int) error {
	_, found, err := k.in(app)
	if err != nil {
		return err
	}
	found = found.forEntity(e)
	input := ecs.Get[requests](app, e)
	switch {
	case input == nil:
		return fmt.Errorf("asking for modifier %q: the entity is not a character with modifier.Plugin that this app can control", k.Name)
	case level < 0 || level > found.top():
		return fmt.Errorf("modifier %q has no level %d, want 0 to %d", k.Name, level, found.top())
	}
	slot := -1
	for i, asked := range input.Asked {
		if asked == 0 && slot < 0 || asked != 0 && asked.index() == found.index {
			slot = i
		}
	}
	switch {
	case slot >= 0 && level == 0:
		input.Asked[slot] = 0
	case slot >= 0:
		input.Asked[slot] = newRequest(found, level)
	case level > 0:
		return fmt.Errorf("asking for modifier %q: the character asks for %d kinds already, which is the limit", k.Name, maxRequests)
	}
	return nil
}

func (r *registry) readRequests(m *systems.Move) {
	if *r.input.Of(m) != (requests{}) {
		r.ask(m)
	}
}

func (r *registry) ask(m *systems.Move) {
	seen := make([]uint16, 0, maxRequests)
	for _, asked := range r.input.Of(m).Asked {
		index, level := asked.index(), asked.level()
		if int(index) >= len(r.kinds) || level == 0 || slices.Contains(seen, index) {
			continue
		}
		seen = append(seen, index)
		k := r.kinds[index]
		if own := k.of(m); own.needsOwnPlugin() && !own.suits(systems.Provided[brought](m)) {
			continue
		}
		if r.onServer {
			r.enforce(m, k, level)
		}
		Stack{r, k}.Hold(m, permit(r.inMove(m).Bars.of(k), level))
	}
}

// permit caps a level just below the level that the server has barred, if it has barred any.
func permit(barred uint16, level int) int {
	if barred == 0 {
		return level
	}
	return min(level, int(barred)-1)
}
