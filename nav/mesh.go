package nav

import (
	"context"
	"fmt"
	"iter"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
)

// Mesh is where one kind of character can go in a level. Its methods are safe from several goroutines.
type Mesh struct {
	current atomic.Pointer[graph]
	world   *world
	rebake  *rebake
}

// Bake makes a mesh on all cores. The level must not change afterwards. Its doors are as they start, and its moving
// bodies are left out. A level of more than MaxTiles tiles is refused at once, with collision.ErrTooLarge.
func Bake(ctx context.Context, level *collision.Level, o Options) (*Mesh, error) {
	m, err := bake(ctx, level, o)
	if err != nil {
		return nil, fmt.Errorf("nav: %w", err)
	}
	return m, nil
}

func bake(ctx context.Context, level *collision.Level, o Options) (*Mesh, error) {
	if level == nil {
		level = &collision.Level{}
	}
	if err := level.Validate(); err != nil {
		return nil, err
	}
	if err := o.complete(level); err != nil {
		return nil, err
	}
	// The mesh must not keep Progress, which may refer to the mesh's owner: its cleanup would then never run.
	report := o.Progress
	o.Progress = nil
	l, err := newLayout(level, o)
	if err != nil {
		return nil, err
	}
	all := make([]int32, l.count())
	for i := range all {
		all[i] = int32(i)
	}
	w, p := newWorld(level, l), &pool{report: report, total: 2 * len(all)}
	if o.hasLinks() {
		p.total *= 2
	}
	for range min(runtime.GOMAXPROCS(0), len(all)) {
		p.workers = append(p.workers, newWorker(w, func(time.Duration) {}))
	}
	each := func(tiles []int32, do func(*worker, int32)) { p.each(ctx, tiles, do) }
	g := newGraph(l).revise(revision{baked: all, linked: all, wired: all}, each, func(time.Duration) {})
	if ctx.Err() == nil {
		g = g.withLandmarks(func(time.Duration) bool { return ctx.Err() == nil })
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return newMesh(w, g), nil
}

func newMesh(w *world, g *graph) *Mesh {
	m := &Mesh{world: w, rebake: &rebake{}}
	m.current.Store(g)
	runtime.AddCleanup(m, (*rebake).stop, m.rebake) // in case the game never calls Close
	return m
}

// pool shares the tiles of a bake among workers.
type pool struct {
	workers     []*worker
	mu          sync.Mutex
	report      func(done, total int)
	done, total int
}

func (p *pool) each(ctx context.Context, tiles []int32, do func(*worker, int32)) {
	var next atomic.Int64
	var running sync.WaitGroup
	for _, w := range p.workers {
		running.Go(func() {
			for i := next.Add(1) - 1; i < int64(len(tiles)) && ctx.Err() == nil; i = next.Add(1) - 1 {
				do(w, tiles[i])
				p.advance()
			}
		})
	}
	running.Wait()
}

func (p *pool) advance() {
	if p.report != nil {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.done++
		p.report(p.done, p.total)
	}
}

// Clone returns a mesh that follows changes of its own. The two share every tile until either rebakes it.
func (m *Mesh) Clone() *Mesh {
	m.rebake.mu.Lock()
	defer m.rebake.mu.Unlock()
	w := m.world.clone()
	w.changed = append(w.changed, m.rebake.changed...)
	return newMesh(w, m.current.Load())
}

// Settings returns the settings that the mesh was baked for.
func (m *Mesh) Settings() components.Settings { return m.world.options.Settings }

// Version rises each time that Update publishes a change. See Query.Valid.
func (m *Mesh) Version() uint64 { return m.current.Load().version }

// Polygon is a part of a mesh, for drawing.
type Polygon struct {
	// Corners form a convex polygon, as seen from above. The ground between them may rise and fall. The
	// next polygon reuses the slice.
	Corners []mgl64.Vec3
	// Cost is 1 for plain ground.
	Cost float64
}

// Polygons yields all of the mesh's polygons.
func (m *Mesh) Polygons() iter.Seq[Polygon] {
	return func(yield func(Polygon) bool) {
		g := m.current.Load()
		var corners []mgl64.Vec3
		for at, n := range g.allNodes() {
			corners = corners[:0]
			for _, v := range n.Vertices {
				corners = append(corners, v.Vec3())
			}
			if !g.isHidden(at.tile, n.Sheet) && !yield(Polygon{corners, n.cost}) {
				return
			}
		}
	}
}

// Links yields all of the mesh's links.
func (m *Mesh) Links() iter.Seq[*Link] {
	return func(yield func(*Link) bool) {
		for _, n := range m.current.Load().allNodes() {
			for _, p := range n.portals[n.walks:] {
				if !yield(p.link) {
					return
				}
			}
		}
	}
}
