package scenery_test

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
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/net/simlink"
	"github.com/surefoot-go/surefoot/plugins/attach"
	"github.com/surefoot-go/surefoot/plugins/modifier"
	"github.com/surefoot-go/surefoot/plugins/plugintest/harness"
	"github.com/surefoot-go/surefoot/plugins/scenery"
	"github.com/surefoot-go/surefoot/systems"
)

// voyage is a match on a ship high over the ground. Its places are from the middle of the deck.
type voyage struct {
	*harness.Test
	t    *testing.T
	ship ecs.Entity
	fps  float64
	crew []*harness.Player
}

func newVoyage(t *testing.T, fps float64, plugins ...ecs.Plugin) *voyage {
	settings := components.DefaultSettings()
	settings.Blocks = true
	settings.Standable = true
	match := harness.Start(t, harness.Config{Plugins: func() []ecs.Plugin {
		other := systems.Kind{Name: "other", Plugins: []ecs.Plugin{scenery.Plugin{}}}
		return append([]ecs.Plugin{systems.Movement{Settings: &settings}, scenery.Plugin{}, attach.Plugin{}, modifier.Plugin{}, other}, plugins...)
	}})
	return &voyage{Test: match, t: t, ship: build(t, match.App, vec{30, 0.5, 30}, vec{0, 99.75, 0}), fps: fps}
}

func (v *voyage) steer(velocity vec) { require.NoError(v.t, scenery.Steer(v.App, v.ship, velocity, 0)) }

// board joins a player who is put on the ship at once.
func (v *voyage) board(place vec) *harness.Player {
	isFirst := true
	ecs.On(v.App, func(character ecs.Entity, _ systems.Joined) {
		if isFirst {
			isFirst = false
			pose, _ := scenery.PoseOf(v.App, v.ship)
			require.NoError(v.t, v.Server.Respawn(character, pose.ToWorld(place.Add(vec{0, 0.25, 0})), 0))
		}
	})
	p := v.Enter(harness.PlayerConfig{FPS: v.fps, Link: simlink.Conditions{RTT: 150 * ms, Jitter: 15 * ms, Loss: 0.03}})
	v.Play(time.Second)
	v.crew = append(v.crew, p)
	return p
}

func (v *voyage) endsAt(p *harness.Player, want vec, within float64) {
	v.t.Helper()
	v.Play(3 * time.Second)
	pose, _ := scenery.PoseOf(v.App, v.ship)
	// A character's world time is not quite the server's.
	state, clock := harness.OnServer[components.Movement](p), harness.OnServer[components.Clock](p)
	pose.Position = exact.AddScaled(pose.Position, pose.Velocity, (clock.World - v.Server.Time()).Seconds())
	got := pose.ToLocal(state.Position).Sub(vec{0, 0.25, 0})
	assert.Less(v.t, exact.Distance(got, want), within, "it is at %.2f", got)
	for _, p := range v.crew {
		assert.Empty(v.t, p.Corrections)
	}
}

// underWay runs a test on ships that go every way.
func underWay(t *testing.T, test func(v *voyage, velocity vec)) {
	for _, velocity := range []vec{{}, {0, 0, -3}, {0, 0, -20}, {0, 0, 3}, {0, 0, 20}, {8, 0, 0}, {4, 2, -4}} {
		for _, fps := range []float64{30, 144} {
			t.Run(fmt.Sprint(velocity, fps), func(t *testing.T) { test(newVoyage(t, fps), velocity) })
		}
	}
}

func TestOneWhoJoinsAShipUnderWayStaysWhereItIsPut(t *testing.T) {
	underWay(t, func(v *voyage, velocity vec) {
		v.steer(velocity)
		v.Play(2 * time.Second)
		v.endsAt(v.board(vec{1, 0, 1}), vec{1, 0, 1}, 0.01)
	})
}

func TestAJumpAtAShipmateEndsAsOnLand(t *testing.T) {
	underWay(t, func(v *voyage, velocity vec) {
		v.steer(velocity)
		p := v.board(vec{})
		v.board(vec{0, 0, -1.2})
		for _, stick := range []mgl64.Vec2{north, {}} { // at it, and then beside it
			input := harness.Own[components.Input](p)
			input.Jump = true
			input.Stick = stick
			v.Play(800 * ms)
			harness.Own[components.Input](p).Stick = mgl64.Vec2{}
			v.endsAt(p, vec{0, 0, -0.52}, 0.05)
		}
	})
}

func TestAHeadOnADeckCarriesThroughAChangeOfHelmAndAJump(t *testing.T) {
	underWay(t, func(v *voyage, velocity vec) {
		v.board(vec{})
		top := v.board(vec{0, 1.85, 0})
		v.steer(velocity)
		v.endsAt(top, vec{0, 1.76, 0}, 0.02)
		harness.Own[components.Input](top).Jump = true
		v.endsAt(top, vec{0, 1.76, 0}, 0.02)
	})
}

func TestAPassengerWhoIsPutOffComesDownOnTheShip(t *testing.T) {
	for _, knock := range []vec{{}, {0, 4, 0}} {
		underWay(t, func(v *voyage, velocity vec) {
			v.steer(velocity)
			p, carrier := v.board(vec{3, 0, 0}), v.board(vec{})
			require.NoError(v.t, attach.Mount(v.App, p.OnServer(), carrier.OnServer(), vec{1, 1.5, 0}, systems.Acknowledged()))
			v.Play(time.Second)
			if knock == (vec{}) {
				require.NoError(v.t, attach.Dismount(v.App, p.OnServer(), systems.Acknowledged()))
			} else {
				require.NoError(v.t, modifier.Knockback(v.App, p.OnServer(), knock, systems.Acknowledged()))
			}
			_, err := modifier.Stun.Apply(v.App, p.OnServer(), 1, time.Second, systems.Acknowledged())
			require.NoError(v.t, err)
			v.endsAt(p, vec{1, 0, 0}, 0.05)
		})
	}
}

func TestAChangeOfKindInAJumpLandsWhereItBegan(t *testing.T) {
	underWay(t, func(v *voyage, velocity vec) {
		v.steer(velocity)
		p := v.board(vec{})
		harness.Own[components.Input](p).Jump = true
		v.Play(300 * ms)
		require.NoError(v.t, v.Server.SetKind(p.OnServer(), "other"))
		v.endsAt(p, vec{}, 0.1)
	})
}

func TestAPassengersPlaceOnDeckHoldsThroughAChangeOfCourse(t *testing.T) {
	v := newVoyage(t, 144)
	p, viewer := v.board(vec{3, 0, 4}), v.board(vec{-3, 0, 0})
	for _, course := range []vec{{10, 0, 0}, {-10, 0, 0}} {
		require.NoError(t, scenery.Steer(v.App, v.ship, course, 3*course[0]))
		for range 30 {
			v.Play(20 * ms)
			for app, e := range map[*ecs.App]ecs.Entity{v.App: p.OnServer(), p.App: p.Character(), viewer.App: viewer.Sees(p.OnServer())} {
				place, aboard := scenery.PlaceOnDeck(app, e)
				require.True(t, aboard)
				require.Less(t, exact.Distance(place, vec{3, 0.25, 4}), 0.01)
			}
		}
	}
	_, aboard := scenery.PlaceOnDeck(v.App, v.Spawn(vec{500, 0, 0}))
	assert.False(t, aboard)
}

func TestAChangeOfCourseTakesARiderThroughZonesAshoreAndNoneAboard(t *testing.T) {
	const aboard, ashore = 1, 2
	crossings := map[uint16]int{}
	v := newVoyage(t, 144, ecs.Func("zones", func(app *ecs.App) error {
		return systems.OnMove(app, systems.Finish, "zones", func(m *systems.Move) {
			for z := range scenery.Crossed(m) {
				crossings[z.Tag]++
			}
		})
	}))
	v.board(vec{})
	trap, err := scenery.Mark(v.App, collision.Zone{Size: vec{0.4, 1, 1}, Position: vec{-1, 100.5, 0}, Tag: aboard})
	require.NoError(t, err)
	_, err = scenery.Mark(v.App, collision.Zone{Size: vec{0.1, 1, 1}, Position: vec{0.6, 100.5, 0}, Tag: ashore})
	require.NoError(t, err)
	v.Play(time.Second)
	v.steer(vec{15, 0, 0})
	require.NoError(t, scenery.Steer(v.App, trap, vec{15, 0, 0}, 0))
	v.Play(time.Second)
	assert.Zero(t, crossings[aboard])
	assert.Positive(t, crossings[ashore])
}

func TestAHeldObjectStaysInHandThroughAChangeOfCourse(t *testing.T) {
	var ball components.NetID
	var moves int
	var strays float64
	grip := vec{0, 1, -0.6}
	v := newVoyage(t, 144, ecs.Func("hands", func(app *ecs.App) error {
		editor := scenery.Edit(app)
		return systems.OnMove(app, systems.Abilities, "hands", func(m *systems.Move) {
			if held, holds := editor.Held(m); holds {
				moves++
				strays = max(strays, exact.Distance(held.Position, m.State.Position.Add(grip)))
			} else {
				_ = editor.Carry(m, ball, grip) // until the ball has come
			}
		})
	}))
	e, err := scenery.Toss(v.App, scenery.Loose{Radius: 0.2, Position: vec{0, 100.2, -1}})
	require.NoError(t, err)
	ball = systems.IDOf(v.App, e)
	v.board(vec{})
	v.steer(vec{6, 0, 0})
	v.Play(time.Second)
	assert.Greater(t, moves, 100)
	assert.Less(t, strays, 0.15, "it trails by one move's travel")
}
