package modifier_test

import (
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/plugins/modifier"
	"github.com/surefoot-go/surefoot/plugins/plugintest/harness"
	"github.com/surefoot-go/surefoot/systems"
)

func (p *target) joinViewer() *harness.Player {
	p.t.Helper()
	viewer, err := p.match.Join(harness.PlayerConfig{Link: rough, FPS: 144})
	require.NoError(p.t, err)
	p.play(second)
	return viewer
}

func TestABuffBarAgreesOnOwnerServerAndALateViewer(t *testing.T) {
	mud := graded("mud", 5)
	mud.Resolve = modifier.Sum
	zone := stepping(systems.Prepare, mud, func(m *systems.Move, s modifier.Stack) { s.Hold(m, 2) })
	p := newTarget(t, harness.PlayerConfig{Link: rough}, modifier.Plugin{Instances: 48}, chill, zone)
	monster, err := p.match.Server.Spawn(mgl64.Vec3{3, 0, 0}, 0)
	require.NoError(t, err)
	source := systems.IDOf(p.match.App, monster)
	p.give(chill, modifier.Options{Duration: 9 * second, Speed: new(0.77), Source: source})
	p.give(mud, modifier.Options{Duration: 3*time.Minute + 2*second, Source: 1<<30 + 5})
	p.give(modifier.Boost, modifier.Options{Duration: modifier.UntilRemoved})
	p.play(second)
	viewer := p.joinViewer()
	p.play(2 * second)

	truth := modifier.List(p.match.App, p.OnServer(), nil)
	own := modifier.List(p.App, p.Character(), nil)
	proxy := viewer.Sees(p.OnServer())
	seen := modifier.List(viewer.App, proxy, nil)
	require.Len(t, truth, 4)
	require.Len(t, own, 4)
	require.Len(t, seen, 4)
	behind := p.match.Server.Time() - viewer.Client.ProxyTime()
	for i, want := range truth {
		for _, got := range []modifier.Instance{own[i], seen[i]} {
			assert.Equal(t, want.Kind, got.Kind)
			assert.Equal(t, want.Level, got.Level)
			assert.Equal(t, want.Source, got.Source)
			assert.Equal(t, want.Has("slow"), got.Has("slow"))
		}
		assert.Equal(t, want.Speed, own[i].Speed)
		assert.Equal(t, want.Handle, own[i].Handle)
		if want.Left == 0 || want.Left == modifier.UntilRemoved {
			assert.Equal(t, want.Left, seen[i].Left)
		} else {
			assert.InDelta(t, want.Left, own[i].Left, float64(250*ms))
			assert.InDelta(t, want.Left+behind, seen[i].Left, float64(100*ms))
		}
	}
	assert.Equal(t, source, seen[1].Source)
	assert.True(t, seen[1].Has("slow"))
	assert.Equal(t, 3, mud.Level(viewer.App, proxy))
	assert.Equal(t, seen[1].Left, chill.Remaining(viewer.App, proxy))

	require.NoError(t, modifier.Remove(p.match.App, truth[2].Handle, acknowledged))
	p.play(7 * second)
	assert.Equal(t, []string{"mud 0.8", "boost 1.5"}, bar(viewer.App, proxy))
	p.agrees(0)
}

func TestAProxysTimeLeftCostsNoBytes(t *testing.T) {
	received := func(instances int) uint64 {
		p := newTarget(t, lagged, pooled)
		viewer, err := p.match.Join(lagged)
		require.NoError(t, err)
		for range instances {
			p.give(modifier.Boost, slowTo(1, time.Minute))
		}
		p.play(3 * second)
		before := viewer.Client.Stats().BytesIn
		p.play(10 * second)
		require.Len(t, modifier.List(viewer.App, viewer.Sees(p.OnServer()), nil), instances)
		return viewer.Client.Stats().BytesIn - before
	}
	assert.Equal(t, received(0), received(8))
}

func TestAProxyListsEachInstance(t *testing.T) {
	p := newTarget(t, lagged)
	p.apply(modifier.Snare, 1, time.Minute, acknowledged)
	p.apply(modifier.Snare, 1, modifier.UntilRemoved, acknowledged)
	viewer := p.joinViewer()
	own := modifier.List(p.App, p.Character(), nil)
	require.Len(t, own, 2)
	assert.Equal(t, modifier.UntilRemoved, own[1].Left)
	assert.Equal(t, []string{"snare 0.5", "snare 0.5"}, bar(viewer.App, viewer.Sees(p.OnServer())))
	assert.Empty(t, modifier.List(viewer.App, ecs.Entity{}, nil))
}
