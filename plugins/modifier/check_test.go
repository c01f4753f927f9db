package modifier_test

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/plugins/modifier"
	"github.com/surefoot-go/surefoot/plugins/plugintest"
	"github.com/surefoot-go/surefoot/plugins/sprint"
	"github.com/surefoot-go/surefoot/systems"
)

func TestCheck(t *testing.T) {
	glide := allowing(new(2))
	glide.Resolve = modifier.Sum
	glide.Levels[1] = modifier.Level{StopVertical: modifier.IfFalling, GravityCurve: []modifier.GravityPoint{{Scale: 1}, {FallSpeed: 3}}}
	kinds := []modifier.Kind{
		modifier.Boost, modifier.Haste, modifier.Slow, modifier.Snare, modifier.SlowFall, modifier.Root, modifier.Stun, glide,
	}
	delivery := func(random *rand.Rand) systems.Delivery {
		return []systems.Delivery{immediate, acknowledged}[random.IntN(2)]
	}
	apply := func(app *ecs.App, e ecs.Entity, random *rand.Rand) error {
		lasts := ms + time.Duration(random.Int64N(int64(second)))
		handle, err := kinds[random.IntN(len(kinds))].Apply(app, e, 1, lasts, delivery(random))
		if err == nil && random.IntN(5) == 0 {
			return modifier.Remove(app, handle, delivery(random))
		}
		return err
	}
	knock := func(app *ecs.App, e ecs.Entity, random *rand.Rand) error {
		return modifier.Knockback(app, e, mgl64.Vec3{3, 4 * random.Float64(), 0}, delivery(random))
	}
	ask := func(app *ecs.App, e ecs.Entity, random *rand.Rand) error {
		if random.IntN(50) == 0 {
			_ = glide.Ask(app, e, random.IntN(4)) // generated input may have filled every slot
		}
		return nil
	}
	plugintest.Check(t, modifier.Plugin{}, plugintest.With(glide, sprint.Plugin{}),
		plugintest.OnServer(apply, apply, apply, knock), plugintest.OnOwner(ask))
}

func TestCheckAPool(t *testing.T) {
	venom := graded("venom", 3)
	venom.Resolve = modifier.Multiply
	guard := allowing(new(2))
	kinds := modifier.Kinds{chill, bash, unstoppable, venom, guard}
	give := func(app *ecs.App, e ecs.Entity, random *rand.Rand) error {
		for range 3 {
			options := modifier.Options{
				Duration: ms + time.Duration(random.Int64N(int64(2*second))),
				Speed:    new(1.5 * random.Float64()),
				Strength: new(2 * random.Float64()),
				Source:   systems.IDOf(app, e),
				Payload:  modifier.Pack(random.Uint64()),
			}
			if _, err := kinds[random.IntN(len(kinds))].ApplyWith(app, e, options, acknowledged); err != nil {
				return err
			}
		}
		return nil
	}
	cleanse := func(app *ecs.App, e ecs.Entity, _ *rand.Rand) error {
		return modifier.Cleanse(app, e, acknowledged, "slow", "control")
	}
	// So small a pool is often full.
	plugintest.Check(t, kinds, plugintest.With(modifier.Plugin{Instances: 4}, ecs.Func("diminishing", diminishingReturns)),
		plugintest.OnServer(give, give, cleanse))
}
