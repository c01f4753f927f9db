package modifier_test

import (
	"fmt"
	"log"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/plugins/modifier"
	"github.com/surefoot-go/surefoot/systems"
)

// Each hit of frost takes its target one level deeper, until it freezes.
func Example() {
	frost := modifier.Kind{
		Name:    "frost",
		Resolve: modifier.Sum,
		Levels:  []modifier.Level{{Speed: new(0.7)}, {Speed: new(0.4)}, {Root: true}},
	}
	server := &systems.Server{}
	app, err := ecs.New(server, frost)
	if err != nil {
		log.Fatal(err)
	}
	victim, _ := server.Spawn(mgl64.Vec3{}, 0)

	for range 6 {
		if _, err := frost.Apply(app, victim, 1, 2*time.Second, systems.Acknowledged()); err != nil {
			log.Fatal(err)
		}
		fmt.Print(frost.Level(app, victim))
		_ = app.Update(100 * time.Millisecond)
	}
	// Output: 123333
}

// A shield slows whoever raises it, and the server decides who has one.
func ExampleKind_Ask() {
	type Shield struct{}
	guard := modifier.Kind{
		Name:   "guard",
		Levels: []modifier.Level{{Speed: new(0.4), NoJump: true}},
		Allow: func(app *ecs.App, e ecs.Entity) int {
			if ecs.Get[Shield](app, e) == nil {
				return 0
			}
			return 1
		},
	}
	server := &systems.Server{}
	app, err := ecs.New(server, guard)
	if err != nil {
		log.Fatal(err)
	}
	ecs.On(app, func(_ ecs.Entity, refused modifier.Refused) { fmt.Println("refused:", refused.Kind.Name(app)) })
	knight, _ := server.Spawn(mgl64.Vec3{}, 0)

	if err := guard.Ask(app, knight, 1); err != nil {
		log.Fatal(err)
	}
	_ = app.Update(10 * time.Millisecond)
	ecs.Set(app, knight, Shield{})
	_ = app.Update(10 * time.Millisecond)
	fmt.Println("with a shield:", guard.Level(app, knight))
	// Output:
	// refused: guard
	// with a shield: 1
}

// diminishingReturns is a plugin's Build. Each control effect lasts half as long
// as the one before, and a fourth within 15 s is resisted.
func diminishingReturns(app *ecs.App) error {
	fatigue := modifier.Use(app, modifier.Kind{
		Name: "fatigue", Resolve: modifier.Sum, Levels: make([]modifier.Level, 3), Priority: 1,
	})
	return modifier.OnApply(app, "diminish", func(m *systems.Move, hit modifier.Instance) (modifier.Instance, bool) {
		if !hit.Has("control") {
			return hit, true
		}
		earlier := fatigue.Level(m)
		if earlier == 3 {
			return hit, false
		}
		_, _ = fatigue.Add(m, 1, 15*time.Second)
		hit.Duration >>= earlier
		return hit, true
	})
}

func ExampleOnApply() {
	stun := modifier.Stun
	stun.Tags = []string{"control"}
	server := &systems.Server{}
	app, err := ecs.New(server, stun, ecs.Func("diminishing returns", diminishingReturns))
	if err != nil {
		log.Fatal(err)
	}
	victim, _ := server.Spawn(mgl64.Vec3{}, 0)

	for range 4 {
		if _, err := stun.Apply(app, victim, 1, 200*time.Millisecond, systems.Acknowledged()); err != nil {
			log.Fatal(err)
		}
		fmt.Println(stun.Remaining(app, victim))
		_ = app.Update(200 * time.Millisecond)
	}
	// Output:
	// 200ms
	// 100ms
	// 50ms
	// 0s
}
