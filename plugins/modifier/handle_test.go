package modifier_test

import (
	"testing"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/plugins/modifier"
	"github.com/surefoot-go/surefoot/save"
	"github.com/surefoot-go/surefoot/systems"
)

var (
	sheep  = systems.Kind{Name: "sheep"}
	stores = map[string]modifier.Plugin{"stacks": {}, "pool": {Instances: 8}}
)

func (p *target) become(kind string) {
	p.t.Helper()
	require.NoError(p.t, p.match.Server.SetKind(p.OnServer(), kind))
}

func TestAKindWithoutModifiersSpoilsNoHandle(t *testing.T) {
	for name, store := range stores {
		t.Run(name, func(t *testing.T) {
			p := newTarget(t, lagged, store, sheep)
			old := p.apply(modifier.Slow, 1, modifier.UntilRemoved, acknowledged)
			p.become("sheep")
			assert.NoError(t, modifier.Remove(p.match.App, old, acknowledged))
			assert.Error(t, modifier.Slow.Clear(p.match.App, p.OnServer(), acknowledged))
			p.become("")
			fresh := p.apply(modifier.Slow, 1, modifier.UntilRemoved, acknowledged)
			require.NoError(t, modifier.Remove(p.match.App, old, acknowledged))
			p.play(second)
			assert.Equal(t, 1, p.level(modifier.Slow))
			require.NoError(t, modifier.Remove(p.match.App, fresh, acknowledged))
			p.agrees(0)
			assert.Zero(t, p.level(modifier.Slow))
		})
	}
}

func TestOthersThatComeAndGoSpoilNoHandle(t *testing.T) {
	o := newOffline(t, 0, modifier.Plugin{})
	old := o.apply(modifier.Slow, 1, 10*ms)
	for range 200 {
		other, err := systems.ServerOf(o.app).Spawn(mgl64.Vec3{}, 0)
		require.NoError(t, err)
		offline{t, o.app, other}.apply(modifier.Slow, 1, second)
		ecs.RemoveEntity(o.app, other)
		o.play(20*ms, 20*ms)
	}
	assert.NotEqual(t, old, o.apply(modifier.Slow, 1, second))
}

func TestAFreshStartSpoilsNoHandleOfAStep(t *testing.T) {
	type trip struct{}
	trap := ecs.Func("trap", func(app *ecs.App) error {
		slow := modifier.Use(app, modifier.Slow)
		return systems.Effect(app, func(m *systems.Move, _ trip) { _, _ = slow.Add(m, 1, modifier.UntilRemoved) })
	})
	tripAgain := func(p *target) {
		p.play(second)
		require.NoError(p.t, systems.Apply(p.match.App, p.OnServer(), trip{}, acknowledged))
		p.play(second)
	}
	for name, start := range map[string]func(p *target){
		"respawn": func(p *target) {
			require.NoError(p.t, p.match.Server.Respawn(p.OnServer(), mgl64.Vec3{}, 0))
			tripAgain(p)
		},
		"kind": func(p *target) {
			p.become("sheep")
			p.become("")
			tripAgain(p)
		},
		"restore": func(p *target) {
			data, err := save.Character(p.match.App, p.OnServer())
			require.NoError(p.t, err)
			saved, err := save.Open(p.match.App, data)
			require.NoError(p.t, err)
			require.NoError(p.t, saved.Restore(p.OnServer()))
		},
	} {
		t.Run(name, func(t *testing.T) {
			p := newTarget(t, lagged, trap, sheep)
			tripAgain(p)
			old := modifier.List(p.match.App, p.OnServer(), nil)[0].Handle
			start(p)
			require.NoError(t, modifier.Remove(p.match.App, old, acknowledged))
			p.agrees(0)
			assert.Equal(t, 1, p.level(modifier.Slow))
		})
	}
}
