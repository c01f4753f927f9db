package motor

import (
	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/internal/overlay"
	"github.com/surefoot-go/surefoot/internal/sim/geom"
)

var levels = overlay.Provided[collision.Level, collision.Volume, collision.Body, collision.Zone]()

// pieces is what the motor knows of a level's additions. They change, so no Cache has them.
type pieces struct {
	exist bool
	// If searched, isClear says that no body comes into box during the move.
	searched, isClear bool
	box               geom.Box
}

// UseLevel sets Level, and says whether it has additions. One that has must be set anew for each move.
func (m *Motor) UseLevel(level *collision.Level, hasPieces bool) {
	m.Level = level
	m.pieces.exist = hasPieces
	m.pieces.searched = false
}

func (m *Motor) hasBodies() bool {
	return m.Level != nil && (m.pieces.exist || len(m.Level.Bodies) > 0)
}

// bodiesNear appends the indexes of at least the bodies that meet b during the move, in rising order.
func (m *Motor) bodiesNear(dst []int, b *geom.Box) []int {
	if m.pieces.exist && m.isClear(b) || !m.pieces.exist && !m.cacheFor(b).hasBodies {
		return dst
	}
	return levels.BodiesNear(m.Level, dst, volumeOf(b), m.From, m.To)
}

// isClear lets one search, a little wider than the first that a move asks for, answer the rest.
func (m *Motor) isClear(b *geom.Box) bool {
	p, w := &m.pieces, &m.world
	if !p.searched {
		p.box = *b
		p.box.Grow(m.height)
		w.probed = levels.BodiesNear(m.Level, w.probed[:0], volumeOf(&p.box), m.From, m.To)
		p.isClear = len(w.probed) == 0
		p.searched = true
	}
	return p.isClear && p.box.Contains(b)
}

func volumeOf(b *geom.Box) collision.Volume {
	return collision.Volume{Min: b.Lo.Vec3(), Max: b.Hi.Vec3()}
}
