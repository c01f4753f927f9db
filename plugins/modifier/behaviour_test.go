package modifier_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/plugins/modifier"
	"github.com/surefoot-go/surefoot/plugins/plugintest"
	"github.com/surefoot-go/surefoot/plugins/plugintest/harness"
	"github.com/surefoot-go/surefoot/save"
	"github.com/surefoot-go/surefoot/systems"
)

type hook = func(m *systems.Move, on modifier.Active)

func behaving(b modifier.Behaviour) func(*ecs.App) modifier.Behaviour {
	return func(*ecs.App) modifier.Behaviour { return b }
}

func behaved(name string, period time.Duration, b modifier.Behaviour) modifier.Kind {
	return modifier.Kind{Name: name, Period: period, Levels: []modifier.Level{{}}, Behave: behaving(b)}
}

// logged is a kind that notes each start, tick and end, with the instance's payload, time left and stacks.
func logged(period time.Duration) (modifier.Kind, *[]string) {
	var lines []string
	note := func(what string) hook {
		return func(_ *systems.Move, on modifier.Active) {
			number, _ := modifier.Unpack[int](on.Payload)
			lines = append(lines, fmt.Sprint(what, " ", number, " ", on.Left, " x", on.Stacks))
		}
	}
	return behaved("logged", period, modifier.Behaviour{Start: note("start"), Tick: note("tick"), End: note("end")}), &lines
}

func numbered(number int, d time.Duration) modifier.Options {
	return modifier.Options{Duration: d, Payload: modifier.Pack(number)}
}

var frames = []time.Duration{ms, 7 * ms, second / 60, 125 * ms, 250 * ms}

// The right answer comes from a list of the instances that is walked a millisecond at a time.
func TestStartsTicksAndEndsAreTheSameAtAnyFrameRate(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 10 {
		period, lasts := time.Duration(1+random.IntN(20))*10*ms, make([]time.Duration, 1+random.IntN(8))
		var want []string
		for i := range lasts {
			lasts[i] = time.Duration(1+random.IntN(100)) * 10 * ms
			want = append(want, fmt.Sprint("start ", i, " ", lasts[i], " x", i+1))
		}
		for now, stacks := ms, len(lasts); now <= second; now += ms {
			for i, d := range lasts {
				if now <= d && now%period == 0 {
					want = append(want, fmt.Sprint("tick ", i, " ", d-now, " x", stacks))
				}
			}
			for i, d := range lasts {
				if now == d {
					stacks--
					want = append(want, fmt.Sprint("end ", i, " 0s x", stacks))
				}
			}
		}
		for _, frame := range frames {
			kind, got := logged(period)
			o := newOffline(t, 0, kind)
			for i, d := range lasts {
				o.give(kind, numbered(i, d))
			}
			o.play(1100*ms, frame)
			require.Equal(t, want, *got, "in frames of %v", frame)
		}
	}
}

func TestTimedEndlessAndHeldInstancesTickAtAnyPeriod(t *testing.T) {
	for _, frame := range frames {
		ticks := map[time.Duration]int{}
		kind := behaved("burn", second/3, modifier.Behaviour{Tick: func(_ *systems.Move, on modifier.Active) { ticks[on.Duration]++ }})
		o := newOffline(t, 0, stepping(systems.Prepare, kind, func(m *systems.Move, stack modifier.Stack) { stack.Hold(m, 1) }))
		o.apply(kind, 1, second)
		o.apply(kind, 1, modifier.UntilRemoved)
		o.play(2*second, frame)
		assert.Equal(t, map[time.Duration]int{second: 3, modifier.UntilRemoved: 6, 0: 6}, ticks, "in frames of %v", frame)
	}
}

func TestEndRunsOnceHoweverAnInstanceEnds(t *testing.T) {
	kind, lines := logged(time.Hour)
	kind.Limit, kind.Tags = 2, []string{"curse"}
	holding := false
	o := newOffline(t, 0, stepping(systems.Prepare, kind, func(m *systems.Move, stack modifier.Stack) {
		if holding {
			stack.Hold(m, 1)
		}
	}))
	heard := diary(o.app)
	expect := func(want ...string) {
		t.Helper()
		assert.Equal(t, want, *lines)
		*lines = nil
	}
	o.give(kind, numbered(1, second))
	two := o.give(kind, numbered(2, 2*second))
	o.give(kind, numbered(3, 3*second))
	o.give(kind, numbered(4, ms)) // the weakest never starts
	expect("start 1 1s x1", "start 2 2s x2", "end 1 1s x1", "start 3 3s x2")
	require.NoError(t, modifier.Remove(o.app, two, immediate))
	o.give(kind, numbered(5, second))
	require.NoError(t, modifier.Cleanse(o.app, o.e, immediate, "curse"))
	expect("end 2 2s x1", "start 5 1s x2", "end 3 3s x1", "end 5 1s x0")
	for _, holding = range []bool{true, false} {
		o.play(100*ms, 10*ms)
	}
	expect("start 0 0s x1", "end 0 0s x0")
	assert.Equal(t, slices.Repeat([]string{"logged[added 1]", "logged[removed 1]"}, 2), *heard)
}

func TestAnEndMayStartAnotherInstanceAtItsVeryInstant(t *testing.T) {
	for _, frame := range frames {
		second, lines := logged(40 * ms)
		first := modifier.Kind{Name: "fuse", Levels: []modifier.Level{{}}, Behave: func(app *ecs.App) modifier.Behaviour {
			next := modifier.Use(app, second)
			return modifier.Behaviour{End: func(m *systems.Move, _ modifier.Active) { _, _ = next.Add(m, 1, time.Second) }}
		}}
		o := newOffline(t, 0, first)
		o.apply(first, 1, 130*ms)
		o.play(250*ms, frame)
		assert.Equal(t, []string{"start 0 1s x1", "tick 0 960ms x1", "tick 0 920ms x1", "tick 0 880ms x1"}, *lines, "in frames of %v", frame)
	}
}

func TestATickThatRemovesInstancesIsTheirLast(t *testing.T) {
	for _, frame := range frames {
		var left []time.Duration
		kind := behaved("burn", 20*ms, modifier.Behaviour{Tick: func(_ *systems.Move, on modifier.Active) {
			if left = append(left, on.Left); len(left) == 1 {
				on.Remove()
			} else if len(left) == 4 {
				on.Clear()
			}
		}})
		o := newOffline(t, 0, kind)
		for _, d := range []time.Duration{100 * ms, 200 * ms, 300 * ms} {
			o.apply(kind, 1, d)
		}
		o.play(second, frame)
		assert.Equal(t, []time.Duration{80 * ms, 180 * ms, 280 * ms, 160 * ms}, left)
	}
}

func TestHooksThatAddAndRemoveAtRandomLeaveEveryStartWithOneEnd(t *testing.T) {
	random, live := rand.New(rand.NewPCG(3, 4)), map[modifier.Handle]bool{}
	var stacks []modifier.Stack
	calm, starts := false, 0
	meddle := func(m *systems.Move, _ modifier.Active) {
		switch stack, act := stacks[random.IntN(len(stacks))], random.IntN(16); {
		case calm:
		case act < 4:
			_, err := stack.Add(m, 1+random.IntN(3), time.Duration(1+random.IntN(300))*ms)
			require.NoError(t, err)
		case act == 4:
			stack.Clear(m)
		}
	}
	whileLive := func(m *systems.Move, on modifier.Active) {
		require.True(t, live[on.Handle])
		meddle(m, on)
	}
	b := modifier.Behaviour{Tick: whileLive, Steer: whileLive, Adjust: whileLive, Finish: whileLive}
	b.Start = func(m *systems.Move, on modifier.Active) {
		require.False(t, live[on.Handle])
		live[on.Handle] = true
		starts++
		meddle(m, on)
	}
	b.End = func(m *systems.Move, on modifier.Active) {
		require.True(t, live[on.Handle])
		delete(live, on.Handle)
		meddle(m, on)
	}
	kinds := modifier.Kinds{graded("a", 3), graded("b", 3), graded("plain", 3)}
	for i := range kinds[:2] {
		kinds[i].Behave, kinds[i].Period, kinds[i].Limit, kinds[i].Resolve = behaving(b), 30*ms, 1+2*i, modifier.Sum
	}
	o := newOffline(t, 0, kinds, modifier.Plugin{Instances: 4}, ecs.Func("stacks", func(app *ecs.App) error {
		for _, kind := range kinds {
			stacks = append(stacks, modifier.Use(app, kind))
		}
		return nil
	}))
	heard := map[modifier.ID]uint8{}
	change := func(id modifier.ID, from, to uint8) {
		require.Equal(t, heard[id], from)
		heard[id] = to
	}
	ecs.On(o.app, func(_ ecs.Entity, e modifier.Added) { change(e.Kind, 0, e.Level) })
	ecs.On(o.app, func(_ ecs.Entity, e modifier.Changed) { change(e.Kind, e.From, e.To) })
	ecs.On(o.app, func(_ ecs.Entity, e modifier.Removed) { change(e.Kind, e.Level, 0) })
	for range 2000 {
		o.apply(kinds[random.IntN(3)], 1, 200*ms)
		o.play(100*ms, time.Duration(20+random.IntN(80))*ms)
		require.Len(t, live, kinds[0].Stacks(o.app, o.e)+kinds[1].Stacks(o.app, o.e))
		for _, kind := range kinds {
			require.EqualValues(t, kind.Level(o.app, o.e), heard[kind.ID()], kind.Name)
		}
	}
	calm = true
	o.play(second, 50*ms)
	assert.Empty(t, live)
	assert.Greater(t, starts, 2000)
}

func TestAMoveSeesTheStrongestInstanceAndAllTheOthers(t *testing.T) {
	var leader modifier.Active
	var all []components.NetID
	kind := behaved("hex", 0, modifier.Behaviour{Steer: func(_ *systems.Move, on modifier.Active) {
		leader, all = on, nil
		for instance := range on.All() {
			all = append(all, instance.Source)
		}
	}})
	kind.Resolve, kind.Levels = modifier.Sum, make([]modifier.Level, 9)
	o := newOffline(t, 0, kind)
	for i, strength := range []float64{2, 2, 1} {
		o.give(kind, modifier.Options{Level: 2, Duration: second, Strength: &strength, Source: components.NetID(101 + i)})
		o.play(10*ms, 10*ms)
	}
	assert.Equal(t, []components.NetID{101, 102, 103}, all)
	assert.Equal(t, "102 2 990ms 2 3 6", fmt.Sprint(leader.Source, leader.Strength, leader.Left, leader.Level, leader.Stacks, leader.Resolved))
}

func TestBehavioursRunInOrderOfPriorityAndName(t *testing.T) {
	var order string
	var kinds modifier.Kinds
	for i, name := range []string{"a", "b", "c", "d"} {
		kinds = append(kinds, behaved(name, 0, modifier.Behaviour{Steer: func(*systems.Move, modifier.Active) { order += name }}))
		kinds[i].Priority = []int{1, 0, 1, -1}[i]
	}
	o := newOffline(t, 0, kinds)
	for _, kind := range slices.Backward(kinds) {
		o.apply(kind, 1, second)
	}
	o.play(10*ms, 10*ms)
	assert.Equal(t, "dbac", order)
}

func TestABehaviourChangesNoScaleOrTimer(t *testing.T) {
	var ends []mgl64.Vec3
	for _, behave := range []func(*ecs.App) modifier.Behaviour{nil, behaving(modifier.Behaviour{End: func(*systems.Move, modifier.Active) {}})} {
		kind := graded("chill", 5)
		kind.Behave = behave
		o := newOffline(t, 0, kind)
		heard := diary(o.app)
		ecs.Get[components.Input](o.app, o.e).Stick = forward
		o.apply(kind, 5, 530*ms)
		o.apply(kind, 2, 777*ms)
		o.play(second, 50*ms)
		ends = append(ends, o.state().Position)
		assert.Equal(t, []string{"chill[added 5]", "chill[5 to 2]", "chill[removed 2]"}, *heard)
	}
	assert.Equal(t, ends[0], ends[1])
}

func TestRewrittenInputIsKeptWithinAPlayersLimits(t *testing.T) {
	stick := mgl64.Vec2{30, 40}
	kind := behaved("pull", 0, modifier.Behaviour{Steer: func(m *systems.Move, _ modifier.Active) { m.Input.Stick = stick }})
	o := newOffline(t, 0, kind)
	o.apply(kind, 1, time.Minute)
	o.play(second, 10*ms)
	assert.InDeltaSlice(t, []float64{3, 0, 4}, o.state().Velocity[:], 1e-6)
	stick[0] = math.NaN()
	assert.ErrorContains(t, o.app.Update(10*ms), `step "modifier.steer" wrote input that is not finite`)
}

func TestASaveKeepsTheTimeToTheNextTick(t *testing.T) {
	for _, lasts := range []time.Duration{time.Minute, modifier.UntilRemoved} {
		kind, lines := logged(second)
		o := newOffline(t, 0, kind)
		o.apply(kind, 1, lasts)
		o.play(1700*ms, 10*ms)
		data, err := save.Character(o.app, o.e)
		require.NoError(t, err)

		o, *lines = newOffline(t, 0, kind), nil
		saved, err := save.Open(o.app, data)
		require.NoError(t, err)
		require.NoError(t, saved.Restore(o.e))
		o.play(290*ms, 10*ms)
		assert.Empty(t, *lines)
		o.play(10*ms, 10*ms)
		assert.Len(t, *lines, 1)
	}
}

// counted is a kind that counts in predicted state and in events.
type counted struct{ Starts, Ticks, Ends uint8 }

var counting = modifier.Kind{Name: "counting", Period: 100 * ms, Limit: 2, Levels: []modifier.Level{{}}, Behave: func(app *ecs.App) modifier.Behaviour {
	state, ticked := systems.Predicted[counted](app), systems.Event[counted](app)
	return modifier.Behaviour{
		Start: func(m *systems.Move, _ modifier.Active) { state.Of(m).Starts++ },
		End:   func(m *systems.Move, _ modifier.Active) { state.Of(m).Ends++ },
		Tick: func(m *systems.Move, _ modifier.Active) {
			state.Of(m).Ticks++
			ticked.Emit(m, counted{})
		},
	}
}}

func TestABehaviourWithStateFollowsTheRules(t *testing.T) {
	plugintest.Check(t, counting, plugintest.Length(3*second))
}

func TestEachEndHearsEachTickOnce(t *testing.T) {
	atEachRate(t, func(t *testing.T, config harness.PlayerConfig) {
		p := newTarget(t, config, counting).run()
		onServer, onOwner := harness.Listen[counted](p.match.App), harness.Listen[counted](p.App)
		p.apply(counting, 1, second, acknowledged)
		p.agrees(0)
		assert.Equal(t, counted{1, 10, 1}, *harness.OnServer[counted](p.Player))
		assert.Len(t, onServer.Events, 10)
		assert.Len(t, onOwner.Events, 10)
	})
}

func TestNoTickIsLostWhileTheServerHoldsACharacterStill(t *testing.T) {
	p := newTarget(t, lagged, counting, systems.Kind{Name: "wolf", Plugins: []ecs.Plugin{counting}})
	p.apply(counting, 1, second, immediate)
	p.play(300 * ms)
	require.NoError(t, p.match.Server.SetKind(p.OnServer(), "wolf"))
	p.play(900 * ms)
	assert.Equal(t, counted{1, 10, 1}, *harness.OnServer[counted](p.Player))
}

func TestABehaviourNeedsItsKindAmongACharactersPlugins(t *testing.T) {
	o := newOffline(t, 0, counting, systems.Kind{Name: "sheep", Plugins: []ecs.Plugin{modifier.Plugin{}}})
	o.apply(counting, 1, time.Minute)
	require.NoError(t, systems.ServerOf(o.app).SetKind(o.e, "sheep"))
	o.play(second, 10*ms)
	assert.Zero(t, counting.Level(o.app, o.e))
	_, err := counting.Apply(o.app, o.e, 1, second, immediate)
	assert.ErrorContains(t, err, `kind "sheep" lacks the plugin that gives it its effect: list the modifier.Kind among`)
}

func TestEachVersionOfAKindHasItsOwnPeriod(t *testing.T) {
	quick := counting
	quick.Period = 20 * ms
	for _, plugins := range [][]ecs.Plugin{
		{quick, using("user", counting)},
		{counting, systems.Kind{Name: "wolf", Plugins: []ecs.Plugin{quick}}},
	} {
		o := newOffline(t, 0, plugins...)
		if _, isKind := plugins[1].(systems.Kind); isKind {
			require.NoError(t, systems.ServerOf(o.app).SetKind(o.e, "wolf"))
		}
		o.apply(counting, 1, second)
		o.play(2*second, 10*ms)
		assert.Equal(t, counted{1, 50, 1}, *ecs.Get[counted](o.app, o.e))
	}
}

func TestABadBehaviourIsRefusedByName(t *testing.T) {
	with := func(edit func(*modifier.Kind)) modifier.Kind {
		kind := counting
		edit(&kind)
		return kind
	}
	other := with(func(k *modifier.Kind) { k.Behave = behaving(modifier.Behaviour{}) })
	for want, plugins := range map[string][]ecs.Plugin{
		`"counting" has a Tick and no Period`:       {with(func(k *modifier.Kind) { k.Period = 0 })},
		`"counting" has a Period of 1ns, want 10ms`: {with(func(k *modifier.Kind) { k.Period = 1 })},
		`"counting" has versions with different`:    {counting, systems.Kind{Name: "wolf", Plugins: []ecs.Plugin{other}}},
		`once: give each version the same Behave`:   {with(func(k *modifier.Kind) { k.Behave = nil }), using("user", counting)},
	} {
		_, err := ecs.New(append(plugins, &systems.Server{})...)
		assert.ErrorContains(t, err, want)
	}
}

func TestAGameWithNoBehaviourHasNoStepForOne(t *testing.T) {
	schedule := fmt.Sprint(newOffline(t, 0, counting).app.Schedule())
	assert.Contains(t, schedule, modifier.RestrictStep)
	assert.NotContains(t, schedule, modifier.SteerStep)
	assert.NotContains(t, schedule, modifier.FinishStep)
}

// busy returns a character with instances of a kind that has every function, and reads every instance in Steer.
func busy(t testing.TB, instances int) offline {
	nothing := func(*systems.Move, modifier.Active) {}
	kind := behaved("busy", 50*ms, modifier.Behaviour{
		Start: nothing, End: nothing, Tick: nothing, Adjust: nothing, Finish: nothing,
		Steer: func(m *systems.Move, on modifier.Active) {
			for instance := range on.All() {
				m.Input.Yaw += instance.Strength
			}
		},
	})
	kind.Limit = 48
	o := newOffline(t, 0, kind, modifier.Plugin{Instances: 48})
	for range instances {
		o.apply(kind, 1, modifier.UntilRemoved)
	}
	o.play(second, 10*ms)
	return o
}

func TestABehaviourAllocatesNothing(t *testing.T) {
	if testing.Short() {
		t.Skip("the race detector empties pools")
	}
	o := busy(t, 5)
	assert.Zero(t, testing.AllocsPerRun(20, func() { o.play(50*ms, 10*ms) }))
}

func BenchmarkBehaviour(b *testing.B) {
	for _, instances := range []int{0, 4, 40} {
		b.Run(fmt.Sprint(instances, " instances"), func(b *testing.B) {
			o := busy(b, instances)
			for b.Loop() {
				o.play(second/60, second/60)
			}
		})
	}
}

// Settings outlast a respawn, so a potion that changes them must be given its End.
func TestARespawnEndsEachInstance(t *testing.T) {
	potion := modifier.Kind{Name: "potion", Levels: []modifier.Level{{}}, Behave: func(app *ecs.App) modifier.Behaviour {
		hangover := modifier.Use(app, modifier.Slow)
		return modifier.Behaviour{
			Start: func(m *systems.Move, _ modifier.Active) { m.Settings.AirJumps++ },
			End: func(m *systems.Move, _ modifier.Active) {
				m.Settings.AirJumps--
				_, _ = hangover.Add(m, 1, time.Minute)
			},
		}
	}}
	p := newTarget(t, lagged, potion)
	added, removed := harness.Listen[modifier.Added](p.match.App), harness.Listen[modifier.Removed](p.match.App)
	for _, lasts := range []time.Duration{time.Minute, modifier.UntilRemoved} {
		_, err := potion.Apply(p.match.App, p.OnServer(), 1, lasts, systems.Acknowledged())
		require.NoError(t, err)
	}
	require.NoError(t, p.match.Run(second))
	require.EqualValues(t, 2, harness.Own[components.Settings](p.Player).AirJumps)

	require.NoError(t, p.match.Server.Respawn(p.OnServer(), mgl64.Vec3{}, 0))
	require.NoError(t, p.match.Run(second))
	assert.Zero(t, harness.Own[components.Settings](p.Player).AirJumps)
	assert.Empty(t, modifier.List(p.match.App, p.OnServer(), nil))
	assert.Len(t, removed.Events, len(added.Events))
}
