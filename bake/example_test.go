package bake_test

import (
	"fmt"
	"log"
	"os"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/bake"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/plugins/forced"
	"github.com/surefoot-go/surefoot/systems"
)

func Example() {
	server := &systems.Server{}
	dodge, err := bake.Move(os.DirFS("testdata"), "hero.gltf", "Dodge", bake.Options{})
	if err != nil {
		log.Fatal(err)
	}
	app, err := ecs.New(server, dodge) // list it on every client too
	if err != nil {
		log.Fatal(err)
	}
	hero, _ := server.Spawn(mgl64.Vec3{}, 0)
	state := ecs.Get[components.Movement](app, hero)
	_ = forced.Apply(app, hero, systems.Acknowledged(), forced.Options{}, forced.Along("Dodge", state.Yaw))
	for range 5 {
		_ = app.Update(100 * time.Millisecond)
	}
	fmt.Printf("z %.2f, yaw %.0f\n", state.Position[2], state.Yaw)
	// Output: z -2.00, yaw 90
}
