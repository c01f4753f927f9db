package debugdraw_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/net/simlink"
	"github.com/surefoot-go/surefoot/plugins/debugdraw"
	"github.com/surefoot-go/surefoot/plugins/plugintest/harness"
	"github.com/surefoot-go/surefoot/plugins/scenery"
	"github.com/surefoot-go/surefoot/systems"
)

// spans returns the box around the lines of each kind.
func spans(app *ecs.App) map[debugdraw.Kind]collision.Volume {
	all := map[debugdraw.Kind]collision.Volume{}
	for _, l := range debugdraw.Lines(nil, app, mgl64.Vec3{}, 20) {
		v, ok := all[l.Kind]
		if !ok {
			v = collision.Volume{Min: l.From, Max: l.From}
		}
		for i := range l.From {
			v.Min[i], v.Max[i] = min(v.Min[i], l.From[i], l.To[i]), max(v.Max[i], l.From[i], l.To[i])
		}
		all[l.Kind] = v
	}
	return all
}

func TestAnOwnerSeesEachKindWhereItIs(t *testing.T) {
	match, err := harness.New(harness.Config{Plugins: func() []ecs.Plugin { return []ecs.Plugin{debugdraw.Plugin{}, scenery.Plugin{}} }})
	require.NoError(t, err)
	owner, err := match.Join(harness.PlayerConfig{Link: simlink.Conditions{RTT: 200 * time.Millisecond}, FPS: 144})
	require.NoError(t, err)
	_, err = scenery.Build(match.App, scenery.Body{Size: mgl64.Vec3{2, 2, 2}, Position: mgl64.Vec3{0, 6, 0}})
	require.NoError(t, err)
	for i, shape := range []components.Shape{components.BoxShape, components.SphereShape, components.CylinderShape} {
		_, err = scenery.Mark(match.App, collision.Zone{Shape: shape, Size: mgl64.Vec3{2, 2, 2}, Position: mgl64.Vec3{float64(40 * (i / 2)), float64(i), 5}})
		require.NoError(t, err)
	}
	harness.Own[components.Input](owner).Stick = mgl64.Vec2{1, 0}
	require.NoError(t, match.Run(1500*time.Millisecond))

	seen := spans(owner.App)
	assert.InDelta(t, 7, seen[debugdraw.TriangleLine].Max[1], 1e-6)
	assert.Equal(t, collision.Volume{Min: mgl64.Vec3{-1, -1, 4}, Max: mgl64.Vec3{1, 2, 6}}, seen[debugdraw.ZoneLine], "the far one is left out")
	assert.InDelta(t, 1.76, seen[debugdraw.CapsuleLine].Max[1], 1e-6)
	assert.InDelta(t, 1.5, seen[debugdraw.CapsuleLine].Max[0]-seen[debugdraw.GhostLine].Max[0], 0.6, "the ghost trails by the round trip")
	assert.NotContains(t, seen, debugdraw.CorrectionLine)

	harness.OnServer[components.Movement](owner).Position[2] += 2
	require.NoError(t, match.Run(time.Second))
	assert.InDelta(t, 2.1, spans(owner.App)[debugdraw.CorrectionLine].Max[2], 0.01)
	require.NoError(t, match.Run(3*time.Second))
	assert.NotContains(t, spans(owner.App), debugdraw.CorrectionLine)
}

func ExampleLines() {
	server := &systems.Server{}
	app, _ := ecs.New(server)
	_, _ = server.Spawn(mgl64.Vec3{}, 0)
	capsule := 0
	for _, line := range debugdraw.Lines(nil, app, mgl64.Vec3{}, 10) {
		// A game draws from line.From to line.To, in line.Kind.Color().
		if line.Kind == debugdraw.CapsuleLine {
			capsule++
		}
	}
	fmt.Println(capsule, "lines make a capsule")
	// Output: 53 lines make a capsule
}
