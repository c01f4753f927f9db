package lagcomp_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/plugins/attach"
	"github.com/surefoot-go/surefoot/plugins/lagcomp"
	"github.com/surefoot-go/surefoot/systems"
)

// requireEachIsHit aims a short shot through the top of every character that a blast over the whole level
// finds, and returns how many those are.
func requireEachIsHit(t *testing.T, app *ecs.App, shot lagcomp.Shot) int {
	shot.Origin = vec{0, 50, 0}
	all := lagcomp.Overlap(app, shot, 1000, nil)
	for _, want := range all {
		shot.Origin, shot.Direction = want.Pose.Position.Add(vec{0, want.Pose.Capsule.Height + 0.05, 0}), vec{0, -1, 0}
		hit, _ := lagcomp.Trace(app, shot, lagcomp.Ray{Length: 0.1, Skip: func(e ecs.Entity) bool { return e != want.Character }})
		require.Equal(t, want.Character, hit.Character)
	}
	return len(all)
}

func TestAVolleyHitsCharactersThatWereMadeOrResizedDuringIt(t *testing.T) {
	type grow struct{ Height float64 }
	g := newGame(t, nil, nil, gun, ecs.Func("grow", func(app *ecs.App) error {
		return systems.Effect(app, func(m *systems.Move, e grow) { m.State.Capsule.Height = e.Height })
	}))
	var last ecs.Entity
	for i := range 50 {
		last = g.Spawn(vec{float64(i % 7 * 3), 0, float64(i / 7 * 3)})
		ecs.Get[components.Input](g.App, last).Stick[0] = 1
	}
	for range 3 {
		g.Play(300 * ms)
		require.Equal(t, 50, requireEachIsHit(t, g.App, lagcomp.Shot{}))
	}
	g.Spawn(vec{-30, 0, 0})
	require.Equal(t, 51, requireEachIsHit(t, g.App, lagcomp.Shot{}))
	require.NoError(t, systems.Apply(g.App, last, grow{6}, systems.Immediate()))
	require.Equal(t, 51, requireEachIsHit(t, g.App, lagcomp.Shot{}))
}

func TestPassengersAreHitThroughChainsOfSeatsAndChangesOfRide(t *testing.T) {
	g := newGame(t, nil, nil, gun, attach.Plugin{})
	shooter := g.join(vec{0, 0, 40}, lagged, 60)
	var all []ecs.Entity
	for i := range 24 {
		all = append(all, g.Spawn(vec{float64(i % 3 * 5), 0, float64(i / 3 * 30)}))
	}
	g.Play(second)
	mount := func(rider, carrier ecs.Entity, seat vec) {
		require.NoError(t, attach.Mount(g.App, rider, carrier, seat, systems.Immediate()))
	}
	play := func(d time.Duration) {
		for range d / (100 * ms) {
			g.Play(100 * ms)
			shot := lagcomp.Shot{Shooter: systems.IDOf(g.App, shooter.OnServer()), WorldTime: g.Server.Time(), ProxyTime: g.Server.Time() - 300*ms}
			require.Equal(t, len(all), requireEachIsHit(t, g.App, shot))
		}
	}
	for i := 0; i < len(all); i += 3 {
		ecs.Get[components.Input](g.App, all[i]).Stick[0] = 1
		mount(all[i+1], all[i], vec{12, 1, 0})
		mount(all[i+2], all[i+1], vec{0, 1, 12})
	}
	play(4 * second)
	mount(all[1], shooter.OnServer(), vec{0, 2, 0})
	require.NoError(t, attach.Dismount(g.App, all[4], systems.Immediate()))
	require.NoError(t, g.Server.Teleport(shooter.OnServer(), vec{-200, 0, 0}))
	play(2 * second)
}
