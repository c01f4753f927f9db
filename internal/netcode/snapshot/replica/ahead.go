package replica

import "github.com/surefoot-go/surefoot/internal/sys/prefetch"

// A viewer's slots are too many to prefetch at once: the processor would wait
// for room to ask. So they are asked for a few at a time, while the viewer before is written.
const (
	mostAhead   = 256
	slotsAtOnce = 28
)

// Expect says which viewer is written after the next one.
func (e *Encoder) Expect(v *Viewer) {
	prefetch.Slice(e.ahead)
	e.ahead = v.slots[:min(len(v.slots), mostAhead)]
	for block := range min(len(v.wheel), mostAhead/64) {
		prefetch.Value(&v.wheel[block][v.table.snapshot&(wheelSize-1)])
	}
	e.fetchAhead()
}

func (e *Encoder) fetchAhead() {
	count := min(len(e.ahead), slotsAtOnce)
	prefetch.Slice(e.ahead[:count])
	e.ahead = e.ahead[count:]
}
