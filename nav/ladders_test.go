package nav

import (
	"bytes"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/plugins/ladder"
	"github.com/surefoot-go/surefoot/systems"
)

// climbAll takes each of a mesh's ladder links with the real ladder plugin, and returns how many there are.
func climbAll(t *testing.T, level *collision.Level, s components.Settings) (count int) {
	server := &systems.Server{}
	app, err := ecs.New(systems.Movement{Level: level, Settings: &s}, ladder.Plugin{}, server)
	require.NoError(t, err)
	defer server.Close("done")
	for link := range baked(t, level, Options{Settings: s, NoJumps: true, NoDrops: true}).Links() {
		count++
		for _, frame := range []time.Duration{time.Second / 30, time.Second / 120} {
			e, err := server.Spawn(link.From, 0)
			require.NoError(t, err)
			var crossing Crossing
			progress := Underway
			for progress == Underway {
				require.NoError(t, app.Update(frame))
				progress = crossing.Steer(link, ecs.Get[components.Movement](app, e), &s, frame.Seconds(), ecs.Get[components.Input](app, e))
			}
			at := ecs.Get[components.Movement](app, e).Position
			assert.Equal(t, Crossed, progress, "from %.2f to %.2f, at %.2f", link.From, link.To, at)
			require.NoError(t, server.Despawn(e))
		}
	}
	return count
}

func TestLaddersAreClimbedBothWays(t *testing.T) {
	tall := func(turn collision.Pose, extra collision.Geometry, spans ...[2]float64) *collision.Level {
		level := levelOf(t, ground(8), append(box(-2, 0, -4, 2, 6, 0), extra...).Turned(turn.Yaw))
		for i, span := range spans {
			level.Zones = append(level.Zones, collision.Zone{
				Name: string(rune('a' + i)), Tag: collision.LadderTag, Yaw: turn.Yaw,
				Size: v3{1, span[1] - span[0], 0.5}, Position: turn.ToWorld(v3{0, (span[0] + span[1]) / 2, 0.25}),
			})
		}
		return level
	}
	s, whole := components.DefaultSettings(), [2]float64{0, 6}
	assert.Equal(t, 2, climbAll(t, tall(collision.Pose{}, nil, whole), s))
	assert.Equal(t, 2, climbAll(t, tall(collision.Pose{Yaw: 125}, nil, whole), s))
	assert.Equal(t, 2, climbAll(t, tall(collision.Pose{Yaw: 40}, nil, whole), giant))
	assert.Equal(t, 2, climbAll(t, tall(collision.Pose{}, nil, [2]float64{0.5, 3}, [2]float64{3, 6}), s), "a stack")
	assert.Zero(t, climbAll(t, tall(collision.Pose{}, nil, [2]float64{0, 4}), s), "too short")
	assert.Zero(t, climbAll(t, tall(collision.Pose{}, box(-1, 3, 0, 1, 3.1, 1), whole), s), "under a hatch")
}

func TestASideScrollersLadderServesEveryFloorThatItPasses(t *testing.T) {
	level := tileLevel(t, bytes.Fields([]byte("......... ......... ..##H##.. ....H.... ....H.... ....H.... ####H.... ....H.... ....H.... ....H===. ....H.... ....H.... #########")),
		collision.TileGrid{Legend: platformLegend})
	assert.Equal(t, 4*3, climbAll(t, level, sideScroller))
}
