package nav

import (
	"bytes"
	"strconv"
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
	tall := func(yaw, foot, top float64, extra collision.Geometry) *collision.Level {
		level := levelOf(t, ground(8), append(box(-2, 0, -4, 2, 6, 0), extra...).Turned(yaw))
		centre := collision.Pose{Yaw: yaw}.ToWorld(v3{0, (foot + top) / 2, 0.25})
		level.Zones = []collision.Zone{{Name: "ladder", Tag: collision.LadderTag, Yaw: yaw, Size: v3{1, top - foot, 0.5}, Position: centre}}
		return level
	}
	s := components.DefaultSettings()
	assert.Equal(t, 2, climbAll(t, tall(0, 0, 6, nil), s))
	assert.Equal(t, 2, climbAll(t, tall(125, 0, 6, nil), s))
	assert.Equal(t, 2, climbAll(t, tall(40, 0, 6, nil), giant))
	assert.Equal(t, 2, climbAll(t, tall(0, 0.6, 6, nil), s), "hanging within reach")
	assert.Equal(t, 2, climbAll(t, tall(0, 0, 7, nil), s), "standing out over the top")
	assert.Zero(t, climbAll(t, tall(0, 0, 4, nil), s), "too short")
	assert.Zero(t, climbAll(t, tall(0, 0, 6, box(-1, 3, 0, 1, 3.1, 1)), s), "under a hatch")
}

func TestASideScrollersLadderServesEveryFloorThatItPasses(t *testing.T) {
	level := tileLevel(t, bytes.Fields([]byte("......... ......... ..##H##.. ....H.... ....H.... ....H.... ####H.... ....H.... ....H.... ....H===. ....H.... ....H.... #########")),
		collision.TileGrid{Legend: platformLegend})
	assert.Equal(t, 4*3, climbAll(t, level, sideScroller))
}

// cut returns a ladder as a stack of equal parts, the highest first.
func cut(z collision.Zone, parts int) (stack []collision.Zone) {
	for i := range parts {
		part := z
		part.Name, part.Size[1] = strconv.Itoa(i), z.Size[1]/float64(parts)
		part.Position[1] += z.Size[1]/2 - (float64(i)+0.5)*part.Size[1]
		stack = append(stack, part)
	}
	return stack
}

func TestAStackOfLaddersServesAsOneTallLadder(t *testing.T) {
	tower := levelOf(t, ground(8), box(-2, 0, -4, 2, 6, 0))
	tower.Zones = []collision.Zone{{Tag: collision.LadderTag, Size: v3{1, 6, 0.5}, Position: v3{0, 3, 0.25}}}
	shaft := tileLevel(t, bytes.Fields([]byte("....... ....... .##H##. ...H... ...H... ...H==. ...H... ...H... #######")), collision.TileGrid{Legend: platformLegend})
	for _, parts := range []int{2, 6, 12} {
		for _, c := range []struct {
			level    collision.Level
			settings components.Settings
			links    int
		}{{*tower, components.DefaultSettings(), 2}, {*shaft, sideScroller, 6}} {
			c.level.Zones = cut(c.level.Zones[0], parts)
			assert.Equal(t, c.links, climbAll(t, &c.level, c.settings), "%d parts", parts)
		}
	}
}
