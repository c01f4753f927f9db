package lagcomp_test

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/net/simlink"
	"github.com/surefoot-go/surefoot/plugins/lagcomp"
	"github.com/surefoot-go/surefoot/plugins/plugintest/harness"
	"github.com/surefoot-go/surefoot/systems"
)

// scorer notes by how much each shot passes the middle of a target, in the server's judgement.
type scorer struct {
	errors []float64
	hits   int
}

func score(app *ecs.App, target ecs.Entity) *scorer {
	s := &scorer{}
	ecs.On(app, func(_ ecs.Entity, f fired) {
		if hit, _ := lagcomp.Trace(app, f.Shot, far); hit.Character == target {
			s.hits++
		}
		for _, hit := range lagcomp.Overlap(app, f.Shot, 1000, nil) {
			if hit.Character == target {
				s.errors = append(s.errors, hit.Pose.Position.Add(vec{0, eye, 0}).Sub(f.Shot.Origin).Cross(f.Shot.Direction).Len())
			}
		}
	})
	return s
}

func (s *scorer) quantile(share float64) float64 {
	slices.Sort(s.errors)
	return s.errors[int(share*float64(len(s.errors)-1))]
}

// snipe has a strafing player shoot at the middle of a target.
func (g game) snipe(p *harness.Player, target ecs.Entity, automatic bool) {
	var next time.Duration
	p.BeforeFrame = func(time.Duration) {
		harness.Own[components.Input](p).Stick = paceAt(g.Now() + 900*ms)
		aimAt(p.App, p.Character(), p.Sees(target))
		if gun := harness.Own[trigger](p); automatic {
			gun.Hold = true
		} else if g.Now() >= next {
			gun.Pull, next = true, g.Now()+107*ms
		}
	}
}

func TestShotsLandWhereTheyWereAimed(t *testing.T) {
	const ground, deck = 0, -45
	for _, c := range []struct {
		name            string
		link            simlink.Conditions
		fps             float64
		shooter, target float64
		automatic       bool
		p95             float64
	}{
		{"no jitter or loss", lagged, 144, ground, -20, false, 0.015},
		{"on the ground", rough, 144, ground, -20, false, 0.02},
		{"at 30 fps", rough, 30, ground, -20, false, 0.02},
		{"automatic fire in combined moves", rough, 240, ground, -20, true, 0.03},
		{"target on a platform", rough, 144, -25, deck, false, 0.02},
		{"shooter on a platform", rough, 30, deck, -25, false, 0.02},
		{"both on a platform", rough, 144, deck, deck - 10, false, 0.02},
	} {
		t.Run(c.name, func(t *testing.T) {
			level := &collision.Level{
				Solid: mesh(t, collision.Box(vec{-200, -1, -30}, vec{200, 0, 30})),
				Bodies: []collision.Body{{
					Name: "deck", Mesh: mesh(t, collision.Box(vec{-60, -1, -70}, vec{60, 0, -35})),
					Path: collision.Shuttle{To: vec{20, 0, 0}, Period: 10 * second},
				}},
			}
			g := newGame(t, nil, level, gun)
			shooter, target := g.join(vec{0, 0, c.shooter}, c.link, c.fps), g.join(vec{0, 0, c.target}, c.link, 90)
			require.Equal(t, c.target <= deck, harness.Own[components.Movement](target).Deck != 0)
			g.pace(target)
			g.snipe(shooter, target.OnServer(), c.automatic)
			s := score(g.App, target.OnServer())
			g.Play(60 * second)

			t.Logf("%d of %d hit; error in mm: median %.1f, 95%% %.1f, worst %.1f",
				s.hits, len(s.errors), 1e3*s.quantile(0.5), 1e3*s.quantile(0.95), 1e3*s.quantile(1))
			require.Greater(t, len(s.errors), 400)
			assert.Equal(t, len(s.errors), s.hits)
			assert.Less(t, s.quantile(0.95), c.p95)
			assert.Empty(t, shooter.Corrections)
		})
	}
}

func TestWithNoRewindTheSameShotsMiss(t *testing.T) {
	g := newGame(t, nil, nil, gun, lagcomp.Plugin{MaxRewind: 1})
	shooter, target := g.join(vec{}, rough, 144), g.join(vec{0, 0, -20}, rough, 90)
	g.pace(target)
	g.snipe(shooter, target.OnServer(), false)
	s := score(g.App, target.OnServer())
	g.Play(60 * second)
	t.Logf("%d of %d hit; error in mm: median %.0f, 95%% %.0f, worst %.0f", s.hits, len(s.errors), 1e3*s.quantile(0.5), 1e3*s.quantile(0.95), 1e3*s.quantile(1))
	assert.Greater(t, s.quantile(0.5), 1.0)
}

func TestNPCsAndHostsHitWhatIsShown(t *testing.T) {
	for _, hosted := range []bool{false, true} {
		g := newGame(t, &systems.Server{Hosted: hosted}, nil, gun)
		shooter, client, npc := g.Spawn(vec{}), g.join(vec{0, 0, -20}, rough, 90), g.Spawn(vec{0, 0, 20})
		g.pace(client)
		target := client.OnServer()
		require.NoError(t, g.App.AddSystem(ecs.Input, "ai", func(time.Duration) error {
			ecs.Get[components.Input](g.App, npc).Stick = paceAt(g.Now())
			ecs.Get[components.Input](g.App, shooter).Stick = paceAt(g.Now() + 900*ms)
			ecs.Get[trigger](g.App, shooter).Hold = true
			aimAt(g.App, shooter, target)
			return nil
		}))
		for _, target = range []ecs.Entity{client.OnServer(), npc} {
			s := score(g.App, target)
			g.Play(5 * second)
			assert.Greater(t, s.hits, 40)
			assert.Less(t, s.quantile(1), 0.005, "hosted: %v", hosted)
		}
	}
}

func TestTheTimeCostsFewBitsAndNoCombining(t *testing.T) {
	var carried int64
	send := func(plugins ...ecs.Plugin) systems.Stats {
		g := newGame(t, nil, nil, plugins...)
		p, sent := g.join(vec{}, rough, 240), int64(0)
		carried = 0
		p.BeforeFrame = func(dt time.Duration) {
			harness.Own[components.Input](p).Yaw += 90 * dt.Seconds()
			if saved := harness.Own[components.SavedMoves](p); saved.Sent > sent {
				sent, carried = saved.Sent, carried+saved.Sent-saved.Acknowledged
			}
		}
		g.Play(30 * second)
		return p.Client.Stats()
	}
	without, with := send(), send(lagcomp.Plugin{})
	bits := 8 * (float64(with.BytesOut) - float64(without.BytesOut))
	t.Logf("%.0f bits more in a packet of %d bytes, or %.1f for each move in it",
		bits/float64(with.PacketsOut), without.BytesOut/without.PacketsOut, bits/float64(carried))
	assert.Equal(t, without.Moves, with.Moves)
	assert.Less(t, bits/float64(carried), 4.0)
}
