package scenery_test

import (
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/plugins/internal/duel"
	"github.com/surefoot-go/surefoot/plugins/ladder"
	"github.com/surefoot-go/surefoot/plugins/lagcomp"
	"github.com/surefoot-go/surefoot/plugins/mantle"
	"github.com/surefoot-go/surefoot/plugins/plugintest/harness"
	"github.com/surefoot-go/surefoot/plugins/scenery"
	"github.com/surefoot-go/surefoot/plugins/slide"
	"github.com/surefoot-go/surefoot/plugins/wallrun"
	"github.com/surefoot-go/surefoot/systems"
)

type order struct {
	Build bool `net:"press"`
}

func builder(pieces func(m *systems.Move, editor scenery.Editor)) ecs.Plugin {
	return ecs.Func("builder", func(app *ecs.App) error {
		input, editor := systems.Input[order](app), scenery.Edit(app)
		return systems.OnMove(app, systems.Abilities, "builder", func(m *systems.Move) {
			if input.Of(m).Build {
				pieces(m, editor)
			}
		})
	})
}

// The right answer is the same run on a piece that the server took over long before.
func TestTraversalGoesOnAsTheServersPieceTakesOver(t *testing.T) {
	for name, c := range map[string]struct {
		plugin ecs.Plugin
		body   scenery.Body
		zone   *collision.Zone
		// The character runs for some seconds, and then jumps, or else slides.
		runUp float64
		jump  bool
	}{
		"mantle":  {plugin: mantle.Plugin{}, body: scenery.Body{Size: vec{6, 1.8, 9}, Position: vec{0, 0.9, -5}}, jump: true},
		"wallrun": {plugin: wallrun.Plugin{}, body: scenery.Body{Size: vec{1, 6, 30}, Position: vec{0.9, 3, -12}}, runUp: 0.6, jump: true},
		"slide":   {plugin: slide.Plugin{MinSpeed: 3}, body: scenery.Body{Size: vec{6, 0.2, 30}, Position: vec{0, 0, -12}}, runUp: 0.6},
		"ladder": {
			plugin: ladder.Plugin{}, body: scenery.Body{Size: vec{6, 9, 1}, Position: vec{0, 4.5, -1.2}},
			zone: &collision.Zone{Size: vec{1, 9, 0.6}, Position: vec{0, 4.5, -0.5}, Tag: collision.LadderTag},
		},
	} {
		t.Run(name, func(t *testing.T) {
			run := func(age float64) (path []vec, used bool) {
				d := duel.New(t, duel.Lag(100, 400*ms), c.plugin, builder(func(m *systems.Move, editor scenery.Editor) {
					_, _ = editor.Build(m, c.body)
					if c.zone != nil {
						_, _ = editor.Mark(m, *c.zone)
					}
				}))
				duel.Own[order](d).Build = age > 0
				d.Play(2)
				d.Input().Stick = north
				d.Play(c.runUp / 2)
				duel.Own[order](d).Build = age == 0
				d.Play(c.runUp/2 + 0.05)
				d.Input().Jump = c.jump
				if in := duel.Own[slide.Input](d); in != nil {
					in.Slide = true
				}
				d.Owner.AfterFrame = func(time.Duration) {
					path = append(path, duel.Own[components.Shown](d).Position)
					sliding := duel.Own[slide.State](d)
					used = used || d.Body().Mode != components.Walking && d.Body().Mode != components.Falling || sliding != nil && sliding.Sliding
				}
				d.Play(1.2)
				assert.Empty(t, d.Owner.Corrections)
				return path, used
			}
			old, _ := run(2)
			fresh, used := run(0)
			require.True(t, used)
			for i := 20; i < len(old); i++ {
				require.Less(t, exact.Distance(old[i], fresh[i]), 0.06, "frame %d: %v, %v", i, old[i], fresh[i])
			}
		})
	}
}

func TestAProjectileStopsAtAWallThatHasOnlyJustBeenBuilt(t *testing.T) {
	type dart struct{}
	stopped := map[bool]float64{}
	d := duel.New(t, rough, maker, ecs.Func("darts", func(app *ecs.App) error {
		input, aimer := systems.Input[order](app), lagcomp.Use(app)
		darts := lagcomp.Projectiles(app, func(f *lagcomp.Flight[dart]) bool {
			_, hit := f.Advance(lagcomp.Ray{})
			stopped[systems.ServerOf(app) != nil] = f.Position[2]
			return !hit && f.Age < 2
		})
		return systems.OnMove(app, systems.Abilities, "darts", func(m *systems.Move) {
			if input.Of(m).Build {
				darts.Launch(m, aimer.Shot(m, 1), 20, dart{})
			}
		})
	}))
	for _, z := range []float64{-9, -6, -4.5, -3} {
		duel.Own[order](d).Build = true
		d.Play(0.05)
		act(t, d.Owner, hands{Wall: true, At: vec{0, 1.5, z}})
		d.Play(1.5)
		assert.InDelta(t, z+0.25, stopped[true], 0.01)
		assert.InDelta(t, z+0.25, stopped[false], 0.01)
	}
}

func TestACrateKeepsItsPlaceOnAShipThatAPlayerSteers(t *testing.T) {
	for _, link := range []duel.Link{duel.Lag(20, 0), rough} {
		d, ship := sailing(t, link)
		mate := rival(d, link, vec{3, 0.25, 3})
		crate := toss(t, d.App, scenery.Loose{Radius: 0.25, Solid: true, Position: vec{-2, 0.5, 4}})
		d.Play(1)
		var aside, down float64
		for _, p := range []*harness.Player{d.Owner, mate} {
			p.AfterFrame = func(time.Duration) {
				pose, _ := scenery.PoseOf(p.App, p.Sees(ship))
				at := pose.ToLocal(placeOf(p.App, p.Sees(crate)))
				aside, down = max(aside, mgl64.Vec2{at[0] + 2, at[2] - 2}.Len()), max(down, 0.375-at[1])
			}
		}
		act(t, d.Owner, hands{Steering: true, Throttle: 1})
		d.Play(2)
		act(t, d.Owner, hands{Steering: true, Rudder: 1})
		d.Play(1.5)
		assert.Less(t, aside, 0.2)
		assert.Less(t, down, 0.01)
	}
}

func TestAHostBuildsCarriesAndKicksInItsOwnFrame(t *testing.T) {
	m := harness.Start(t, harness.Config{Server: &systems.Server{Hosted: true}, TickRate: 75, Plugins: func() []ecs.Plugin { return []ecs.Plugin{maker} }})
	guest, host := m.Enter(harness.PlayerConfig{Link: rough.Conditions}), m.Spawn(vec{9, 0, 0})
	for _, in := range []hands{{Toss: true}, {Carry: true}} {
		*ecs.Get[hands](m.App, host) = in
		m.Play(14 * ms)
		require.Len(t, piecesOf(m.App), 1)
	}
	ball := piecesOf(m.App)[0]
	ecs.Get[components.Input](m.App, host).Stick = north
	m.Play(time.Second)
	for _, end := range []struct {
		app        *ecs.App
		host, ball ecs.Entity
	}{{m.App, host, ball}, {guest.App, guest.Sees(host), guest.Sees(ball)}} {
		assertNear(t, ecs.Get[components.Shown](end.app, end.host).Position.Add(grip), placeOf(end.app, end.ball), 0.001)
	}
	from := placeOf(m.App, ball)
	*ecs.Get[hands](m.App, host) = hands{Kick: true, At: vec{9, 0, 0}}
	m.Play(14 * ms)
	assertNear(t, from.Add(vec{9.0 / 75, 0, 0}), placeOf(m.App, ball), 0.02)
}

func TestAHeldObjectGoesThroughATeleportWithItsHolder(t *testing.T) {
	d := duel.New(t, rough, maker)
	act(t, d.Owner, hands{Toss: true})
	act(t, d.Owner, hands{Carry: true})
	d.Play(1)
	require.NoError(t, d.Server.Teleport(d.Owner.OnServer(), vec{500, 0, 0}))
	d.Play(1.5)
	act(t, d.Owner, hands{Kick: true})
	d.Play(3)
	assertNear(t, vec{500, 0.25, -0.8}, placeOf(d.App, piecesOf(d.App)[0]), 0.01)
}

func TestACrateGoesAlongWhenItsDeckIsShifted(t *testing.T) {
	d, ship := sailing(t, rough, builder(func(m *systems.Move, editor scenery.Editor) {
		deck, _ := editor.Deck(m)
		_ = editor.Steer(m, deck.ID, vec{0, 3, 0}, 0)
	}))
	crate := toss(t, d.App, scenery.Loose{Radius: 0.25, Solid: true, Position: vec{-2, 0.5, 4}})
	isAboard := func() {
		t.Helper()
		d.Play(2)
		for app, e := range map[*ecs.App][2]ecs.Entity{d.App: {ship, crate}, d.Owner.App: {d.Owner.Sees(ship), d.Owner.Sees(crate)}} {
			pose, _ := scenery.PoseOf(app, e[0])
			assertNear(t, vec{-2, 0.375, 2}, pose.ToLocal(placeOf(app, e[1])), 0.02)
		}
	}
	isAboard()
	require.NoError(t, scenery.Place(d.App, ship, vec{40, 5, 0}, 90))
	isAboard()
	// The server hears of the ascent when the ship is 2 m up.
	d.Owner.Link.Stall(700 * ms)
	duel.Own[order](d).Build = true
	isAboard()
	assert.Greater(t, placeOf(d.App, ship)[1], 9.0)
	assert.Empty(t, d.Owner.Corrections)
}
