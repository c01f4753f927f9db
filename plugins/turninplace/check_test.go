package turninplace_test

import (
	"math/rand/v2"
	"testing"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/plugins/internal/duel"
	"github.com/surefoot-go/surefoot/plugins/plugintest"
	"github.com/surefoot-go/surefoot/plugins/turninplace"
)

func TestItPassesTheKit(t *testing.T) {
	face := func(app *ecs.App, e ecs.Entity, random *rand.Rand) error {
		ecs.Get[components.Settings](app, e).Facing = components.Facing(random.IntN(3))
		return nil
	}
	plugintest.Check(t, turninplace.Plugin{}, plugintest.With(duel.Hazards), plugintest.OnServer(duel.Harass, face))
}
