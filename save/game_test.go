package save_test

import (
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/plugins/forced"
	"github.com/surefoot-go/surefoot/plugins/modifier"
	"github.com/surefoot-go/surefoot/plugins/sprint"
	"github.com/surefoot-go/surefoot/plugins/stamina"
	"github.com/surefoot-go/surefoot/save"
	"github.com/surefoot-go/surefoot/systems"
)

const tick = 10 * time.Millisecond

var (
	hex  = modifier.Kind{Name: "hex", Levels: []modifier.Level{{Speed: new(0.8)}, {Speed: new(0.6)}}}
	roll = forced.Clip{Name: "roll", Curve: forced.Curve{{Time: time.Second, Offset: mgl64.Vec3{0, 0, -4}}, {Time: 2 * time.Second, Offset: mgl64.Vec3{3, 0, -5}}}}
)

type score struct{ Points int }

// rpg is a game with one of everything that a save holds.
func rpg(more ...ecs.Plugin) []ecs.Plugin {
	extras := ecs.Func("extras", func(app *ecs.App) error {
		modifier.UseTags(app, "curse")
		save.Component[score](app)
		return nil
	})
	knight := systems.Kind{Name: "knight", Plugins: []ecs.Plugin{sprint.Plugin{}, stamina.Plugin{Max: 200}, systems.Tunable{}, hex, roll}}
	return append(more, knight, extras, stamina.Plugin{Max: 100})
}

// offline is a server with no clients.
type offline struct {
	*systems.Server
	t   testing.TB
	app *ecs.App
}

func start(t testing.TB, plugins ...ecs.Plugin) offline {
	t.Helper()
	server := &systems.Server{}
	app, err := ecs.New(append(plugins, server)...)
	require.NoError(t, err)
	return offline{server, t, app}
}

func (o offline) run(d time.Duration) {
	o.t.Helper()
	for range d / tick {
		require.NoError(o.t, o.app.Update(tick))
	}
}

func (o offline) spawn(kind string, at mgl64.Vec3) ecs.Entity {
	o.t.Helper()
	e, err := o.SpawnKind(kind, at, 0)
	require.NoError(o.t, err)
	return e
}

func (o offline) save(e ecs.Entity) []byte {
	o.t.Helper()
	data, err := save.Character(o.app, e)
	require.NoError(o.t, err)
	return data
}

func (o offline) load(data []byte) ecs.Entity {
	o.t.Helper()
	saved, err := save.Open(o.app, data)
	require.NoError(o.t, err)
	e, err := saved.Spawn()
	require.NoError(o.t, err)
	return e
}

// loadWithout loads a save that the game cannot take whole, and returns what is missing.
func (o offline) loadWithout(data []byte) (ecs.Entity, []string) {
	o.t.Helper()
	saved, err := save.Open(o.app, data)
	var missing *save.MissingError
	require.ErrorAs(o.t, err, &missing)
	e, err := saved.Spawn()
	require.NoError(o.t, err)
	return e, missing.Missing
}

// movement leaves out the count of teleports, which a restore is one of.
func (o offline) movement(e ecs.Entity) components.Movement {
	state := *ecs.Get[components.Movement](o.app, e)
	state.Teleports = 0
	return state
}

// busyKnight is tuned, tired, hexed and half a second into a roll.
func (o offline) busyKnight() ecs.Entity {
	o.t.Helper()
	e, now := o.spawn("knight", mgl64.Vec3{1, 0, 2}), systems.Immediate()
	ecs.Set(o.app, e, score{7})
	ecs.Get[components.Settings](o.app, e).JumpSpeed = 6
	require.NoError(o.t, systems.Tune(o.app, e, now, func(p *stamina.Plugin) { p.Max = 250 }))
	require.NoError(o.t, systems.Apply(o.app, e, stamina.Set{Value: 31}, now))
	options := modifier.Options{Level: 2, Duration: 3 * time.Second, Strength: new(0.5), Tags: []string{"curse"}, Payload: modifier.Pack(uint16(99))}
	_, err := hex.ApplyWith(o.app, e, options, now)
	require.NoError(o.t, err)
	_, err = modifier.Boost.Apply(o.app, e, 1, modifier.UntilRemoved, now)
	require.NoError(o.t, err)
	require.NoError(o.t, forced.Apply(o.app, e, now, forced.Options{Tag: 5}, forced.Along("roll", 30), forced.Constant(mgl64.Vec3{1, 0, 0}, time.Second/2)))
	o.run(500 * time.Millisecond)
	return e
}
