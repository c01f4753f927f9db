package manual

import (
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/plugins/lagcomp"
	"github.com/surefoot-go/surefoot/plugins/plugintest/harness"
	"github.com/surefoot-go/surefoot/systems"
)

type Trigger struct {
	Pull bool `net:"press"`
}
type Fired struct{ Shot lagcomp.Shot }

func rifle(app *ecs.App) error {
	trigger, aim, fired := systems.Input[Trigger](app), lagcomp.Use(app), systems.Event[Fired](app)
	return systems.OnMove(app, systems.Abilities, "rifle", func(m *systems.Move) {
		if trigger.Of(m).Pull {
			fired.Emit(m, Fired{aim.Shot(m, 1.4)}) // from 1.4 m above the feet, along the view
		}
	})
}

func TestRifle(t *testing.T) {
	match, player := newMatch(t, nil, ecs.Func("rifle", rifle))
	app, target := match.App, spawn(t, match, mgl64.Vec3{0, 0, -10})
	var hits []ecs.Entity
	dealDamage := func(e ecs.Entity) { hits = append(hits, e) }
	// On the server:
	ecs.On(app, func(shooter ecs.Entity, fired Fired) {
		if hit, ok := lagcomp.Trace(app, fired.Shot, lagcomp.Ray{Length: 100}); ok && !hit.Character.IsZero() {
			dealDamage(hit.Character)
		}
	})
	require.NoError(t, match.Run(time.Second))
	harness.Own[Trigger](player).Pull = true
	require.NoError(t, match.Run(time.Second))
	assert.Equal(t, []ecs.Entity{target}, hits)
}

type Grenade struct{ Damage uint8 }

func TestGrenade(t *testing.T) {
	damage := map[ecs.Entity]uint8{}
	match, player := newMatch(t, nil, ecs.Func("grenade", func(app *ecs.App) error {
		trigger, aim := systems.Input[Trigger](app), lagcomp.Use(app)
		launcher := lagcomp.Projectiles(app, func(f *lagcomp.Flight[Grenade]) (flying bool) {
			f.Velocity[1] -= 9.8 * f.Seconds
			_, landed := f.Advance(lagcomp.Ray{Radius: 0.1})
			if landed && systems.ServerOf(app) != nil {
				for _, hit := range lagcomp.Overlap(app, f.Shot(), 3, nil) {
					damage[hit.Character] += f.Data.Damage
				}
			}
			return !landed && f.Age < 10
		})
		return systems.OnMove(app, systems.Abilities, "grenade", func(m *systems.Move) {
			if trigger.Of(m).Pull {
				// In a step:
				launcher.Launch(m, aim.Shot(m, 1.4), 15, Grenade{Damage: 40})
			}
		})
	}))
	// From 1.4 m up at 15 m/s, it lands 8 m away.
	target := spawn(t, match, mgl64.Vec3{2, 0, -8})
	require.NoError(t, match.Run(time.Second))
	harness.Own[Trigger](player).Pull = true
	require.NoError(t, match.Run(2*time.Second))
	assert.Equal(t, map[ecs.Entity]uint8{target: 40}, damage)
}
