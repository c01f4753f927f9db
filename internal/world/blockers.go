package world

import (
	"cmp"
	"slices"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/internal/grid"
	"github.com/surefoot-go/surefoot/internal/motor"
)

// blockerMargin allows for a move that gains speed, and for a deck that has moved.
const blockerMargin = 4

// Blockers are the characters that stand in others' way, at their last
// replicated positions. The server uses those too, not the true ones, so that
// an owner who pushes against someone at rest meets the very same capsule.
type Blockers struct {
	list      []Blocker
	positions []mgl64.Vec3
	grid      grid.Grid
	tallest   float64
}

// Blocker is one of them. Its position is in its space.
type Blocker struct {
	ID    components.NetID
	Space Space
	motor.Blocker
}

// Clear starts a new list.
func (b *Blockers) Clear() {
	b.list = b.list[:0]
	b.positions = b.positions[:0]
	b.tallest = 0
}

// Add adds a blocker, which is filed under where it is at a world time.
func (b *Blockers) Add(level *collision.Level, blocker Blocker, t time.Duration) {
	b.list = append(b.list, blocker)
	b.positions = append(b.positions, blocker.Space.Pose(level, t).ToWorld(blocker.Position))
	b.tallest = max(b.tallest, blocker.Capsule.Height)
}

// Index ends the list, and makes it ready for searches.
func (b *Blockers) Index() {
	b.grid.Cell = 2 * blockerMargin
	b.grid.Fill(b.positions)
}

// Search is the memory that one goroutine needs to find blockers.
type Search struct{ near []grid.Near }

// Find gives a motor the blockers within its move's reach, in order of id, but for its own.
func (s *Search) Find(b *Blockers, m *motor.Motor, own components.NetID) {
	m.Others = m.Others[:0]
	if !m.Settings.Blocks || len(b.list) == 0 {
		return
	}
	reach := blockerMargin + b.tallest + m.State.Capsule.Height + float64(exact.Len(m.State.Velocity)*m.Seconds)
	s.near = b.grid.Within(s.near[:0], m.State.Position, reach)
	slices.SortFunc(s.near, func(x, y grid.Near) int { return cmp.Compare(b.list[x.Index].ID, b.list[y.Index].ID) })
	for _, near := range s.near {
		if other := b.list[near.Index]; other.ID != own {
			other.Position = other.Space.Pose(m.Level, m.To).ToWorld(other.Position)
			m.Others = append(m.Others, other.Blocker)
		}
	}
}
