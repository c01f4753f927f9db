package save_test

import (
	"fmt"
	"log"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/plugins/modifier"
	"github.com/surefoot-go/surefoot/save"
	"github.com/surefoot-go/surefoot/systems"
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func Example() {
	server := &systems.Server{}
	app := must(ecs.New(server, modifier.Plugin{}))
	hero := must(server.Spawn(mgl64.Vec3{}, 0))
	must(modifier.Boost.Apply(app, hero, 1, 5*time.Second, systems.Immediate()))
	data := must(save.Character(app, hero))

	elsewhere := must(ecs.New(&systems.Server{}, modifier.Plugin{}))
	saved := must(save.Open(elsewhere, data))
	hero = must(saved.Spawn())
	fmt.Println(modifier.List(elsewhere, hero, nil)[0].Left)

	_, err := save.Open(must(ecs.New(&systems.Server{})), data)
	fmt.Println(err)
	// Output:
	// 5s
	// the saved character needs what this game lacks: type modifier.State; part "modifiers"
}
