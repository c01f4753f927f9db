package plugintest_test

import (
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/net"
	"github.com/surefoot-go/surefoot/plugins/modifier"
	"github.com/surefoot-go/surefoot/plugins/plugintest"
	"github.com/surefoot-go/surefoot/systems"
)

var seeds = flag.Int("seeds", 5, "on how many seeds a sound plugin is checked; broken ones get a fifth")

// verdict keeps a failure from failing the test that expects it.
type verdict struct {
	testing.TB
	text string
}

func (*verdict) Helper()                             {}
func (v *verdict) Errorf(format string, args ...any) { v.text += fmt.Sprintf(format, args...) }

func failure(t *testing.T, plugin ecs.Plugin, options ...plugintest.Option) string {
	t.Helper()
	v := &verdict{TB: t}
	require.False(t, plugintest.Check(v, plugin, options...))
	return v.text
}

func TestEachMistakeGetsItsOwnDiagnosis(t *testing.T) {
	const twoValues = `(?s)move: +\d+\n.*step: +"act" of plugin ability.*field: +plugintest_test.meter.Value\n +(owner|server).*: +\S+\n +(owner|server).*: +\S+\n.*`
	for name, c := range map[string]struct {
		plugin ecs.Plugin
		want   string
	}{
		"closure":           {ability(closureState), twoValues + `cause: state kept in a closure.*broken_test.go:\d+: cooldown`},
		"plugin's field":    {plugintest.Fresh(func() ecs.Plugin { return &fieldState{} }), `(?s)"charge".*components.Movement.*cause: state kept in a closure.*: p.charge`},
		"package variable":  {ability(packageState), twoValues + `cause: state kept in a closure.*: sharedTime`},
		"wall clock":        {ability(wallClock), twoValues + `cause: the wall clock.*: time.Since`},
		"slow wall clock":   {ability(hourlyBoost), `(?s)cause: the wall clock.*: time.Now`},
		"global randomness": {ability(globalRandom), twoValues + `cause: global randomness.*: rand.Float64`},
		"random event":      {ability(randomEvent), `(?s)field: +event plugintest_test.rang.Pitch.*cause: global randomness`},
		"map order":         {ability(mapOrder), twoValues + `cause: map order.*: boosts`},
		"counter":           {ability(counter), `(?s)cause: a side effect outside events: a step adds.*: presses`},
		"plain write":       {ability(plainWrite), `(?s)move: +\d+.*plugintest_test.score.Points\n +before: +0\n +after: +1.*cause: a side effect outside events`},
		"plain read":        {ability(plainRead), twoValues + `cause: a read of a component.*: ecs.Get`},
		"ecs.Emit":          {ability(plainEmit), `(?s)cause: ecs.Emit from a step.*broken_test.go`},
		"event twice":       {ability(echoedEvent), `(?s)not delivered once.*plugintest_test.rang.*happened: +\d+ times.*heard: +\d+ times`},
		"NaN":               {ability(notANumber), `(?s)not finite.*"act".*meter.Value\n +owner: +NaN.*cause: a division by zero`},
		"panic":             {ability(outOfRange), `(?s)a panic: runtime error: index out of range.*move: +\d+.*"act".*broken_test.go`},
		"handler's write":   {ability(handlerWrite), `cause: a system or event handler that writes predicted state`},
		"server only":       {ability(serverOnly), twoValues + `cause: a step that acts otherwise on the server`},
		"bad build":         {unbuildable, `could not start: plugin unbuildable: no fuel`},
	} {
		t.Run(name, func(t *testing.T) {
			for seed := range uint64(max(*seeds/5, 1)) {
				text := failure(t, c.plugin, plugintest.Seed(seed))
				require.Regexp(t, c.want, text)
				require.Contains(t, text, fmt.Sprintf("plugintest.Seed(%d)", seed))
			}
		})
	}
}

func TestAnEffectIsHeldToTheRules(t *testing.T) {
	assert.Regexp(t, `(?s)meter.Value.*cause: an effect or hook`, failure(t, ability(randomEffect), plugintest.OnServer(grantBonus)))
}

func TestAKindOfModifierIsAppliedAndItsOwnStepBlamed(t *testing.T) {
	burn := modifier.Kind{Name: "burn", Levels: []modifier.Level{{}, {}}, Behave: func(*ecs.App) modifier.Behaviour {
		return modifier.Behaviour{Adjust: func(m *systems.Move, on modifier.Active) {
			if on.Level == 2 {
				m.Scale.Speed *= rand.Float64()
			}
		}}
	}}
	assert.Regexp(t, `(?s)step: +"burn.Adjust" of plugin modifier.Kind\(burn\).*global randomness.*check_test.go:\d+: rand.Float64`, failure(t, burn))
}

func TestAModifiersStateIsNamedByItsLabel(t *testing.T) {
	lucky := ability(func(k kit) systems.Step {
		boost := modifier.Use(k.app, modifier.Boost)
		return func(m *systems.Move) { boost.Hold(m, rand.IntN(2)) }
	})
	assert.Regexp(t, `field: +modifier\.Instances\[0\]`, failure(t, lucky))
}

func TestCorrectionsWithACauseMaskNoDesync(t *testing.T) {
	harass := func(app *ecs.App, e ecs.Entity, _ *rand.Rand) error {
		return systems.ServerOf(app).Teleport(e, mgl64.Vec3{})
	}
	assert.Contains(t, failure(t, ability(mapOrder), plugintest.OnServer(harass)), "map order")
}

func TestASeedRepeatsItsFailure(t *testing.T) {
	first := failure(t, ability(closureState), plugintest.Seed(5))
	assert.Equal(t, first, failure(t, ability(closureState), plugintest.Seed(5)))
	t.Log(first)
}

func TestBadOptionsAreNamed(t *testing.T) {
	refuse := func(*ecs.App, ecs.Entity, *rand.Rand) error { return errors.New("no mana") }
	assert.Contains(t, failure(t, nil), "is nil")
	assert.Contains(t, failure(t, plugintest.Fresh(nil)), "Fresh takes a function")
	assert.Contains(t, failure(t, ability(sound), plugintest.Length(0)), "Length is 0s")
	assert.Contains(t, failure(t, ability(sound), plugintest.OnServer(nil)), "OnServer was given a nil action")
	assert.Contains(t, failure(t, ability(sound), plugintest.OnServer(refuse)), "an OnServer action: no mana")
	assert.Contains(t, failure(t, ability(sound), plugintest.OnOwner(refuse)), "an OnOwner action: no mana")
}

// sound does, in the right way, things that look like the mistakes.
func sound(k kit) systems.Step {
	var scratch []float64
	weights := map[int]float64{1: 0.5, 2: 0.25}
	_ = systems.Effect(k.app, func(m *systems.Move, _ bonus) { k.rang.Emit(m, rang{m.Rand().Float64()}) })
	ecs.On(k.app, func(who ecs.Entity, _ rang) { ecs.Get[score](k.app, who).Points++ })
	return func(m *systems.Move) {
		s := k.meter.Of(m)
		scratch = scratch[:0]
		for _, weight := range weights {
			scratch = append(scratch, weight)
		}
		m.Scale.Speed *= 1 + slices.Max(scratch)
		if s.Cooldown = max(0, s.Cooldown-m.Delta); k.button.Of(m).Press && s.Cooldown == 0 && m.State.Grounded() {
			s.Cooldown += 300 * time.Millisecond
			s.Value += rand.New(rand.NewPCG(m.Rand().Uint64(), 0)).Float64() + k.button.Of(m).Lean
			k.rang.Emit(m, rang{m.State.Position[0]})
		}
	}
}

func TestASoundPluginPassesOnEverySeed(t *testing.T) {
	for seed := range uint64(*seeds) {
		plugintest.Check(t, ability(sound), plugintest.Seed(seed), plugintest.OnServer(grantBonus))
	}
}

func TestWhatAServerMayDoRaisesNoAlarm(t *testing.T) {
	mesh := func(from, to mgl64.Vec3) *collision.Mesh {
		built, err := collision.NewMesh(collision.Box(from, to))
		require.NoError(t, err)
		return built
	}
	level := &collision.Level{
		Solid:  mesh(mgl64.Vec3{-99, -1, -99}, mgl64.Vec3{99, 0, 99}),
		Bodies: []collision.Body{{Name: "door", Mesh: mesh(mgl64.Vec3{-9, 0, -9}, mgl64.Vec3{9, 0.3, 9})}},
	}
	for name, action := range map[string]plugintest.Action{
		"write": func(app *ecs.App, e ecs.Entity, random *rand.Rand) error {
			ecs.Get[components.Settings](app, e).Gait.Speed = 9 * random.Float64()
			return nil
		},
		"respawn": func(app *ecs.App, e ecs.Entity, _ *rand.Rand) error {
			return systems.ServerOf(app).Respawn(e, mgl64.Vec3{}, 0)
		},
		"door": func(app *ecs.App, _ ecs.Entity, random *rand.Rand) error {
			return systems.ServerOf(app).Switch("door", random.IntN(2) == 0, 0)
		},
		"spawn": func(app *ecs.App, _ ecs.Entity, _ *rand.Rand) error {
			_, err := systems.ServerOf(app).Spawn(mgl64.Vec3{}, 0)
			return err
		},
	} {
		t.Run(name, func(t *testing.T) {
			for seed := range uint64(max(*seeds/10, 1)) {
				plugintest.Check(t, ability(sound), plugintest.Seed(seed), plugintest.Level(level, mgl64.Vec3{0, 1, 0}), plugintest.OnServer(action))
			}
		})
	}
}

func TestInputCoversItsRangesAndObeysItsCodec(t *testing.T) {
	type coded struct{ Even uint8 }
	slots, leans, codes := map[uint8]bool{}, map[float64]bool{}, map[uint8]bool{}
	plugin := ability(func(k kit) systems.Step {
		input := systems.Input[coded](k.app).Codec(8,
			func(w *net.BitWriter, in *coded) { w.Bits(uint64(in.Even), 8) },
			func(r *net.BitReader, in *coded) {
				if in.Even = uint8(r.Bits(8)); in.Even%2 != 0 {
					r.Fail(errors.New("odd"))
				}
			})
		return func(m *systems.Move) {
			slots[k.button.Of(m).Slot], leans[k.button.Of(m).Lean], codes[input.Of(m).Even] = true, true, true
		}
	})
	plugintest.Check(t, plugin)
	assert.True(t, slots[0] && slots[1] && slots[7], "%v", slots)
	assert.True(t, leans[-1] && leans[0] && leans[1] && len(leans) > 10, "%v", leans)
	assert.Greater(t, len(codes), 2)
}

func BenchmarkCheck(b *testing.B) {
	for b.Loop() {
		plugintest.Check(b, ability(sound))
	}
}
