package forced_test

import (
	"fmt"
	"log"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/plugins/forced"
	"github.com/surefoot-go/surefoot/systems"
)

// The server hauls a character to a spot, and then has it stagger back.
func Example() {
	server := &systems.Server{}
	app, err := ecs.New(server, forced.Plugin{Curves: map[string]forced.Curve{
		"stagger": {{Time: 100 * time.Millisecond, Offset: mgl64.Vec3{0, 0, 0.4}}, {Time: 400 * time.Millisecond, Offset: mgl64.Vec3{0, 0, 0.5}}},
	}})
	if err != nil {
		log.Fatal(err)
	}
	victim, _ := server.Spawn(mgl64.Vec3{}, 0)

	err = forced.Apply(app, victim, systems.Acknowledged(), forced.Options{Tag: forced.Named("hook")},
		forced.ArcTo(mgl64.Vec3{6, 0, 0}, 1, 500*time.Millisecond), forced.Along("stagger", 0))
	if err != nil {
		log.Fatal(err)
	}
	for range 60 {
		_ = app.Update(time.Second / 30)
	}
	position := ecs.Get[components.Movement](app, victim).Position
	fmt.Printf("x %.3f, z %.3f\n", position[0], position[2])
	// Output: x 6.000, z 0.500
}
