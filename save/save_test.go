package save_test

import (
	"math"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/plugins/forced"
	"github.com/surefoot-go/surefoot/plugins/ladder"
	"github.com/surefoot-go/surefoot/plugins/modifier"
	"github.com/surefoot-go/surefoot/plugins/plugintest/harness"
	"github.com/surefoot-go/surefoot/plugins/stamina"
	"github.com/surefoot-go/surefoot/save"
	"github.com/surefoot-go/surefoot/systems"
)

// sequel adds things that sort before rpg's, so every index differs.
func sequel() []ecs.Plugin {
	return rpg(
		systems.Kind{Name: "archer"},
		modifier.Kind{Name: "ague", Tags: []string{"ailment"}, Levels: []modifier.Level{{Speed: new(0.1)}}},
		forced.Clip{Name: "backflip", Curve: forced.Curve{{Time: time.Second, Offset: mgl64.Vec3{0, 0, 9}}}},
		modifier.Plugin{Instances: 24},
		ladder.Plugin{},
	)
}

func TestARestoredCharacterGoesOnBitForBit(t *testing.T) {
	for name, plugins := range map[string][]ecs.Plugin{"the same game": rpg(), "a later game": sequel()} {
		t.Run(name, func(t *testing.T) {
			here, there := start(t, rpg()...), start(t, plugins...)
			there.spawn("", mgl64.Vec3{50, 0, 0})
			there.run(7 * time.Second)
			original := here.busyKnight()
			restored := there.load(here.save(original))

			assert.Equal(t, "knight", systems.KindOf(there.app, restored))
			assert.Equal(t, score{7}, *ecs.Get[score](there.app, restored))
			assert.Equal(t, 6.0, ecs.Get[components.Settings](there.app, restored).JumpSpeed)
			assert.Equal(t, ecs.Get[components.Clock](here.app, original).Random, ecs.Get[components.Clock](there.app, restored).Random)
			ecs.Get[components.Input](here.app, original).Stick = mgl64.Vec2{1, 0}
			ecs.Get[components.Input](there.app, restored).Stick = mgl64.Vec2{1, 0}
			for range 1500 {
				require.Equal(t, here.movement(original), there.movement(restored))
				require.Equal(t, hex.Level(here.app, original), hex.Level(there.app, restored))
				require.Equal(t, ecs.Get[stamina.State](here.app, original), ecs.Get[stamina.State](there.app, restored))
				here.run(tick)
				there.run(tick)
			}
			assert.Equal(t, 250.0, ecs.Get[stamina.State](there.app, restored).Value, "the tuned maximum")
		})
	}
}

func TestSavingARestoredCharacterGivesTheSameBytes(t *testing.T) {
	here, there := start(t, rpg()...), start(t, rpg()...)
	there.run(time.Second)
	data := here.save(here.busyKnight())
	assert.Equal(t, data, there.save(there.load(data)))
	assert.Less(t, len(data), 1500, "it must fit a ticket")
}

func TestRestoredModifiersKeepTheirOptionsAndCanBeEnded(t *testing.T) {
	here, there := start(t, rpg()...), start(t, sequel()...)
	e := there.load(here.save(here.busyKnight()))
	list := modifier.List(there.app, e, nil)
	require.Len(t, list, 2)
	assert.Equal(t, 2500*time.Millisecond, list[0].Left)
	assert.Equal(t, 3*time.Second, list[0].Duration)
	assert.Equal(t, 0.5, list[0].Strength)
	assert.Equal(t, modifier.Pack(uint16(99)), list[0].Payload)
	assert.Equal(t, modifier.UntilRemoved, list[1].Left)

	require.NoError(t, modifier.Cleanse(there.app, e, systems.Immediate(), "curse"))
	require.NoError(t, modifier.Boost.Clear(there.app, e, systems.Immediate()))
	assert.Empty(t, modifier.List(there.app, e, nil))
}

func TestModifiersGoBetweenPoolsOfTwoSizes(t *testing.T) {
	large, small := start(t, hex), start(t, hex, modifier.Plugin{Instances: 4})
	e := large.spawn("", mgl64.Vec3{})
	for level, d := range []time.Duration{5 * time.Second, time.Second} {
		_, err := hex.Apply(large.app, e, level+1, d, systems.Immediate())
		require.NoError(t, err)
	}
	moved := small.load(large.save(e))
	back := large.load(small.save(moved))
	for _, want := range []int{2, 1, 1, 1, 1, 0} {
		assert.Equal(t, want, hex.Level(small.app, moved))
		assert.Equal(t, want, hex.Level(large.app, back))
		small.run(time.Second)
		large.run(time.Second)
	}
}

func TestAGameThatLacksSomethingIsToldWhat(t *testing.T) {
	here := start(t, rpg()...)
	original := here.busyKnight()
	there := start(t, modifier.Plugin{}, forced.Plugin{})
	e, missing := there.loadWithout(here.save(original))
	assert.Subset(t, missing, []string{
		`kind "knight"`, "tunable parameter stamina.Plugin.Max", "type stamina.State", "type save_test.score", `forced curve "roll"`, `modifier "hex"`,
	})
	assert.Equal(t, here.movement(original), there.movement(e))
	assert.Equal(t, 1, modifier.Boost.Level(there.app, e))
	assert.False(t, ecs.Get[forced.State](there.app, e).Overridden)
}

func predicted[T any](initial T) ecs.Plugin {
	return ecs.Func("state", func(app *ecs.App) error {
		systems.Predicted[T](app).Default(initial)
		return nil
	})
}

func TestFieldsGoByName(t *testing.T) {
	var data []byte
	{
		type mana struct {
			Level, Gone uint8
			Big         int64
			pool        float32
			Runes       [2]int8
			Spent       float64
		}
		here := start(t, predicted(mana{Spent: 5}))
		e := here.spawn("", mgl64.Vec3{})
		*ecs.Get[mana](here.app, e) = mana{Level: 3, Gone: 1, Big: math.MinInt64, pool: 0.1, Runes: [2]int8{0, -4}}
		data = here.save(e)
	}
	type mana struct {
		New, Spent float64
		Runes      [3]int16
		pool       float32
		Big        int16
		Level      uint32
	}
	there := start(t, predicted(mana{New: 9, Spent: 5, Big: 2}))
	e, missing := there.loadWithout(data)
	assert.Equal(t, mana{New: 9, Runes: [3]int16{0, -4, 0}, pool: 0.1, Big: 2, Level: 3}, *ecs.Get[mana](there.app, e))
	assert.Equal(t, []string{"room for -9223372036854775808 in save_test.mana.Big (int16)", "field save_test.mana.Gone"}, missing)
}

func TestZerosInAnArrayDoNotTakeALaterDefault(t *testing.T) {
	var data []byte
	{
		type slot struct{ Ammo [2]int32 }
		type bag struct {
			Slots [2]slot
			Keys  [500]bool
			Due   [2]time.Duration `save:"time"`
		}
		here := start(t, predicted(bag{}))
		e := here.spawn("", mgl64.Vec3{})
		ecs.Get[bag](here.app, e).Slots[0].Ammo[1] = 1
		data = here.save(e)
		assert.Less(t, len(data), 400, "an empty array takes little room")
	}
	type slot struct {
		Ammo [3]int32
		Wear int8
	}
	type bag struct {
		Slots [3]slot
		Keys  [2]bool
		Due   [2]time.Duration `save:"time"`
	}
	full := slot{Ammo: [3]int32{30, 30, 30}, Wear: 5}
	there := start(t, predicted(bag{Slots: [3]slot{full, full, full}, Keys: [2]bool{true, true}, Due: [2]time.Duration{1, 1}}))
	there.run(time.Second)
	want := bag{Slots: [3]slot{{Ammo: [3]int32{0, 1, 30}, Wear: 5}, {Ammo: [3]int32{0, 0, 30}, Wear: 5}, full}}
	assert.Equal(t, want, *ecs.Get[bag](there.app, there.load(data)), "only what is new has its default")
}

func TestStateThatRefersToTheMatch(t *testing.T) {
	type memory struct {
		Self, Other components.NetID
		Friend      components.ClientID
		Times       struct{ Due, Now, Never time.Duration } `save:"time"`
		Cache       [2]struct{ Index int }                  `save:"-"`
	}
	here, there := start(t, predicted(memory{})), start(t, predicted(memory{}))
	other, e := here.spawn("", mgl64.Vec3{}), here.spawn("", mgl64.Vec3{})
	here.run(time.Second)
	there.run(4 * time.Second)
	m := ecs.Get[memory](here.app, e)
	*m = memory{Self: systems.IDOf(here.app, e), Other: systems.IDOf(here.app, other), Friend: 3}
	m.Times.Due, m.Times.Now, m.Cache[1].Index = 3*time.Second, time.Second, 4

	restored := there.load(here.save(e))
	want := memory{Self: systems.IDOf(there.app, restored)}
	want.Times.Due, want.Times.Now = 6*time.Second, 4*time.Second
	assert.Equal(t, want, *ecs.Get[memory](there.app, restored))
}

func TestSettingsFollowTheKindButForTheCharactersOwn(t *testing.T) {
	faster := components.DefaultSettings()
	faster.Gait.Speed = 8
	here, there := start(t), start(t, systems.Movement{Settings: &faster})
	e := here.spawn("", mgl64.Vec3{})
	ecs.Get[components.Settings](here.app, e).AirJumps = 2
	faster.AirJumps = 2
	assert.Equal(t, faster, *ecs.Get[components.Settings](there.app, there.load(here.save(e))))
}

func TestARiderIsPutWhereItsDeckIsNow(t *testing.T) {
	plank, err := collision.NewMesh(collision.Box(mgl64.Vec3{-2, -1, -2}, mgl64.Vec3{2, 0, 2}))
	require.NoError(t, err)
	path := collision.Shuttle{From: mgl64.Vec3{0, 5, 0}, To: mgl64.Vec3{40, 5, 0}, Period: 20 * time.Second, Spin: 20}
	ferry, gate := collision.Body{Name: "ferry", Mesh: plank, Path: path}, collision.Body{Name: "gate", Mesh: plank}
	with := func(bodies ...collision.Body) offline {
		return start(t, systems.Movement{Level: &collision.Level{Solid: plank, Bodies: bodies}})
	}
	here, there := with(ferry), with(gate, ferry)
	e := here.spawn("", mgl64.Vec3{1, 5, 1})
	here.run(time.Second)
	there.run(6 * time.Second)
	data := here.save(e)
	restored := there.load(data)
	there.run(time.Second)
	here.run(6 * time.Second)
	assert.Equal(t, uint16(2), there.movement(restored).Deck)
	assert.InDelta(t, 0, there.movement(restored).Position.Sub(here.movement(e).Position).Len(), 1e-6)

	_, missing := with(gate).loadWithout(data)
	assert.Equal(t, []string{`body "ferry", on which the character stood`}, missing)
}

func TestAClimberStaysOnItsLadder(t *testing.T) {
	tall := ladder.Ladder{Foot: mgl64.Vec3{0, 0, -1}, Height: 20}
	earlierMode := ecs.Func("modes", func(app *ecs.App) error {
		systems.Mode(app, "abseil", func(*systems.Move) {})
		return nil
	})
	here := start(t, ladder.Plugin{Ladders: []ladder.Ladder{tall}})
	there := start(t, earlierMode, ladder.Plugin{Ladders: []ladder.Ladder{{Foot: mgl64.Vec3{9, 0, 9}, Height: 2}, tall}})
	e := here.spawn("", mgl64.Vec3{})
	ecs.Get[components.Input](here.app, e).Stick = mgl64.Vec2{0, -1}
	here.run(2 * time.Second)
	require.Greater(t, here.movement(e).Position[1], 2.0)

	restored := there.load(here.save(e))
	there.run(time.Second)
	assert.Equal(t, uint16(2), ecs.Get[ladder.State](there.app, restored).Ladder)
	assert.Equal(t, here.movement(e).Position[1], there.movement(restored).Position[1])
	_, missing := start(t).loadWithout(here.save(e))
	assert.Contains(t, missing, `mode "ladder"`)
}

func TestATeleportJustBeforeTheSaveStillEndsAForcedMove(t *testing.T) {
	here, there := start(t, rpg()...), start(t, rpg()...)
	e := here.busyKnight()
	require.NoError(t, here.Teleport(e, mgl64.Vec3{9, 0, 9}))
	restored := there.load(here.save(e))
	there.run(time.Second)
	assert.Equal(t, mgl64.Vec3{9, there.movement(restored).Position[1], 9}, there.movement(restored).Position)
}

func TestARestoredPlayerIsNeverCorrected(t *testing.T) {
	here := start(t, rpg()...)
	data := here.save(here.busyKnight())
	match, err := harness.New(harness.Config{Plugins: sequel})
	require.NoError(t, err)
	config := harness.PlayerConfig{}
	config.Link.RTT = 120 * time.Millisecond
	player, err := match.Join(config)
	require.NoError(t, err)
	viewer, err := match.Join(harness.PlayerConfig{})
	require.NoError(t, err)
	saved, err := save.Open(match.App, data)
	require.NoError(t, err)
	require.NoError(t, saved.Restore(player.OnServer()))

	require.NoError(t, match.Run(time.Second))
	assert.True(t, harness.Own[forced.State](player).Overridden)
	assert.Equal(t, 2, hex.Level(player.App, player.Character()))
	assert.Equal(t, 2, hex.Level(viewer.App, viewer.Sees(player.OnServer())))
	require.NoError(t, match.Run(3*time.Second))
	assert.Zero(t, hex.Level(player.App, player.Character()))
	assert.Empty(t, player.Corrections)
}

func TestMistakesAreNamed(t *testing.T) {
	type wrong struct {
		Count int `save:"time"`
	}
	o := start(t, predicted(wrong{}))
	_, err := save.Character(o.app, o.spawn("", mgl64.Vec3{}))
	assert.ErrorContains(t, err, `save_test.wrong.Count: its save tag is "time"`)

	o = start(t)
	_, err = save.Character(o.app, ecs.Entity{})
	assert.ErrorContains(t, err, "is not a character")
	e := o.spawn("", mgl64.Vec3{})
	saved, err := save.Open(o.app, o.save(e))
	require.NoError(t, err)
	assert.ErrorContains(t, saved.Restore(ecs.Entity{}), "is not a character")
	ecs.Get[components.Movement](o.app, e).Yaw = math.NaN()
	_, err = save.Character(o.app, e)
	assert.ErrorContains(t, err, "components.Movement.Yaw is NaN")

	client, err := ecs.New(&systems.Client{})
	require.NoError(t, err)
	_, err = save.Open(client, nil)
	assert.ErrorContains(t, err, "only a server")
}
