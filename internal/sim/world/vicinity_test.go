package world

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/internal/sim/geom"
)

func TestAMoveFindsThePiecesThatATestOfEveryPieceFinds(t *testing.T) {
	const slots = 200
	w := World{Scenery: &Scenery{InUse: true}}
	w.SetLevel("", &collision.Level{})
	s, random := w.Scenery, rand.New(rand.NewPCG(1, 2))
	s.Serve()
	var stage Stage
	var views Views
	found := 0
	for snapshot := int64(1); snapshot < 2000; snapshot++ {
		now := time.Duration(snapshot) * 50 * time.Millisecond
		s.Advance(now)
		// A burst is more than a vicinity can catch up with.
		for range random.IntN(3) + 2*keptFilings*int(snapshot%100/99) {
			pose := collision.Pose{Position: mgl64.Vec3{40 * random.Float64(), 0, 20 * random.Float64()}, Velocity: mgl64.Vec3{float64(random.IntN(8) / 7), 0, 0}}
			c := components.Scenery{Number: NumberOf(random.IntN(slots)), Form: components.Form{Solid: true, Size: mgl64.Vec3{1, 1, 1}}, Motion: components.Motion(Steered(pose, now, 0))}
			if s.Note(components.NetID(random.Uint32()|1), &c, false); random.IntN(4) == 0 {
				s.Remove(c.Number)
			}
		}
		s.Publish(snapshot, nil)

		view := View{Name: 1, Snapshot: max(snapshot-random.Int64N(4), 1), Known: geom.Everywhere()}
		likely := geom.Cube(geom.Vec{X: float64(snapshot%400) / 10, Z: 10}, 1)
		stage.Set(&w, &views, &view, &view, &likely, now, now)
		stage.Lay(nil, nil)
		query := likely
		query.Grow(3*random.Float64() - 0.5)
		want := []int{}
		for slot := slots - 1; slot >= 0; slot-- {
			if piece := s.InSlot(slot).AsOf(view.Snapshot); piece != nil {
				if bounds := piece.Bounds(now, now); bounds.Meets(&query) {
					want = append(want, indexOf(slot))
				}
			}
		}
		require.Equal(t, want, stage.ForMotor.BodiesNear([]int{}, volumeOf(query), now, now), "snapshot %d", snapshot)
		found += len(want)
	}
	require.Greater(t, found, 2000)
}
