package modifier

import (
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/systems"
)

// levelOf reads the icons, which the owner, the server and proxies all have.
func (st *poolStore) levelOf(e ecs.Entity, k *kind) int {
	total, count := 0, 0
	for _, shown := range st.of(e).icons {
		switch {
		case shown.kind() != k.index || shown.level() == 0:
		case shown.holds().Count > 0:
			total, count = k.combineHolds(total, count, shown.holds())
		default:
			total, count = k.combine(total, count, shown.level())
		}
	}
	return k.levelOf(total, count)
}

func (st *poolStore) list(into []Instance, e ecs.Entity, only *kind) []Instance {
	parts, character := st.of(e), systems.IDOf(st.app, e)
	simulated := st.simulates(e)
	for i, shown := range parts.icons {
		if shown.level() == 0 || int(shown.kind()) >= len(st.kinds) {
			continue
		}
		switch k := st.kinds[shown.kind()]; {
		case only != nil && k != only:
		case simulated:
			into = append(into, st.describeSlot(character, k, &parts.slots[i]))
		default:
			instance := st.describe(k, shown.level())
			instance.Left = durationOf(shown.left(systems.ClientOf(st.app).ProxyTime()))
			instance.Source = shown.source()
			into = append(into, instance)
		}
	}
	return into
}

func (st *poolStore) longest(e ecs.Entity, k *kind) (ticks uint32) {
	var room [maxInstances]Instance
	for _, instance := range st.list(room[:0], e, k) {
		if instance.Left == UntilRemoved {
			return endless
		}
		ticks = max(ticks, ticksOf(instance.Left))
	}
	return ticks
}

func (st *poolStore) hasNumber(e ecs.Entity, k *kind, number uint16) bool {
	slots := st.of(e).slots
	for i := range slots {
		if s := &slots[i]; s.Level > 0 && s.Kind == k.index && s.Number == number {
			return true
		}
	}
	return false
}

func (st *poolStore) barredOf(e ecs.Entity, k *kind) uint16 {
	if bars := st.of(e).bars; bars != nil {
		return bars.of(k)
	}
	return 0
}
