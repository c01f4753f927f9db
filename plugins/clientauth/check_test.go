package clientauth_test

import (
	"math/rand/v2"
	"testing"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/plugins/clientauth"
	"github.com/surefoot-go/surefoot/plugins/internal/duel"
	"github.com/surefoot-go/surefoot/plugins/plugintest"
	"github.com/surefoot-go/surefoot/systems"
)

func TestItPassesTheKit(t *testing.T) {
	snare := func(app *ecs.App, e ecs.Entity, _ *rand.Rand) error {
		return systems.Apply(app, e, duel.Hold{For: 200 * ms, Root: true}, clientauth.Delivery(clientauth.Snare))
	}
	plugintest.Check(t, clientauth.Plugin{}, plugintest.With(duel.Hazards), plugintest.OnServer(duel.Harass, snare))
}
