package modifier

import (
	"fmt"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/systems"
)

const maxRequests = 4

// Refused tells the server's game and the owner that Kind.Allow turned a request
// down. The owner then knows the limit and predicts by it, so asking again
// raises no further event or correction until the limit changes.
type Refused struct {
	Kind           ID
	Asked, Allowed uint8
}

// requests is the input. Each has a kind's index in its high byte and a level in
// its low byte, or is zero.
type requests struct{ Asked [maxRequests]uint16 }

// Ask is input: the owner holds a level of the kind until it asks for another,
// or for 0. It is predicted at once, and corrected to what the server's Allow
// permits. A character can ask for 4 kinds at a time.
func (k Kind) Ask(app *ecs.App, e ecs.Entity, level int) error {
	_, found, err := k.in(app)
	if err != nil {
		return err
	}
	input := ecs.Get[requests](app, e)
	switch {
	case input == nil:
		return fmt.Errorf("asking for modifier %q: the entity is not a character that this app can control", k.Name)
	case level < 0 || level > found.top():
		return fmt.Errorf("modifier %q has no level %d, want 0 to %d", k.Name, level, found.top())
	}
	slot := -1
	for i, request := range input.Asked {
		if request == 0 && slot < 0 || request != 0 && uint8(request>>8) == found.index {
			slot = i
		}
	}
	switch {
	case slot >= 0 && level == 0:
		input.Asked[slot] = 0
	case slot >= 0:
		input.Asked[slot] = uint16(found.index)<<8 | uint16(level)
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
	var seen uint64
	for _, request := range r.input.Of(m).Asked {
		i, level := int(request>>8), int(uint8(request))
		if i >= len(r.kinds) || level == 0 || seen&(1<<i) != 0 {
			continue
		}
		k, s := r.kinds[i], &r.inMove(m)[i]
		seen |= k.bit()
		if r.onServer {
			r.enforce(m, k, s, level)
		}
		Stack{r, k}.Hold(m, s.permit(level))
	}
}

// permit lowers a level to one that the server has not refused.
func (s *stack) permit(level int) int {
	if s.Barred == 0 {
		return level
	}
	return min(level, int(s.Barred)-1)
}
