package nav

import (
	"maps"
	"math"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/internal/sim/geom"
)

// SetSwitch tells the mesh whether one of the level's Bodies blocks. Like SetBody, SetZone and
// Remove, it does nothing if nothing differs, and Update makes it take effect.
func (m *Mesh) SetSwitch(body int, on bool) { m.world.setSwitch(body, on) }

// SetBody tells the mesh of a body that was made during play, and is at rest at a pose. It ignores the body's Path.
func (m *Mesh) SetBody(id components.NetID, b *collision.Body, at collision.Pose) {
	m.world.setBody(pieceKey{scenery, uint64(id)}, b, at)
}

// SetZone tells the mesh of a zone that was made during play, and is at rest with its centre at a pose.
// Only water, ladders and zones with a Cost matter.
func (m *Mesh) SetZone(id components.NetID, z *collision.Zone, at collision.Pose) {
	if z == nil {
		m.Remove(id)
		return
	}
	m.world.setZone(pieceKey{scenery, uint64(id)}, *z, at)
}

// Remove takes away what SetBody or SetZone has added.
func (m *Mesh) Remove(id components.NetID) { m.world.set(pieceKey{scenery, uint64(id)}, nil) }

// Update rebakes the tiles near what has changed, for about as long as a budget, and reports whether the mesh
// is up to date. Call it once a tick. The work is counted and not timed, so a change takes the same number of
// calls on any machine. With a budget of zero or less, it does all the work now.
//
// Queries see nothing of a rebake until it is finished, and Version rises. Later calls spend the budget on
// tables that speed up searches, and then cost nothing.
func (m *Mesh) Update(budget time.Duration) (done bool) {
	r := m.rebake
	r.mu.Lock()
	defer r.mu.Unlock()
	if budget <= 0 {
		budget = math.MaxInt64
	}
	for r.left = budget; r.left > 0; {
		if !r.running && !r.start(m.world, m.current.Load()) {
			return true
		}
		r.outdated = m.world.hasChanges()
		r.resume <- struct{}{}
		if g := <-r.paused; g != nil {
			m.current.Store(g)
			r.running, r.changed = false, nil
		}
	}
	return r.changed == nil && !m.world.hasChanges()
}

// rebake runs work on a goroutine that takes turns with Update, so that the code
// of a bake can pause anywhere. The goroutine ends with the work, or with the mesh.
type rebake struct {
	mu sync.Mutex
	// changed is what the present revision is for, or nil if there is none.
	changed []geom.Box
	// running says that there is a goroutine, and outdated that more has changed since it began.
	running, outdated bool
	left              time.Duration
	resume            chan struct{}
	// paused carries nil, or the new version when it is finished.
	paused chan *graph
	worker *worker
}

// start begins a revision if anything has changed. Otherwise it measures the landmarks, which takes
// longer on a large mesh, and only speeds up searches. It reports false if there is nothing to do.
func (r *rebake) start(w *world, g *graph) bool {
	if r.changed = w.takeChanges(); r.changed == nil && g.landmarks != nil {
		return false
	}
	r.running = true
	if r.worker == nil {
		r.worker, r.resume, r.paused = newWorker(w, r.spend), make(chan struct{}), make(chan *graph)
	}
	go func() {
		r.wait()
		if r.changed == nil {
			r.paused <- g.withLandmarks(func(work time.Duration) bool {
				r.spend(work)
				return !r.outdated
			})
			return
		}
		r.paused <- g.revise(g.staleAfter(r.changed, r.spend), func(tiles []int32, do func(*worker, int32)) {
			for _, t := range tiles {
				do(r.worker, t)
			}
		}, r.spend)
	}()
	return true
}

func (r *rebake) spend(work time.Duration) {
	if r.left -= work; r.left <= 0 {
		r.paused <- nil
		r.wait()
	}
}

func (r *rebake) wait() {
	if _, open := <-r.resume; !open {
		runtime.Goexit()
	}
}

// abandon is called when the mesh is garbage.
func (r *rebake) abandon() {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.resume != nil {
		close(r.resume)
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
