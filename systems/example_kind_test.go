package systems_test

import (
	"fmt"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/plugins/sprint"
	"github.com/surefoot-go/surefoot/plugins/stamina"
	"github.com/surefoot-go/surefoot/systems"
)

func ExampleKind() {
	slow := components.DefaultSettings()
	slow.Gait.Speed = 3
	server := &systems.Server{}
	app, err := ecs.New(server,
		systems.Kind{Name: "knight", Plugins: []ecs.Plugin{sprint.Plugin{}, stamina.Plugin{Max: 200}, systems.Tunable{}}},
		systems.Kind{Name: "rogue", Plugins: []ecs.Plugin{sprint.Plugin{}, stamina.Plugin{Max: 60}}},
		systems.Kind{Name: "zombie", Settings: &slow},
	)
	if err != nil {
		panic(err)
	}
	for _, kind := range []string{"knight", "rogue", "zombie"} {
		e, _ := server.SpawnKind(kind, mgl64.Vec3{}, 0)
		if state := ecs.Get[stamina.State](app, e); state != nil {
			fmt.Println(systems.KindOf(app, e), "has stamina:", state.Value)
		}
	}
	// Output:
	// knight has stamina: 200
	// rogue has stamina: 60
}

func ExampleTune() {
	server := &systems.Server{}
	app, _ := ecs.New(server, stamina.Plugin{}, systems.Tunable{})
	hero, _ := server.Spawn(mgl64.Vec3{}, 0)

	err := systems.Tune(app, hero, systems.Acknowledged(), func(p *stamina.Plugin) { p.Max += 25 })

	for range 20 {
		_ = app.Update(time.Second / 10)
	}
	fmt.Println(ecs.Get[stamina.State](app, hero).Value, err)
	// Output: 125 <nil>
}
