package modifier

import (
	"errors"
	"fmt"
	"math/bits"

	"github.com/surefoot-go/surefoot/components"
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

// ruling is an effect that does nothing but give the correction that follows a
// ruling its cause, so that it is not taken for a desync.
type ruling struct{}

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

func (r *registry) addRequests() error {
	refused := systems.Event[Refused](r.app)
	ecs.On(r.app, func(e ecs.Entity, ruled ruling) {
		_ = systems.Apply(r.app, e, ruled, systems.Immediate()) // fails only if the character has just gone
	})
	return errors.Join(
		systems.Effect(r.app, func(*systems.Move, ruling) {}),
		systems.OnMove(r.app, systems.Abilities, "modifier.ask", func(m *systems.Move) {
			if *r.input.Of(m) != (requests{}) || r.state.Of(m).barred&r.ruled != 0 {
				r.ask(m, refused)
			}
		}),
	)
}

func (r *registry) ask(m *systems.Move, refused systems.EventHandle[Refused]) {
	var levels [maxKinds]uint8
	// The server keeps an eye on what it has barred, to lift that before it is asked again.
	kinds := r.state.Of(m).barred & r.ruled
	for _, request := range r.input.Of(m).Asked {
		if i, level := int(request>>8), uint8(request); i < len(r.kinds) && level > 0 {
			levels[i], kinds = level, kinds|1<<i
		}
	}
	role := ecs.Get[components.Role](r.app, m.Entity)
	for ; kinds != 0; kinds &= kinds - 1 {
		i := bits.TrailingZeros64(kinds)
		k, s, level := r.kinds[i], &r.inMove(m)[i], int(levels[i])
		if role != nil && *role == components.Authority {
			r.rule(m, k, level, refused)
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

// rule changes what is barred only where the owner would otherwise predict wrongly.
func (r *registry) rule(m *systems.Move, k *kind, asked int, refused systems.EventHandle[Refused]) {
	state, s, allowed := r.state.Of(m), &r.inMove(m)[k.index], 0
	if k.Allow != nil {
		allowed = min(max(k.Allow(r.app, m.Entity), 0), k.top())
	}
	switch {
	case s.permit(asked) > allowed:
		refused.Emit(m, Refused{k.id, uint8(asked), uint8(allowed)})
	case s.permit(allowed) == allowed:
		return
	}
	s.Barred, state.barred = uint16(allowed+1), state.barred|k.bit()
	if allowed == k.top() {
		state.barred &^= k.bit()
	}
	ecs.Emit(r.app, m.Entity, ruling{})
}
