package stamina_test

import (
	"math/rand/v2"
	"testing"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/plugins/clientauth"
	"github.com/surefoot-go/surefoot/plugins/gait"
	"github.com/surefoot-go/surefoot/plugins/internal/duel"
	"github.com/surefoot-go/surefoot/plugins/plugintest"
	"github.com/surefoot-go/surefoot/plugins/sprint"
	"github.com/surefoot-go/surefoot/plugins/stamina"
	"github.com/surefoot-go/surefoot/plugins/stance"
	"github.com/surefoot-go/surefoot/plugins/turninplace"
	"github.com/surefoot-go/surefoot/systems"
)

func tire(app *ecs.App, e ecs.Entity, random *rand.Rand) error {
	return systems.Apply(app, e, stamina.Set{Value: 30 * random.Float64()}, systems.Acknowledged())
}

func others() []ecs.Plugin {
	return []ecs.Plugin{sprint.Plugin{}, stance.Plugin{}, gait.Plugin{}, turninplace.Plugin{}, clientauth.Plugin{}, duel.Hazards}
}

func TestItPassesTheKit(t *testing.T) {
	plugintest.Check(t, stamina.Plugin{}, plugintest.With(feats("feats")), plugintest.OnServer(tire))
}

func TestItPassesTheKitBesideTheOthers(t *testing.T) {
	plugintest.Check(t, stamina.Plugin{}, plugintest.With(others()...), plugintest.OnServer(tire, duel.Harass))
}

// fidget asks for something else of every plugin.
func fidget(app *ecs.App, e ecs.Entity, random *rand.Rand) {
	yaw := 360 * random.Float64()
	stick := exact.Scale(exact.Forward(yaw), float64(min(random.IntN(4), 1)))
	*ecs.Get[components.Input](app, e) = components.Input{Yaw: yaw, Stick: mgl64.Vec2{stick[0], stick[2]}, Jump: random.IntN(9) == 0}
	ecs.Get[sprint.Input](app, e).Level = uint8(random.IntN(3))
	ecs.Get[stance.Input](app, e).Stance = stance.Stance(max(0, random.IntN(12)-9))
	*ecs.Get[gait.Input](app, e) = gait.Input{Gait: gait.Gait(random.IntN(4)), Aim: random.IntN(5) == 0}
}

func TestTheOrderOfPluginsChangesNothing(t *testing.T) {
	ends := map[components.Movement]bool{}
	for seed := range uint64(4) {
		plugins := append(others(), stamina.Plugin{Max: 20})
		rand.New(rand.NewPCG(seed, 0)).Shuffle(len(plugins), func(i, j int) { plugins[i], plugins[j] = plugins[j], plugins[i] })
		d := duel.New(t, duel.Rough(144, 150*ms), plugins...)
		drained, random := duel.Listen[stamina.Drained](d), rand.New(rand.NewPCG(1, 0))
		for range 50 {
			fidget(d.Owner.App, d.Owner.Character(), random)
			d.Play(0.4)
		}
		d.Agrees(0)
		require.NotEmpty(t, drained.Server)
		ends[*d.ServerBody()] = true
	}
	require.Len(t, ends, 1)
}

func BenchmarkATickOf100IdleCharacters(b *testing.B) {
	for name, plugins := range map[string][]ecs.Plugin{"none": nil, "all": append(others(), stamina.Plugin{})} {
		b.Run(name, func(b *testing.B) {
			server := &systems.Server{}
			app, err := ecs.New(append(plugins, server)...)
			require.NoError(b, err)
			for range 100 {
				e, err := server.Spawn(mgl64.Vec3{}, 0)
				require.NoError(b, err)
				ecs.Get[components.Input](app, e).Yaw = 30
			}
			b.ReportAllocs()
			for b.Loop() {
				err = app.Update(16 * ms)
			}
			require.NoError(b, err)
		})
	}
}
