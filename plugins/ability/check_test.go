package ability_test

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/plugins/ability"
	"github.com/surefoot-go/surefoot/plugins/attach"
	"github.com/surefoot-go/surefoot/plugins/clientauth"
	"github.com/surefoot-go/surefoot/plugins/forced"
	"github.com/surefoot-go/surefoot/plugins/gait"
	"github.com/surefoot-go/surefoot/plugins/internal/duel"
	"github.com/surefoot-go/surefoot/plugins/ladder"
	"github.com/surefoot-go/surefoot/plugins/mantle"
	"github.com/surefoot-go/surefoot/plugins/modifier"
	"github.com/surefoot-go/surefoot/plugins/plugintest"
	"github.com/surefoot-go/surefoot/plugins/scenery"
	"github.com/surefoot-go/surefoot/plugins/slide"
	"github.com/surefoot-go/surefoot/plugins/softpush"
	"github.com/surefoot-go/surefoot/plugins/sprint"
	"github.com/surefoot-go/surefoot/plugins/stance"
	"github.com/surefoot-go/surefoot/plugins/turninplace"
	"github.com/surefoot-go/surefoot/plugins/wallrun"
	"github.com/surefoot-go/surefoot/systems"
)

var (
	bolt = ability.Ability{Name: "bolt", Cast: 130 * ms, Root: true, Cooldown: 90 * ms, Cost: ability.Cost{"mana": 4}, Lockout: 200 * ms}
	ray  = ability.Ability{Name: "ray", Channel: 400 * ms, Period: 45 * ms, PulseCost: ability.Cost{ability.Stamina: 2}, Speed: new(0.3)}
	hop  = ability.Ability{Name: "hop", Charges: 2, Cooldown: 600 * ms, WhileBusy: ability.Interrupts}

	kit = ecs.Func("kit", func(app *ecs.App) error {
		bolt.Define(app, ability.Hooks{})
		ray.Define(app, ability.Hooks{})
		hop.Define(app, ability.Hooks{Fire: func(m *systems.Move) { m.Launch(mgl64.Vec3{0, 3, 0}) }})
		return nil
	})
)

func meddle(app *ecs.App, e ecs.Entity, random *rand.Rand) error {
	delivery := []systems.Delivery{systems.Immediate(), systems.Acknowledged()}[random.IntN(2)]
	switch random.IntN(3) {
	case 0:
		return systems.Apply(app, e, ability.Interrupt{Lockout: 50 * ms}, delivery)
	case 1:
		return systems.Apply(app, e, ability.Recharge{By: 100 * ms}, delivery)
	}
	return mana.Add(app, e, 40*random.Float64()-25, delivery)
}

// mash presses keys more often than generated input does.
func mash(app *ecs.App, e ecs.Entity, random *rand.Rand) error {
	if i := random.IntN(40); i < 3 {
		_ = []ability.Ability{bolt, ray, hop}[i].Press(app, e) // generated input may have taken every key
	}
	return nil
}

func TestItPassesTheKit(t *testing.T) {
	plugintest.Check(t, kit, plugintest.With(mana), plugintest.OnServer(meddle), plugintest.OnOwner(mash))
}

func TestItPassesTheKitBesideTheOthers(t *testing.T) {
	plugintest.Check(t, kit, plugintest.OnServer(meddle, duel.Harass), plugintest.OnOwner(mash), plugintest.Among(2), plugintest.Length(3*second), plugintest.With(
		mana, duel.Hazards, attach.Plugin{}, clientauth.Plugin{}, forced.Plugin{}, gait.Plugin{}, ladder.Plugin{}, modifier.Stun, modifier.Slow,
		scenery.Plugin{}, softpush.Plugin{}, sprint.Plugin{}, stance.Plugin{}, turninplace.Plugin{}, systems.Tunable{},
		mantle.Plugin{}, slide.Plugin{}, wallrun.Plugin{},
	))
}

func casters(t testing.TB, count int) *ecs.App {
	server := &systems.Server{}
	app, err := ecs.New(server, kit, ability.Resource{Name: "mana", Regain: 50})
	require.NoError(t, err)
	for i := range count {
		e, err := server.Spawn(mgl64.Vec3{float64(i % 100), 0, float64(i / 100)}, 0)
		require.NoError(t, err)
		require.NoError(t, bolt.Hold(app, e, true))
		require.NoError(t, ray.Hold(app, e, true))
	}
	for range 200 {
		require.NoError(t, app.Update(16*ms))
	}
	return app
}

func TestCastingAllocatesNothing(t *testing.T) {
	if testing.Short() {
		t.Skip("under the race detector, a sync.Pool drops items at random")
	}
	app := casters(t, 3)
	assert.Zero(t, testing.AllocsPerRun(5, func() {
		for range 40 {
			_ = app.Update(16 * time.Millisecond)
		}
	}))
}

func BenchmarkATickOfCasters(b *testing.B) {
	for _, count := range []int{100, 1000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			app := casters(b, count)
			b.ReportAllocs()
			for b.Loop() {
				_ = app.Update(16 * ms)
			}
		})
	}
}
