package nav

import (
	"maps"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/surefoot-go/surefoot/internal/sim/geom"
)

// rebake runs work on a goroutine that takes turns with Update, so that a bake can pause anywhere: in the
// middle of a tile, or of a trial jump. The goroutine ends with the work, or when stop is called.
// iter.Pull would not serve, since it binds the work to the thread of a caller that is locked to one.
type rebake struct {
	mu sync.Mutex
	// changed has the boxes of the changes that have been taken from the world, and not yet published.
	changed []geom.Box
	// running says that there is a goroutine, and outdated that more has changed since it began.
	running, outdated bool
	// left is the rest of this turn's budget.
	left time.Duration
	// resume gives the goroutine a turn. paused ends the turn with nil, or with the finished
	// version, and is closed as the goroutine exits.
	resume chan struct{}
	paused chan *graph
	worker *worker
}

// start begins a revision if anything has changed. Otherwise it measures the landmarks, which takes
// longer on a large mesh, and only speeds up searches. It reports false if there is nothing to do.
func (r *rebake) start(w *world, g *graph) bool {
	if r.changed = append(r.changed, w.takeChanges()...); r.changed == nil && g.landmarks != nil {
		return false
	}
	if r.worker == nil {
		r.worker = newWorker(w, r.spend)
	}
	r.running, r.resume, r.paused = true, make(chan struct{}), make(chan *graph)
	go func(paused chan<- *graph) {
		defer close(paused)
		r.awaitTurn()
		paused <- r.nextVersion(g)
	}(r.paused)
	return true
}

// takeTurn lets the goroutine spend the budget. It returns the new version, or nil if work remains.
func (r *rebake) takeTurn() *graph {
	r.resume <- struct{}{}
	g := <-r.paused
	if g != nil {
		r.running, r.changed = false, nil
	}
	return g
}

// stop ends the goroutine, and keeps r.changed for the next start.
func (r *rebake) stop() {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.running {
		close(r.resume)
		<-r.paused
		r.running, r.worker = false, nil
	}
}

func (r *rebake) nextVersion(g *graph) *graph {
	if r.changed == nil {
		return g.withLandmarks(func(work time.Duration) bool {
			r.spend(work)
			return !r.outdated
		})
	}
	return g.revise(g.staleAfter(r.changed, r.spend), func(tiles []int32, do func(*worker, int32)) {
		for _, t := range tiles {
			do(r.worker, t)
		}
	}, r.spend)
}

func (r *rebake) spend(work time.Duration) {
	if r.left -= work; r.left <= 0 {
		r.paused <- nil
		r.awaitTurn()
	}
}

func (r *rebake) awaitTurn() {
	if _, open := <-r.resume; !open {
		runtime.Goexit()
	}
}

// staleAfter returns the tiles that have to be made again after changes in some boxes.
func (l *layout) staleAfter(changed []geom.Box, spend func(time.Duration)) revision {
	baked, linked, wired := map[int32]bool{}, map[int32]bool{}, map[int32]bool{}
	for _, box := range changed {
		spend(100 * time.Nanosecond)
		for t := range l.tilesNear(box, l.halo()) {
			baked[t], linked[t] = true, true
		}
		if l.options.hasLinks() {
			for t := range l.tilesNear(box, l.leap+float64(l.detour(l.leap)/2)) {
				linked[t] = true
			}
		}
	}
	for t := range linked {
		for next := range l.around(t) {
			wired[next] = true
		}
	}
	return revision{changed, slices.Sorted(maps.Keys(baked)), slices.Sorted(maps.Keys(linked)), slices.Sorted(maps.Keys(wired))}
}
