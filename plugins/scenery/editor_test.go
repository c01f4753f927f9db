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
	"github.com/surefoot-go/surefoot/plugins/internal/duel"
	"github.com/surefoot-go/surefoot/plugins/lagcomp"
	"github.com/surefoot-go/surefoot/plugins/plugintest"
	"github.com/surefoot-go/surefoot/plugins/plugintest/harness"
	"github.com/surefoot-go/surefoot/plugins/scenery"
	"github.com/surefoot-go/surefoot/systems"
)

// hands is the input of a plugin that makes every kind of change. At is a place, or for a kick a velocity.
type hands struct {
	Wall, Floor, Pool, Remove, Door, Toss, Kick, Carry, Shoot bool `net:"press"`

	At       vec     `net:"min=-20,max=20,step=0.125"`
	Throttle float64 `net:"min=-1,max=1,step=0.25"`
	Rudder   float64 `net:"min=-1,max=1,step=0.25"`
	Steering bool
}

// purse is what building costs, and the last thing that went wrong.
type purse struct {
	Spent   int32
	Refusal scenery.Refusal
}

type fired struct{ lagcomp.Shot }

var wallSize, floorSize = vec{6, 3, 0.5}, vec{6, 0.5, 6}

var maker = ecs.Func("maker", func(app *ecs.App) error {
	input, wallet, editor := systems.Input[hands](app), systems.Predicted[purse](app), scenery.Edit(app)
	aimer, fire := lagcomp.Use(app), systems.Event[fired](app)
	return systems.OnMove(app, systems.Abilities, "maker", func(m *systems.Move) {
		in, p := input.Of(m), wallet.Of(m)
		note := func(err error) {
			if refusal, is := err.(scenery.Refusal); is { //nolint:errorlint // a refusal is never wrapped
				p.Refusal = refusal
			}
		}
		pay := func(_ components.NetID, err error) {
			if note(err); err == nil {
				p.Spent++
			}
		}
		for r := range editor.Refusals(m) {
			if r.Action == scenery.Building {
				p.Spent--
			}
		}
		if in.Shoot {
			fire.Emit(m, fired{aimer.Shot(m, 1)})
		}
		if in.Wall {
			pay(editor.Build(m, scenery.Body{Size: wallSize, Position: in.At}))
		}
		if in.Floor {
			pay(editor.Build(m, scenery.Body{Size: floorSize, Position: in.At}))
		}
		if in.Pool {
			pay(editor.Mark(m, collision.Zone{Size: vec{8, 8, 8}, Position: in.At, Water: true}))
		}
		if in.Toss {
			pay(editor.Toss(m, scenery.Loose{Radius: 0.25, Position: m.Start.Add(vec{0, 1, 0}), Velocity: in.At}))
		}
		if hit, met := m.Level().Ray(m.Start.Add(vec{0, 1, 0}), exact.Scale(m.View(), 30)); in.Remove && met && hit.Body != nil {
			note(editor.Remove(m, hit.Body.ID))
		}
		if in.Door && m.Level().Body(0) != nil && m.Level().Body(0).Name == "gate" {
			note(editor.Switch(m, "gate", !editor.IsOn(m, "gate")))
		}
		useLoose(m, editor, in, note)
		if ship, aboard := editor.Deck(m); aboard && in.Steering && ship.Form.Loose == 0 {
			ahead := exact.Forward(ship.Yaw)
			speed := exact.Dot(ship.Velocity, ahead) + exact.Mul(3*in.Throttle, m.Seconds)
			note(editor.Steer(m, ship.ID, exact.Scale(ahead, speed), 20*in.Rudder))
		}
	})
})

var grip = vec{0, 1, -0.8}

func useLoose(m *systems.Move, editor scenery.Editor, in *hands, note func(error)) {
	if !in.Kick && !in.Carry {
		return
	}
	object, found := editor.Held(m)
	if !found {
		object, found = editor.Nearest(m, 1.5)
	}
	if found && in.Kick {
		note(editor.Kick(m, object.ID, in.At, 0))
	} else if found {
		note(editor.Carry(m, object.ID, grip))
	}
}

func act(t *testing.T, p *harness.Player, in hands) {
	t.Helper()
	*harness.Own[hands](p) = in
	require.NoError(t, p.NextFrame())
}

func piecesOf(app *ecs.App) (all []ecs.Entity) {
	ecs.Each(app, func(e ecs.Entity, _ *components.Scenery) { all = append(all, e) })
	return all
}

// fickle is a rule that follows a variable.
func fickle(allows *bool) scenery.Editing {
	return scenery.Editing{Allow: func(*ecs.App, ecs.Entity, scenery.Change) bool { return *allows }}
}

func rival(d *duel.Duel, link duel.Link, at vec) *harness.Player {
	p := d.Enter(harness.PlayerConfig{Link: link.Conditions, FPS: link.FPS})
	_ = d.Server.Teleport(p.OnServer(), at)
	d.Play(1)
	p.Corrections = nil
	return p
}

func TestABuiltWallBlocksAtOnceAndStaysOneEntity(t *testing.T) {
	duel.Everywhere(t, func(t *testing.T, link duel.Link) {
		d := duel.New(t, link, maker)
		d.Input().Stick = north
		d.Play(1)
		spawned, despawned := harness.Listen[systems.Spawned](d.Owner.App), harness.Listen[systems.Despawned](d.Owner.App)
		z := float64(int(d.Body().Position[2]*8))/8 - 1
		act(t, d.Owner, hands{Wall: true, At: vec{0, 1.5, z}})
		require.Len(t, spawned.Who, 1)
		wall := spawned.Who[0]
		d.Owner.AfterFrame = func(time.Duration) {
			require.Equal(t, []ecs.Entity{wall}, piecesOf(d.Owner.App))
			pose, _ := scenery.PoseOf(d.Owner.App, wall)
			require.Equal(t, vec{0, 1.5, z}, pose.Position)
			hit, met := d.Owner.Client.Level().Ray(vec{0, 1, z + 1}, vec{0, 0, -2})
			require.True(t, met && hit.Body.ID == systems.IDOf(d.Owner.App, wall))
			require.GreaterOrEqual(t, d.Body().Position[2], z+0.25+d.Body().Capsule.Radius-0.001)
		}
		d.Play(1)
		require.Len(t, piecesOf(d.App), 1)
		assert.Equal(t, wall, d.Owner.Sees(piecesOf(d.App)[0]))
		assert.False(t, d.Observer.Sees(piecesOf(d.App)[0]).IsZero())
		assert.Len(t, spawned.Who, 1)
		assert.Empty(t, despawned.Who)
		d.Agrees(0)
	})
}

func TestAFloorBuiltInMidAirIsStoodOnWithoutABreak(t *testing.T) {
	duel.Everywhere(t, func(t *testing.T, link duel.Link) {
		d := duel.New(t, link, maker)
		d.Input().Jump = true
		d.Until(func() bool { return d.Body().Position[1] > 0.6 })
		act(t, d.Owner, hands{Floor: true, At: vec{0, 0.25, 0}})
		d.Until(func() bool { return d.Body().Grounded() })
		landed := harness.Listen[systems.Landed](d.Owner.App)
		d.Owner.AfterFrame = func(time.Duration) {
			deck, _ := scenery.DeckOf(d.Owner.App, d.Owner.Character())
			require.Equal(t, piecesOf(d.Owner.App), []ecs.Entity{deck})
			require.InDelta(t, 0.5, duel.Own[components.Shown](d).Position[1], 0.001)
		}
		d.Play(1.5)
		assert.Empty(t, landed.Events)
		assert.InDelta(t, 0.5, duel.OnProxy[components.Shown](d).Position[1], 0.01)
		d.Agrees(0)
	})
}

func TestAViewerWithAPieceOfItsOwnDrawsABuilderInTheRightPlace(t *testing.T) {
	d := duel.New(t, duel.Lag(144, 400*ms), maker)
	viewer := rival(d, duel.Lag(60, 400*ms), vec{15, 0, 0})
	act(t, d.Owner, hands{Floor: true, At: vec{0, -0.125, 0}})
	d.Play(0.3)
	act(t, viewer, hands{Floor: true, At: vec{15, 4, 5}})
	viewer.AfterFrame = func(time.Duration) {
		require.Less(t, exact.Len(harness.Seen[components.Shown](viewer, d.Owner.OnServer()).Position), 0.2)
	}
	d.Play(1.5)
	assert.InDelta(t, 0.125, d.Body().Position[1], 0.001)
}

func TestAZoneIsSwumInAtOnce(t *testing.T) {
	d := duel.New(t, rough, maker)
	act(t, d.Owner, hands{Pool: true})
	require.NoError(t, d.Owner.NextFrame())
	assert.Equal(t, components.Swimming, d.Body().Mode)
	d.Play(2)
	assert.Empty(t, d.Owner.Corrections)
}

func TestARefusedPieceGoesWithOneEventAndARefund(t *testing.T) {
	duel.Everywhere(t, func(t *testing.T, link duel.Link) {
		d := duel.New(t, link, maker, fickle(new(false)))
		refused := duel.Listen[scenery.Refused](d)
		d.Input().Stick = north
		act(t, d.Owner, hands{Wall: true, At: vec{0, 1.5, -1}})
		id := systems.IDOf(d.Owner.App, piecesOf(d.Owner.App)[0])
		assert.EqualValues(t, 1, duel.Own[purse](d).Spent)
		d.Play(1.5)
		want := []scenery.Refused{{Action: scenery.Building, Reason: scenery.ErrDenied, ID: id}}
		assert.Equal(t, duel.Heard[scenery.Refused]{Owner: want, Server: want}, *refused)
		assert.Empty(t, append(piecesOf(d.App), piecesOf(d.Owner.App)...))
		assert.Zero(t, duel.Own[purse](d).Spent)
		assert.Less(t, d.Body().Position[2], -3.0)
		d.Agrees(0)
	})
}

func TestAKindWithLimitsOfItsOwnKeepsTheAppsRule(t *testing.T) {
	d := duel.New(t, rough, maker, fickle(new(false)), systems.Kind{Name: "engineer", Plugins: []ecs.Plugin{maker, scenery.Editing{Reach: 20}}})
	require.NoError(t, d.Server.SetKind(d.Owner.OnServer(), "engineer"))
	d.Play(1)
	act(t, d.Owner, hands{Wall: true, At: vec{0, 1.5, -15}})
	assert.Len(t, piecesOf(d.Owner.App), 1)
	d.Play(1)
	assert.Empty(t, append(piecesOf(d.App), piecesOf(d.Owner.App)...))
}

type paint struct{ Colour uint8 }

var painted = ecs.Func("painted", func(app *ecs.App) error {
	systems.Replicated[paint](app)
	return nil
})

func TestARefusedRemovalBringsThePieceBackAndPutsTheCharacterOut(t *testing.T) {
	d := duel.New(t, duel.Lag(144, 400*ms), maker, painted, fickle(new(false)))
	block := build(t, d.App, vec{9, 4, 5}, vec{0, 2, -3})
	ecs.Set(d.App, block, paint{7})
	d.Play(5) // long enough to count as settled
	d.Input().Stick = north
	act(t, d.Owner, hands{Remove: true})
	assert.Empty(t, piecesOf(d.Owner.App))
	d.Until(func() bool { return d.Body().Position[2] < -1.2 })
	d.Play(1)
	assert.Equal(t, &paint{7}, harness.Seen[paint](d.Owner, block))
	assert.InDelta(t, -0.5+d.Body().Capsule.Radius, d.Body().Position[2], 0.01)
	d.Agrees(0)
}

func TestRivalsHaveOneWinner(t *testing.T) {
	for _, lead := range []float64{0, 0.02, 0.1} {
		t.Run(fmt.Sprint(lead), func(t *testing.T) {
			d := duel.New(t, rough, maker)
			other := rival(d, rough, vec{1, 0, 0})
			refused, accepted := harness.Listen[scenery.Refused](d.App), harness.Listen[scenery.Accepted](d.App)
			contest := func(own, others hands) {
				*duel.Own[hands](d) = own
				d.Play(lead)
				*harness.Own[hands](other) = others
				d.Play(1.5)
			}
			contest(hands{Wall: true, At: vec{0, 1.5, -3}}, hands{Wall: true, At: vec{1, 1.5, -3.125}})
			for _, app := range []*ecs.App{d.App, d.Owner.App, other.App, d.Observer.App} {
				require.Len(t, piecesOf(app), 1)
				assert.Equal(t, accepted.Events[0].ID, systems.IDOf(app, piecesOf(app)[0]))
			}
			assert.EqualValues(t, 1, duel.Own[purse](d).Spent+harness.Own[purse](other).Spent)

			contest(hands{Remove: true}, hands{Remove: true})
			require.Len(t, refused.Events, 2)
			assert.Equal(t, [2]scenery.Refusal{scenery.ErrTaken, scenery.ErrGone}, [2]scenery.Refusal{refused.Events[0].Reason, refused.Events[1].Reason})
			assert.Len(t, accepted.Events, 2)
			assert.Empty(t, append(piecesOf(d.Owner.App), piecesOf(other.App)...))
			assert.Empty(t, other.Corrections)
			d.Agrees(0)
		})
	}
}

func TestPiecesThatOnlyTouchOrCrossAreNoRivals(t *testing.T) {
	d := duel.New(t, rough, maker)
	for _, in := range []hands{{Wall: true, At: vec{0, 1.5, -3}}, {Wall: true, At: vec{6, 1.5, -3}}, {Wall: true, At: vec{0, 1.5, -3.5}}, {Floor: true, At: vec{0, 2.5, -4}}} {
		act(t, d.Owner, in)
	}
	d.Play(1)
	assert.Len(t, piecesOf(d.App), 4)
	act(t, d.Owner, hands{Wall: true, At: vec{6.5, 1.5, -3}})
	assert.Equal(t, purse{4, scenery.ErrTaken}, *duel.Own[purse](d))
}

func TestAClientCannotWallInTheMap(t *testing.T) {
	d := duel.New(t, duel.Lag(500, 20*ms), maker, scenery.Editing{Most: 45})
	act(t, d.Owner, hands{Wall: true, At: vec{0, 1.5, -10.5}})
	assert.Equal(t, purse{0, scenery.ErrOutOfReach}, *duel.Own[purse](d))

	d.Owner.BeforeFrame = func(time.Duration) {
		n := float64(duel.Own[purse](d).Spent)
		*duel.Own[hands](d) = hands{Wall: true, At: vec{0, 3 * float64(int(n)/16), 1 + float64(int(n)%16)/2}}
	}
	d.Play(2)
	assert.InDelta(t, 10+2*10, len(piecesOf(d.App)), 1, "a second's worth, and two seconds'")
	refused := harness.Listen[scenery.Refused](d.App)
	d.Play(4)
	assert.Len(t, piecesOf(d.App), 45)
	assert.Equal(t, scenery.ErrFull, refused.Events[0].Reason)
	require.NoError(t, d.Server.Despawn(piecesOf(d.App)[0]))
	d.Play(0.05)
	assert.LessOrEqual(t, len(piecesOf(d.App)), 45)
	d.Agrees(0)
}

func gated(t *testing.T) systems.Movement {
	movement := duel.Level(t, duel.Floor(100))
	movement.Level.Bodies = []collision.Body{{Name: "gate", Mesh: collision.Must(collision.NewMesh(collision.Box(vec{-9, 0, -6}, vec{9, 3, -1})))}}
	return movement
}

func TestADoorOpensAtOnce(t *testing.T) {
	duel.Everywhere(t, func(t *testing.T, link duel.Link) {
		d := duel.New(t, link, maker, gated(t))
		d.Input().Stick = north
		d.Play(1)
		act(t, d.Owner, hands{Door: true})
		last := d.Body().Position[2]
		d.Owner.AfterFrame = func(time.Duration) {
			require.False(t, d.Owner.Client.Level().IsOn(0))
			require.Less(t, d.Body().Position[2], last)
			last = d.Body().Position[2]
		}
		d.Play(2)
		d.Owner.AfterFrame = nil
		assert.False(t, d.Server.Level().IsOn(0) || d.Observer.Client.Level().IsOn(0))
		d.Agrees(0)
	})
}

func TestALockedDoorShutsAgainAndPutsTheCharacterOut(t *testing.T) {
	d := duel.New(t, duel.Lag(144, 500*ms), maker, gated(t), fickle(new(false)))
	d.Input().Stick = north
	d.Play(3)
	refused := harness.Listen[scenery.Refused](d.Owner.App)
	act(t, d.Owner, hands{Door: true})
	d.Until(func() bool { return d.Body().Position[2] < -1.5 })
	d.Play(1)
	assert.Equal(t, []scenery.Refused{{Action: scenery.Switching, Reason: scenery.ErrDenied}}, refused.Events)
	assert.True(t, d.Owner.Client.Level().IsOn(0))
	assert.InDelta(t, -1+d.Body().Capsule.Radius, d.Body().Position[2], 0.01)
	d.Agrees(0)
}

func TestAShotIsJudgedAmongItsShootersOwnChanges(t *testing.T) {
	d := duel.New(t, rough, maker)
	target := d.Spawn(vec{0, 0, -8})
	d.Play(1)
	var onServer, onOwner []string
	for app, results := range map[*ecs.App]*[]string{d.App: &onServer, d.Owner.App: &onOwner} {
		ecs.On(app, func(_ ecs.Entity, f fired) {
			hit, _ := lagcomp.Trace(app, f.Shot, lagcomp.Ray{Length: 20})
			*results = append(*results, map[bool]string{true: "target", false: "wall"}[systems.IDOf(app, hit.Character) == systems.IDOf(d.App, target)])
		})
	}
	for _, wait := range []float64{0, 1} {
		act(t, d.Owner, hands{Wall: true, At: vec{0, 1.5, -3}})
		act(t, d.Owner, hands{Shoot: true})
		d.Play(wait)
		act(t, d.Owner, hands{Shoot: true, Remove: true})
		act(t, d.Owner, hands{Shoot: true})
		d.Play(1)
	}
	want := []string{"wall", "wall", "target", "wall", "wall", "target"}
	assert.Equal(t, want, onServer)
	assert.Equal(t, want, onOwner)
	assert.Empty(t, piecesOf(d.App))
}

func TestAStallAfterAChangeCostsNothing(t *testing.T) {
	for _, allows := range []bool{true, false} {
		d := duel.New(t, duel.Lag(144, 200*ms), maker, fickle(&allows))
		act(t, d.Owner, hands{Wall: true, At: vec{0, 1.5, -3}})
		d.Play(0.12)
		d.Owner.Link.Stall(900 * ms)
		d.Input().Stick = north
		act(t, d.Owner, hands{Wall: true, At: vec{0, 1.5, 3}})
		d.Play(3)
		assert.Equal(t, allows, len(piecesOf(d.Owner.App)) == 2)
		assert.Equal(t, allows, d.Body().Position[2] > -3)
		d.Agrees(0)
	}
}

func TestTheServersOwnCharactersMakeChangesToo(t *testing.T) {
	allows := true
	d := duel.New(t, rough, maker, fickle(&allows))
	refused, npc := harness.Listen[scenery.Refused](d.App), d.Spawn(vec{5, 0, 0})
	*ecs.Get[hands](d.App, npc) = hands{Wall: true, At: vec{5, 1.5, -2}}
	ecs.Get[components.Input](d.App, npc).Stick = north
	d.Play(1)
	assert.InDelta(t, -1.75+d.Body().Capsule.Radius, ecs.Get[components.Movement](d.App, npc).Position[2], 0.001)
	assert.Len(t, piecesOf(d.Owner.App), 1)

	allows = false
	*ecs.Get[hands](d.App, npc) = hands{Remove: true}
	d.Play(1)
	assert.Equal(t, []ecs.Entity{npc}, refused.Who)
	assert.InDelta(t, -1.75+d.Body().Capsule.Radius, ecs.Get[components.Movement](d.App, npc).Position[2], 0.001)
}

func TestChangesInFlightSurviveARespawnOrANewLevel(t *testing.T) {
	d := duel.New(t, rough, maker, gated(t))
	for i := range 6 {
		act(t, d.Owner, hands{Wall: true, At: vec{0, 1.5, 2 + float64(i)}})
		d.Play(0.04 * float64(i))
		require.NoError(t, d.Server.Respawn(d.Owner.OnServer(), vec{}, 0))
		d.Play(1)
		require.Len(t, piecesOf(d.Owner.App), len(piecesOf(d.App)))
	}
	assert.NotEmpty(t, piecesOf(d.App))

	flat := duel.Level(t, duel.Floor(50)).Level
	d.Owner.Client.LoadLevel = func(string) (*collision.Level, error) { return flat, nil }
	d.Observer.Client.LoadLevel = d.Owner.Client.LoadLevel
	act(t, d.Owner, hands{Door: true, Floor: true, At: vec{0, 5, 0}})
	d.Play(0.15)
	require.NoError(t, d.Server.ChangeLevel("flat", flat))
	d.Play(1)
	assert.Empty(t, append(piecesOf(d.App), piecesOf(d.Owner.App)...))
}

func TestAMistakeInAStepIsReported(t *testing.T) {
	app, err := ecs.New(&systems.Server{}, ecs.Func("careless", func(app *ecs.App) error {
		editor := scenery.Edit(app)
		return systems.OnMove(app, systems.Abilities, "careless", func(m *systems.Move) {
			_, _ = editor.Build(m, scenery.Body{Size: wallSize, Material: "cheese"})
			_ = editor.Switch(m, "attic", true)
		})
	}))
	require.NoError(t, err)
	_, err = systems.ServerOf(app).Spawn(vec{}, 0)
	require.NoError(t, err)
	err = app.Update(time.Second / 60)
	assert.ErrorContains(t, err, `Material "cheese"`)
	assert.ErrorContains(t, err, `no body named "attic"`)
	duel.Refuses(t, scenery.Editing{Rate: -1}, "Rate")
}

func TestEveryChangePassesCheck(t *testing.T) {
	plugintest.Check(t, maker, plugintest.Level(gated(t).Level, vec{}), plugintest.Among(2), plugintest.Length(4*time.Second))
}

func sailing(t *testing.T, link duel.Link, plugins ...ecs.Plugin) (*duel.Duel, ecs.Entity) {
	d := duel.New(t, link, append(plugins, maker)...)
	ship := build(t, d.App, vec{8, 0.25, 14}, vec{0, 0.125, 2})
	d.Play(1.5)
	return d, ship
}

func TestAHelmAnswersAtOnce(t *testing.T) {
	duel.Everywhere(t, func(t *testing.T, link duel.Link) {
		d, ship := sailing(t, link)
		mate := rival(d, link, vec{3, 0.25, 5})
		aboard := func(p *harness.Player, character ecs.Entity) vec {
			pose, _ := scenery.PoseOf(p.App, p.Sees(ship))
			return pose.ToLocal(harness.Seen[components.Shown](p, character).Position)
		}
		stood := aboard(d.Owner, d.Owner.OnServer())
		began := d.Owner.Client.Time()
		act(t, d.Owner, hands{Steering: true, Throttle: 1})
		pose, _ := scenery.PoseOf(d.Owner.App, d.Owner.Sees(ship))
		assert.Negative(t, pose.Velocity[2])

		d.Play(2)
		// Half of 3 m/s² times the square of the time, less the half of a frame that a step in speed lags.
		seconds := (d.Owner.Client.Time() - began).Seconds()
		pose, _ = scenery.PoseOf(d.Owner.App, d.Owner.Sees(ship))
		assert.InDelta(t, 2-1.5*seconds*seconds, pose.Position[2], 3*seconds*max(1/link.FPS, 0.017)/2+0.1)

		*duel.Own[hands](d) = hands{Steering: true, Rudder: 1}
		d.Owner.AfterFrame = func(time.Duration) {
			for _, p := range []*harness.Player{d.Owner, mate} {
				require.InDelta(t, 0, exact.Distance(stood, aboard(p, d.Owner.OnServer())), 0.01)
				require.InDelta(t, 0, exact.Distance(vec{3, 0.125, 3}, aboard(p, mate.OnServer())), 0.01)
			}
		}
		d.Play(3)
		*duel.Own[hands](d) = hands{}
		d.Play(2)
		own, _ := scenery.PoseOf(d.Owner.App, d.Owner.Sees(ship))
		truth := d.Server.LevelAt(d.Owner.Client.Time()).Body(int(d.ServerBody().Deck) - 1).Path.At(d.Owner.Client.Time())
		assert.InDelta(t, 0, exact.Distance(own.Position, truth.Position), 0.005)
		assert.Empty(t, append(d.Owner.Corrections, mate.Corrections...))
	})
}

func TestTheServerCanTakeTheHelmAway(t *testing.T) {
	allows := true
	d, ship := sailing(t, rough, fickle(&allows))
	refused := harness.Listen[scenery.Refused](d.Owner.App)
	act(t, d.Owner, hands{Steering: true, Throttle: 1})
	d.Play(2)
	require.NoError(t, scenery.Steer(d.App, ship, mgl64.Vec3{}, 0))
	d.Play(1)
	require.Len(t, refused.Events, 1)
	assert.Equal(t, scenery.ErrContested, refused.Events[0].Reason)
	pose, _ := scenery.PoseOf(d.Owner.App, d.Owner.Sees(ship))
	assert.InDelta(t, -3*0.75, pose.Velocity[2], 0.3, "it has set off again from rest, a round trip later")

	allows = false
	require.NoError(t, scenery.Steer(d.App, ship, mgl64.Vec3{}, 0))
	stopped, _ := scenery.PoseOf(d.App, ship)
	d.Play(2)
	*duel.Own[hands](d) = hands{}
	d.Agrees(0)
	pose, _ = scenery.PoseOf(d.Owner.App, d.Owner.Sees(ship))
	assert.InDelta(t, 0, exact.Distance(stopped.Position, pose.Position), 0.001)
}

func TestCharactersOfOneAccountShareTheirMost(t *testing.T) {
	d := duel.New(t, rough, maker, scenery.Editing{Most: 2})
	for i, account := range []uint64{7, 7, 7, 8} {
		e := d.Spawn(vec{})
		ecs.Set(d.App, e, components.Account{ID: account})
		*ecs.Get[hands](d.App, e) = hands{Wall: true, At: vec{0, 1.5, float64(2 + i)}}
		d.Play(0.1)
		assert.Len(t, piecesOf(d.App), []int{1, 2, 2, 3}[i])
		require.NoError(t, d.Server.Despawn(e))
	}
}

// A speed of zero times a direction has negative zeros.
func TestADeckThatStopsWithNegativeZerosCorrectsNobody(t *testing.T) {
	d := duel.New(t, rough, maker)
	deck, err := scenery.Build(d.App, scenery.Body{Size: vec{20, 0.2, 20}, Position: vec{0, 0.1, 0}})
	require.NoError(t, err)
	require.NoError(t, scenery.Steer(d.App, deck, vec{1, 0, 0}, 0))
	d.Play(1)
	stopped := exact.Scale(vec{-1, 0, -1}, 0)
	require.NoError(t, scenery.Steer(d.App, deck, stopped, stopped[0]))
	d.Play(1)
	_, aboard := scenery.DeckOf(d.App, d.Owner.OnServer())
	assert.True(t, aboard)
	d.Agrees(0)
}
