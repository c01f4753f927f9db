package bridge_test

import (
	"fmt"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/host/bridge"
	"github.com/surefoot-go/surefoot/plugins/sprint"
	"github.com/surefoot-go/surefoot/systems"
)

// This is the whole main function of a game's client.
func ExampleRun() {
	bridge.Run(systems.Movement{}, sprint.Plugin{})
}

// A page calls game.call("main.Zoom", {factor: 2}), and hears game.on("main.Zoomed", ...).
func ExampleCommand() {
	type Zoom struct{ Factor float64 }
	type Zoomed struct{ Factor float64 }

	camera := ecs.Func("camera", func(app *ecs.App) error {
		zoomed := bridge.Event[Zoomed](app)
		bridge.Command(app, func(zoom Zoom) error {
			zoomed(ecs.Entity{}, Zoomed(zoom))
			return nil
		})
		return nil
	})

	_, err := ecs.New(camera, &systems.Client{}) // a client gives the plugin to bridge.Run
	fmt.Println(err)
	// Output: <nil>
}
