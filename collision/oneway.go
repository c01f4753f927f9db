package collision

import (
	"slices"
	"strings"

	"github.com/surefoot-go/surefoot/internal/sim/geom"
)

// IsOneWay reports whether Level.OneWay has a material.
func (l *Level) IsOneWay(material string) bool {
	return l != nil && slices.ContainsFunc(l.OneWay, func(name string) bool { return strings.EqualFold(name, material) })
}

// isOneWay reports whether one of a query's triangles is one-way, by its material or its body.
func (m Moment) isOneWay(q *query, t *geom.Tri) bool {
	if m.level == nil {
		return false
	}
	return t.Body != 0 && m.level.Body(int(t.Body)-1).OneWay || m.level.IsOneWay(q.scene.Material(t))
}

// dropOneWay takes out of a query's scene the one-way triangles that a cast does not
// come down on. A nil start takes out all.
func (m Moment) dropOneWay(q *query, start *geom.Capsule) {
	if m.level == nil || len(m.level.OneWay) == 0 && len(q.near) == 0 {
		return
	}
	const wall = 0.01 // the upward part of a normal, up to which a face is no floor
	q.scene.Tris = slices.DeleteFunc(q.scene.Tris, func(t *geom.Tri) bool {
		return m.isOneWay(q, t) && (start == nil || t.Normal.Y <= wall || t.Height(start.Low) < start.Radius-geom.OneWaySlack)
	})
}
