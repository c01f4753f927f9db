package nav

import (
	"bytes"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
)

func TestLinksHaveTheReachOfTheCharacter(t *testing.T) {
	twice := settingsWith(func(s *components.Settings) { s.AirJumps = 1 })
	cut := settingsWith(func(s *components.Settings) { s.JumpCut = 0.8 })
	for _, c := range []struct {
		name     string
		gap, top float64
		options  Options
		want     LinkKind
	}{
		{"up a crate", 0, 0.8, Options{}, Jump},
		{"with a jump that must be held", 0, 0.8, Options{Settings: cut}, Jump},
		{"too high", 0, 1.3, Options{}, 0},
		{"high, with an air jump", 0, 1.5, Options{Settings: twice}, Jump},
		{"over a gap", 3, 0, Options{}, Jump},
		{"too far", 5, 0, Options{}, 0},
		{"far, with an air jump", 6, 0, Options{Settings: twice}, Jump},
		{"with no jumps", 2, 0, Options{NoJumps: true}, 0},
		{"down", 0, -3, Options{}, Drop},
		{"down and over a gap", 4, -2, Options{}, Jump},
		{"too deep", 0, -5, Options{}, 0},
		{"deep, if allowed", 0, -9, Options{MaxDrop: 10}, Drop},
		{"with no drops", 0, -3, Options{NoDrops: true}, 0},
	} {
		t.Run(c.name, func(t *testing.T) {
			level := levelOf(t, append(box(-5, -10, -2, 0, 0, 2), box(c.gap, -10, -2, c.gap+5, c.top, 2)...).Turned(20))
			mesh, turn := baked(t, level, c.options), collision.Pose{Yaw: 20}
			path := pathOf(mesh, turn.ToWorld(v3{-4, 0, 0}), turn.ToWorld(v3{c.gap + 4, c.top, 0}))
			if c.want == 0 {
				assert.Equal(t, Partial, path.Status)
				return
			}
			require.Equal(t, []LinkKind{c.want}, kindsOf(path))
			for _, fps := range []float64{20, 60, 240} {
				assert.NoError(t, follow(level, mesh.Settings(), path, fps), "at %v fps", fps)
			}
		})
	}
}

func TestNoJumpGoesUnderALowCeilingOrThroughGlass(t *testing.T) {
	banks := append(box(-5, -10, -2, 0, 0, 2), box(3, -10, -2, 8, 0, 2)...)
	for _, obstacle := range []collision.Geometry{box(-9, 1.8, -9, 9, 2, 9), box(1, -9, -9, 1, 9, 9)} {
		assert.Equal(t, Partial, pathOf(baked(t, levelOf(t, banks, obstacle), Options{}), v3{-4, 0, 0}, v3{7, 0, 0}).Status)
	}
}

func TestADropIsOneWay(t *testing.T) {
	mesh := baked(t, levelOf(t, ground(8), box(0, 0, 0, 3, 2, 3)), Options{})
	assert.Equal(t, Complete, pathOf(mesh, v3{1.5, 2, 1.5}, v3{-5, 0, 0}).Status)
	assert.Equal(t, Partial, pathOf(mesh, v3{-5, 0, 0}, v3{1.5, 2, 1.5}).Status)
}

func TestOneWayFloorsAreJumpedAndDroppedThrough(t *testing.T) {
	level := tileLevel(t, bytes.Fields([]byte("#......# #......# #======# #......# #======# #......# ########")), collision.TileGrid{Legend: platformLegend})
	mesh := baked(t, level, Options{Settings: sideScroller})
	low, high := v3{2, 1, 0}, v3{6, 5, 0}
	up, down := pathOf(mesh, low, high), pathOf(mesh, high, low)
	assert.Equal(t, []LinkKind{Jump, Jump}, kindsOf(up))
	assert.Equal(t, []LinkKind{DropThrough, DropThrough}, kindsOf(down))
	assert.NoError(t, follow(level, sideScroller, up, 60))
	assert.NoError(t, follow(level, sideScroller, down, 60))
}

func TestARunUpEndsBeforeTheLedgeAtAnyFrameRate(t *testing.T) {
	s, jumps := components.DefaultSettings(), 0
	for i := range 12 {
		// The mesh's edge is at another distance from each ledge, and the gap needs the longest run-up.
		ledge := 0.015 * float64(i)
		level := levelOf(t, box(-6, -1, -1, ledge, 0, 1), box(ledge+4.3, -1, -1, 10, 0, 1))
		path := pathOf(baked(t, level, Options{}), v3{-3, 0, 0}, v3{8, 0, 0})
		if path.Status != Complete {
			continue
		}
		jumps++
		for _, fps := range []float64{30, 60, 144, 500} {
			assert.NoError(t, follow(level, s, path, fps), "a ledge at %v, %v frames a second", ledge, fps)
		}
	}
	assert.NotZero(t, jumps)
}
