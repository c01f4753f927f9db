package ecs_test

import (
	"fmt"
	"time"

	"github.com/surefoot-go/surefoot/ecs"
)

type (
	Fuse     struct{ Left time.Duration }
	Exploded struct{}
	// Bombs is a plugin.
	Bombs struct{}
)

func (Bombs) Build(app *ecs.App) error {
	ecs.On(app, func(bomb ecs.Entity, _ Exploded) {
		fmt.Println("bang")
		app.World().RemoveEntity(bomb)
	})
	return app.AddSystem(ecs.Logic, "fuses", func(dt time.Duration) error {
		ecs.Each(app, func(bomb ecs.Entity, fuse *Fuse) {
			if fuse.Left -= dt; fuse.Left <= 0 {
				ecs.Emit(app, bomb, Exploded{})
			}
		})
		return nil
	})
}

func Example() {
	app, err := ecs.New(Bombs{})
	if err != nil {
		panic(err)
	}
	ecs.Set(app, app.World().NewEntity(), Fuse{Left: 2 * time.Second})
	for range 3 {
		if err := app.Update(time.Second); err != nil {
			panic(err)
		}
	}
	fmt.Print(app.Schedule())
	// Output:
	// bang
	// frame:
	//   logic      fuses
}
