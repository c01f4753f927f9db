package systems

import (
	"cmp"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/internal/grid"
	"github.com/surefoot-go/surefoot/internal/motor"
)

// blockerMargin allows for a move that gains speed, and for a deck that has moved.
const blockerMargin = 4

// blockers are the characters that stand in others' way, at their last
// replicated positions. The server uses those too, not the true ones, so that
// an owner who pushes against someone at rest meets the very same capsule.
type blockers struct {
	list      []blocker
	positions []mgl64.Vec3
	grid      grid.Grid
	largest   float64
}

type blocker struct {
	id components.NetID
	in space
	motor.Blocker
}

func (b *blockers) clear() { b.list, b.positions, b.largest = b.list[:0], b.positions[:0], 0 }

// add takes a character's newest row, if it blocks.
func (b *blockers) add(c *core, id components.NetID, row []uint32) {
	f := &c.rows
	if row[f.character] == 0 || row[f.isBlocker.at] == 0 {
		return
	}
	capsule := components.Capsule{Radius: f.radius.float(row), Height: f.height.float(row)}
	if capsule.Height = max(capsule.Height, 2*capsule.Radius); capsule.Validate() != nil {
		return
	}
	added := blocker{id, f.spaceIn(row, c.worldTime()), motor.Blocker{Position: f.positionIn(row), Capsule: capsule}}
	b.list, b.largest = append(b.list, added), max(b.largest, capsule.Height)
	b.positions = append(b.positions, added.in.pose(c.level, c.worldTime()).ToWorld(added.Position))
}

func (b *blockers) index() {
	b.grid.Cell = 2 * blockerMargin
	b.grid.Fill(b.positions)
}

// findBlockers gives the motor those within the move's reach, in order of id.
func (m *Move) findBlockers() {
	b := &m.core.blockers
	m.motor.Others = m.motor.Others[:0]
	if !m.Settings.Blocks || len(b.list) == 0 {
		return
	}
	reach := blockerMargin + b.largest + m.State.Capsule.Height + float64(exact.Len(m.State.Velocity)*m.Seconds)
	m.near = b.grid.Within(m.near[:0], m.State.Position, reach)
	slices.SortFunc(m.near, func(x, y grid.Near) int { return cmp.Compare(b.list[x.Index].id, b.list[y.Index].id) })
	for _, near := range m.near {
		if other := b.list[near.Index]; other.id != m.ID {
			other.Position = other.in.pose(m.core.level, m.motor.To).ToWorld(other.Position)
			m.motor.Others = append(m.motor.Others, other.Blocker)
		}
	}
}
