package modifier

import (
	"slices"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/systems"
)

// These events tell of a kind's resolved level. They reach the owner, the server and proxies. Each
// Added has its Removed, whatever becomes of the character: see systems.Span.
type (
	// Added is a kind coming on.
	Added struct {
		Kind  ID    `net:"subject"`
		Level uint8 `net:"discrete"`
	}
	// Changed is a kind going from one level to another.
	Changed struct {
		Kind     ID    `net:"subject"`
		From, To uint8 `net:"discrete"`
	}
	// Removed is a kind going off. Level is the last level that it had.
	Removed struct {
		Kind  ID `net:"subject"`
		Level uint8
	}
)

type events struct {
	added    systems.EventHandle[Added]
	changed  systems.EventHandle[Changed]
	removed  systems.EventHandle[Removed]
	resisted systems.EventHandle[Resisted]
}

func (r *registry) declareEvents() error {
	r.events = events{
		added: systems.Event[Added](r.app).ForProxies(), changed: systems.Event[Changed](r.app).ForProxies(),
		removed: systems.Event[Removed](r.app).ForProxies(), resisted: systems.Event[Resisted](r.app).ForProxies(),
	}
	return systems.Pair(r.app, systems.Span[Added, Removed]{
		Start: r.added, End: r.removed, Ongoing: r.reportKinds,
		EndOf: func(start Added) Removed { return Removed(start) },
	})
}

// reportKinds reports each kind that a character has on, once.
func (r *registry) reportKinds(e ecs.Entity, report func(Added)) {
	slots, reported := r.of(e).slots, make([]uint16, 0, maxPool)
	for i := range slots {
		shown := &slots[i].Icon
		if index := shown.kind(); shown.level() > 0 && int(index) < len(r.kinds) && !slices.Contains(reported, index) {
			reported = append(reported, index)
			report(Added{r.kinds[index].id, uint8(r.levelOf(e, r.kinds[index].forEntity(e)))})
		}
	}
}

// announce tells the game that the kind's level has changed, and starts the level if it is higher.
func (e *events) announce(m *systems.Move, k *kind, from, to uint8) {
	switch {
	case from == 0:
		e.added.Emit(m, Added{k.id, to})
	case to == 0:
		e.removed.Emit(m, Removed{k.id, from})
	default:
		e.changed.Emit(m, Changed{k.id, from, to})
	}
	if to > from {
		k.levels[to].start(m)
	}
}
