package modifier_test

import (
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/plugins/modifier"
	"github.com/surefoot-go/surefoot/save"
	"github.com/surefoot-go/surefoot/systems"
)

var sheep = systems.Kind{Name: "sheep"}

func (p *target) become(kind string) {
	p.t.Helper()
	require.NoError(p.t, p.match.Server.SetKind(p.OnServer(), kind))
}

func TestAKindWithoutModifiersSpoilsNoHandle(t *testing.T) {
	p := newTarget(t, lagged, sheep)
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
			require.NoError(p.t, modifier.Slow.Clear(p.match.App, p.OnServer(), immediate))
			tripAgain(p)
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

func (o offline) saved() *save.Saved {
	data, err := save.Character(o.app, o.e)
	require.NoError(o.t, err)
	saved, err := save.Open(o.app, data)
	require.NoError(o.t, err)
	return saved
}

func TestAHandleOutlastsARestore(t *testing.T) {
	o := newOffline(t, 0, modifier.Plugin{})
	cuffs, vines := o.apply(modifier.Root, 1, modifier.UntilRemoved), o.apply(modifier.Root, 1, time.Hour)
	saved := o.saved()
	require.NoError(t, saved.Restore(o.e))
	require.NoError(t, modifier.Remove(o.app, cuffs, immediate))
	assert.Equal(t, time.Hour, modifier.Root.Remaining(o.app, o.e))

	// The player leaves, and comes back as another entity.
	require.NoError(t, systems.ServerOf(o.app).Despawn(o.e))
	o.play(20*ms, 20*ms)
	var err error
	o.e, err = saved.Spawn()
	require.NoError(t, err)
	require.NoError(t, modifier.Remove(o.app, vines, immediate))
	assert.Len(t, modifier.List(o.app, o.e, nil), 1)
	require.NoError(t, modifier.Remove(o.app, cuffs, immediate))
	assert.Zero(t, modifier.Root.Level(o.app, o.e))
}

func TestAHandleInSavedStateWorksOnAnotherServer(t *testing.T) {
	type prisoner struct{ Cuffs modifier.Handle }
	jail := ecs.Func("jail", func(app *ecs.App) error {
		systems.Predicted[prisoner](app)
		return nil
	})
	here, there := newOffline(t, 0, modifier.Plugin{}, jail), newOffline(t, 0, modifier.Plugin{}, jail)
	cuffs := here.apply(modifier.Root, 1, modifier.UntilRemoved)
	ecs.Get[prisoner](here.app, here.e).Cuffs = cuffs
	data, err := save.Character(here.app, here.e)
	require.NoError(t, err)

	there.play(20*ms, 20*ms)
	stale := there.apply(modifier.Root, 1, modifier.UntilRemoved)
	saved, err := save.Open(there.app, data)
	require.NoError(t, err)
	require.NoError(t, saved.Restore(there.e))
	require.NoError(t, modifier.Remove(there.app, stale, immediate))
	assert.Equal(t, 1, modifier.Root.Level(there.app, there.e), "each server's first instance is its own")
	require.NoError(t, modifier.Remove(there.app, ecs.Get[prisoner](there.app, there.e).Cuffs, immediate))
	assert.Zero(t, modifier.Root.Level(there.app, there.e))
}

func TestAnyNumberOfApplicationsSpoilsNoHandleAndNoClear(t *testing.T) {
	o := newOffline(t, 0, modifier.Plugin{})
	old := o.apply(modifier.Slow, 1, ms)
	o.play(20*ms, 20*ms)
	for i := range 1 << 16 {
		if i%4096 == 0 || i >= 1<<16-2 || i >= 1<<15-2 && i < 1<<15 {
			o.apply(modifier.Slow, 1, time.Hour)
			require.NoError(t, modifier.Remove(o.app, old, immediate))
			require.Equal(t, 1, modifier.Slow.Level(o.app, o.e))
			require.NoError(t, modifier.Slow.Clear(o.app, o.e, immediate))
			require.Zero(t, modifier.Slow.Level(o.app, o.e))
		} else if _, err := modifier.Boost.Apply(o.app, o.e, 1, second, immediate); err != nil {
			t.Fatal(err)
		}
	}
}

func TestASaveHasTheInstancesThatAreStillOnTheirWay(t *testing.T) {
	p := newTarget(t, lagged).run()
	heard := diary(p.match.App)
	cuffs := p.apply(modifier.Root, 1, time.Hour, acknowledged)
	saved := offline{t, p.match.App, p.OnServer()}.saved()
	assert.Zero(t, p.level(modifier.Root), "saving changes nothing")
	p.agrees(0)
	assert.Equal(t, []string{"root[added 1]"}, *heard)

	require.NoError(t, saved.Restore(p.OnServer()))
	assert.Equal(t, time.Hour, modifier.Root.Remaining(p.match.App, p.OnServer()))
	require.NoError(t, modifier.Remove(p.match.App, cuffs, immediate))
	assert.Zero(t, p.level(modifier.Root))
}
