package kinds

import (
	"maps"
	"sync/atomic"
	"time"

	"github.com/surefoot-go/surefoot/internal/sim/mover"
)

// keepFor is the least time for which an unused program is kept. It outlasts the wait of any acknowledged effect.
const keepFor = 10 * time.Second

// keptProgram is the program of one tuning. It can be built again at any time.
type keptProgram[M any] struct {
	program *mover.Program[M]
	// isIdle says that nothing has used it since the last sweep.
	isIdle atomic.Bool
}

// tunedProgram returns a kind's program under a tuning. With an error that is the
// kind's own, which both ends then fall back to alike.
func (s *Set[M]) tunedProgram(k *Kind[M], t *Tuning) (*mover.Program[M], error) {
	if t.Count == 0 {
		return k.Program, nil
	}
	key := *t
	key.Number = 0 // the same figures share a program, however they came about
	if kept := k.tuned[key]; kept != nil {
		if kept.isIdle.Load() {
			kept.isIdle.Store(false)
		}
		return kept.program, nil
	}
	return s.buildAlone(k, key)
}

// buildAlone is apart from tunedProgram, so that only a build allocates its closure.
func (s *Set[M]) buildAlone(k *Kind[M], t Tuning) (program *mover.Program[M], err error) {
	s.Alone(func() { program, err = s.build(k, &t) })
	return program, err
}

func (s *Set[M]) build(k *Kind[M], t *Tuning) (*mover.Program[M], error) {
	all := func(string) bool { return true }
	program, err := s.derive(k.Program, k.Catalog.Subset(all, all), all, k.changedBy(t))
	if err != nil {
		return k.Program, err
	}
	if k.tuned == nil {
		k.tuned = map[Tuning]*keptProgram[M]{}
	}
	k.tuned[*t] = &keptProgram[M]{program: program}
	return program, nil
}

// Age drops the programs of tunings that no character has any more. Call it between moves, once a frame.
func (s *Set[M]) Age(dt time.Duration) {
	if s.sinceSweep += dt; s.sinceSweep < keepFor {
		return
	}
	s.sinceSweep = 0
	for _, k := range s.List {
		maps.DeleteFunc(k.tuned, func(_ Tuning, kept *keptProgram[M]) bool { return kept.isIdle.Swap(true) })
	}
}
