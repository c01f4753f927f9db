package lagcomp_test

import (
	"fmt"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/net/simlink"
	"github.com/surefoot-go/surefoot/plugins/lagcomp"
	"github.com/surefoot-go/surefoot/plugins/plugintest/harness"
	"github.com/surefoot-go/surefoot/systems"
)

type (
	Trigger struct {
		Pull bool `net:"press"`
	}
	Fired   struct{ Shot lagcomp.Shot }
	Grenade struct{ Damage uint8 }
)

func rifle(app *ecs.App) error {
	trigger, aim, fired := systems.Input[Trigger](app), lagcomp.Use(app), systems.Event[Fired](app)
	return systems.OnMove(app, systems.Abilities, "rifle", func(m *systems.Move) {
		if trigger.Of(m).Pull {
			fired.Emit(m, Fired{aim.Shot(m, 1.4)})
		}
	})
}

func Example() {
	match, player := playAt200ms(ecs.Func("rifle", rifle))
	runner, _ := match.Server.Spawn(mgl64.Vec3{-5, 0, -10}, 0)
	ecs.Get[components.Input](match.App, runner).Stick = mgl64.Vec2{1, 0}
	must(match.Run(time.Second))

	ecs.On(match.App, func(_ ecs.Entity, fired Fired) {
		hit, _ := lagcomp.Trace(match.App, fired.Shot, lagcomp.Ray{Length: 100})
		fmt.Println("hit the runner:", hit.Character == runner)
		since := ecs.Get[components.Movement](match.App, runner).Position.Sub(hit.Pose.Position)
		fmt.Println("who has since run over a metre:", since.Len() > 1)
	})
	harness.Own[components.Input](player).Yaw = exact.YawOf(harness.Seen[components.Shown](player, runner).Position)
	harness.Own[Trigger](player).Pull = true
	must(match.Run(time.Second))
	// Output:
	// hit the runner: true
	// who has since run over a metre: true
}

func grenades(app *ecs.App) error {
	trigger, aim := systems.Input[Trigger](app), lagcomp.Use(app)
	launcher := lagcomp.Projectiles(app, func(f *lagcomp.Flight[Grenade]) bool {
		f.Velocity[1] -= 9.8 * f.Seconds
		_, landed := f.Advance(lagcomp.Ray{Radius: 0.1})
		if landed && systems.ServerOf(app) != nil {
			for range lagcomp.Overlap(app, f.Shot(), 3, nil) {
				fmt.Println("the server deals", f.Data.Damage)
			}
		}
		return !landed && f.Age < 10
	})
	return systems.OnMove(app, systems.Abilities, "grenades", func(m *systems.Move) {
		if trigger.Of(m).Pull {
			launcher.Launch(m, aim.Shot(m, 1.4), 15, Grenade{Damage: 40})
		}
	})
}

func ExampleProjectiles() {
	match, player := playAt200ms(ecs.Func("grenades", grenades))
	_, _ = match.Server.Spawn(mgl64.Vec3{1, 0, -21}, 0)
	harness.Own[components.Input](player).Pitch = 30
	harness.Own[Trigger](player).Pull = true

	count := func(app *ecs.App) (n int) {
		ecs.Each(app, func(ecs.Entity, *lagcomp.Projectile[Grenade]) { n++ })
		return n
	}
	for _, wait := range []time.Duration{10 * time.Millisecond, time.Second, 2 * time.Second} {
		must(match.Run(wait))
		fmt.Println("the owner has", count(player.App), "and the server", count(match.App))
	}
	// Output:
	// the owner has 1 and the server 0
	// the owner has 1 and the server 1
	// the server deals 40
	// the owner has 0 and the server 0
}

func playAt200ms(plugin ecs.Plugin) (*harness.Match, *harness.Player) {
	match, err := harness.New(harness.Config{Plugins: func() []ecs.Plugin { return []ecs.Plugin{plugin} }})
	must(err)
	player, err := match.Join(harness.PlayerConfig{Link: simlink.Conditions{RTT: 200 * time.Millisecond}})
	must(err)
	return match, player
}

func must(err error) {
	if err != nil {
		panic(err)
	}
}
