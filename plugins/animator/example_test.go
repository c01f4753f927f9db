package animator_test

import (
	"fmt"
	"log"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/plugins/animator"
	"github.com/surefoot-go/surefoot/plugins/forced"
	"github.com/surefoot-go/surefoot/systems"
)

func Example() {
	roll := forced.Clip{Name: "roll", Curve: forced.Curve{{Time: time.Second, Offset: mgl64.Vec3{0, 0, -4}}}}
	server := &systems.Server{}
	app, err := ecs.New(server, roll, animator.Plugin{})
	if err != nil {
		log.Fatal(err)
	}
	hero, _ := server.Spawn(mgl64.Vec3{}, 0)
	ecs.Get[components.Input](app, hero).Stick = mgl64.Vec2{1, 0}
	_ = forced.Apply(app, hero, systems.Acknowledged(), forced.Options{}, forced.Along("roll", 0))
	_ = app.Update(100 * time.Millisecond)

	view := ecs.Get[animator.View](app, hero)
	fmt.Println(view.Clip, view.Time, view.Wish, view.Floor[1])
	// Output: roll 100ms [1 0 0] 1
}
