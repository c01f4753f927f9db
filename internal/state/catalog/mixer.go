package catalog

import (
	"fmt"
	"math/bits"
	"unsafe"

	arche "github.com/mlange-42/arche/ecs"

	"github.com/surefoot-go/surefoot/internal/netcode/snapshot/replica"
	"github.com/surefoot-go/surefoot/internal/state/schema"
)

// Mixer shows one proxy's predicted state. It writes only the lanes that differ
// from what the components hold, and most of a character's never do.
type Mixer struct {
	// held is the row that the components hold, but for the lanes in mixing.
	held   []uint32
	mixing []mixedLane
}

type mixedLane struct {
	schema.Mix
	component arche.ID
	at        int32
}

// Forget is for components that something else has written.
func (m *Mixer) Forget() {
	m.held = m.held[:0]
	m.mixing = m.mixing[:0]
}

// Stale has the next Begin write some columns again.
func (m *Mixer) Stale(columns ...*Column) {
	for _, c := range columns {
		m.mixing = append(m.mixing, mixedLane{at: int32(c.At)})
	}
}

// Begin writes what stays the same all through a span, and notes the rest for Mix.
// A lane is made to differ from the row that it holds by inverting it.
func (m *Mixer) Begin(f *RowFormat, w *arche.World, e arche.Entity, span *replica.Span) {
	columns := f.columns
	from, to := span.From[:len(columns)], span.To[:len(columns)]
	for _, v := range from[len(m.held):] {
		m.held = append(m.held, ^v)
	}
	held, switched := m.held[:len(columns)], span.Switched()
	for _, mixed := range m.mixing {
		held[mixed.at] = ^from[mixed.at]
	}
	m.mixing = m.mixing[:0]
	for block := 0; block*64 < len(columns); block++ {
		lanes := replica.Differing(from, to, held, block)
		for ; lanes != 0; lanes &= lanes - 1 {
			at := block*64 + bits.TrailingZeros64(lanes)
			c, v := &columns[at], from[at]
			switch {
			case c.lane == nil:
			case v != to[at] && c.blends:
				m.mixing = append(m.mixing, mixedLane{component: c.component, at: int32(at)})
				m.mixing[len(m.mixing)-1].Begin(c.lane, v, to[at])
			default:
				if switched {
					v = to[at]
				}
				c.lane.Set(component(w, e, c.component), v)
			}
			held[at] = v
		}
	}
}

// Mix writes the rest, for a place in the span.
func (m *Mixer) Mix(f *RowFormat, w *arche.World, e arche.Entity, span *replica.Span) {
	var p unsafe.Pointer
	for i := range m.mixing {
		mixed := &m.mixing[i]
		if i == 0 || mixed.component != m.mixing[i-1].component {
			p = component(w, e, mixed.component)
		}
		mixed.Set(p, span.Share)
	}
	if !f.anyBlend {
		return
	}
	for _, state := range f.Proxied {
		if state.blend != nil {
			state.Show(component(w, e, state.Component), *span)
		}
	}
}

func component(w *arche.World, e arche.Entity, id arche.ID) unsafe.Pointer {
	p := w.GetUnchecked(e, id)
	if p == nil {
		panic(Missing(w, id))
	}
	return p
}

// Missing says that a game has taken one of a character's components away.
func Missing(w *arche.World, id arche.ID) string {
	info, _ := arche.ComponentInfo(w, id)
	return fmt.Sprintf("systems: %v was removed from a character, whose components are fixed at spawn", info.Type)
}
