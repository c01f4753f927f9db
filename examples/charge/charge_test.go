package charge_test

import (
	"fmt"
	"log"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/examples/charge"
	"github.com/surefoot-go/surefoot/net/simlink"
	"github.com/surefoot-go/surefoot/plugins/plugintest"
	"github.com/surefoot-go/surefoot/plugins/plugintest/harness"
	"github.com/surefoot-go/surefoot/systems"
)

type vec = mgl64.Vec3

var link = simlink.Conditions{RTT: 200 * time.Millisecond, Jitter: 20 * time.Millisecond, Loss: 0.05}

func TestCharge(t *testing.T) { plugintest.Check(t, charge.Plugin, plugintest.Among(4)) }

// field has a charger at the origin, a friend 2 m ahead of it, and an enemy at a place.
func field(t *testing.T, blocks bool, enemyAt vec) (match *harness.Match, charger, enemy *harness.Player) {
	settings := components.DefaultSettings()
	settings.Blocks, settings.Layers, settings.Passes = blocks, 1, 1
	server := &systems.Server{Admit: func(a systems.Applicant) (systems.Admission, error) {
		return systems.Admission{Position: enemyAt.Mul(float64(a.Client - 1))}, nil
	}}
	match, err := harness.New(harness.Config{Server: server, Seed: 1, Plugins: func() []ecs.Plugin {
		return []ecs.Plugin{systems.Movement{Settings: &settings}, charge.Plugin}
	}})
	require.NoError(t, err)
	charger, err = match.Join(harness.PlayerConfig{Link: link})
	require.NoError(t, err)
	enemy, err = match.Join(harness.PlayerConfig{Link: link, FPS: 50})
	require.NoError(t, err)
	_, err = server.Spawn(vec{0, 0, -2}, 0)
	require.NoError(t, err)
	harness.OnServer[components.Settings](enemy).Layers = 2
	harness.OnServer[components.Settings](enemy).Passes = 2
	require.NoError(t, match.Run(time.Second))
	enemy.Corrections = nil
	return match, charger, enemy
}

func TestAChargeStopsAtTheFirstEnemyAndKnocksItBack(t *testing.T) {
	for _, blocks := range []bool{false, true} {
		match, charger, enemy := field(t, blocks, vec{0, 0, -5})
		foreseen, judged := harness.Listen[charge.Hit](charger.App), harness.Listen[charge.Hit](match.App)
		harness.Own[charge.Input](charger).Charge = true
		require.NoError(t, match.Run(2*time.Second))
		assert.InDelta(t, -5+0.68, harness.OnServer[components.Movement](charger).Position[2], 0.02)
		assert.Less(t, harness.OnServer[components.Movement](enemy).Position[2], -9.0)
		assert.Equal(t, []charge.Hit{{Enemy: systems.IDOf(match.App, enemy.OnServer())}}, judged.Events)
		assert.Equal(t, judged.Events, foreseen.Events)
		assert.Empty(t, append(charger.Corrections, enemy.Corrections...))
	}
}

func TestAClientThatLiesGainsNoHit(t *testing.T) {
	match, charger, enemy := field(t, false, vec{2, 0, -3})
	foreseen, judged := harness.Listen[charge.Hit](charger.App), harness.Listen[charge.Hit](match.App)
	harness.Own[components.Movement](charger).Position = vec{2, 0, -2}
	harness.Own[charge.Input](charger).Charge = true
	require.NoError(t, match.Run(2*time.Second))
	assert.Len(t, foreseen.Events, 1)
	assert.Empty(t, judged.Events)
	assert.Equal(t, vec{2, 0, -3}, harness.OnServer[components.Movement](enemy).Position)
}

func Example() {
	server := &systems.Server{}
	app, err := ecs.New(server, charge.Plugin)
	if err != nil {
		log.Fatal(err)
	}
	bull, _ := server.Spawn(vec{}, 0)
	if _, err := server.Spawn(vec{0, 0, -4}, 0); err != nil {
		log.Fatal(err)
	}
	ecs.On(app, func(_ ecs.Entity, hit charge.Hit) { fmt.Println("hit character", hit.Enemy) })
	ecs.Get[charge.Input](app, bull).Charge = true
	for range 60 {
		if err := app.Update(time.Second / 60); err != nil {
			log.Fatal(err)
		}
	}
	// Output: hit character 2
}
