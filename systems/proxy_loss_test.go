package systems_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/net/simlink"
	"github.com/surefoot-go/surefoot/systems"
)

func TestAProxysModeAndEventsKeepUpWithItsPictureUnderLoss(t *testing.T) {
	g := newGame(t, nil)
	jumper, viewer := g.join(lagged, 90), g.watch(simlink.Conditions{RTT: 80 * ms, Jitter: 20 * ms, Loss: 0.1}, 165)
	g.run(3 * second)
	height := func() float64 { return seen[components.Shown](viewer, jumper.OnServer()).Position[1] }
	var grounded, jumped, landed []float64
	ecs.On(viewer.App, func(ecs.Entity, systems.Jumped) { jumped = append(jumped, height()) })
	ecs.On(viewer.App, func(ecs.Entity, systems.Landed) { landed = append(landed, height()) })
	viewer.AfterFrame = func(time.Duration) {
		if seen[components.Movement](viewer, jumper.OnServer()).Grounded() {
			grounded = append(grounded, height())
		}
	}
	for range 60 {
		jumper.input().Jump = true
		g.run(1330 * ms)
	}
	require.Len(t, jumped, 60)
	require.Len(t, landed, 60)
	assert.Less(t, largest(grounded), 0.1, "metres up while grounded")
	assert.Less(t, largest(landed), 0.1, "metres up on landing")
	assert.Less(t, largest(jumped), 0.27, "a jump rises 0.21 m between two snapshots")
}

func TestABurstOfEventsReachesEveryone(t *testing.T) {
	for _, despawn := range []bool{false, true} {
		g := newGame(t, nil, gears)
		p, viewer := g.join(rough, 90), g.watch(rough, 60)
		g.run(second)
		byOwner, byViewer := heard[shifted](p.App), heard[shifted](viewer.App)
		var want []shifted
		for gear := range uint8(120) {
			apply(p, setGear{gear}, systems.Immediate())
			want = append(want, shifted{gear})
		}
		if despawn {
			require.NoError(t, g.Server.Despawn(p.OnServer()))
		}
		g.run(2 * second)
		assert.Equal(t, want, *byOwner)
		assert.Equal(t, want, *byViewer)
	}
}
