package nav

import (
	"math"
	"time"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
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

// Update rebakes the tiles near what has changed, for about as long as the budget, and reports whether the mesh
// is up to date. Call it once a tick. The work is counted and not timed, so a change takes the same number of
// calls on any machine. With a budget of zero or less, Update does all the work now.
//
// Queries see nothing of a rebake until it is finished, and Version rises. Later calls spend the budget on
// tables that speed up searches, and then cost nothing.
//
// Unfinished work waits for the next call on a goroutine. Call Close when you stop calling Update.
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
		if g := r.takeTurn(); g != nil {
			m.current.Store(g)
		}
	}
	return r.changed == nil && !m.world.hasChanges()
}

// Close ends the goroutine of any work that Update has left unfinished. No change is lost: queries
// still work, and a later Update begins that work again.
func (m *Mesh) Close() { m.rebake.stop() }
