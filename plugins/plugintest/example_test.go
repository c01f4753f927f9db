package plugintest_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/plugins/plugintest"
	"github.com/surefoot-go/surefoot/systems"
)

type (
	HopInput struct {
		Hop bool `net:"press"`
	}
	HopState struct{ Cooldown time.Duration }
)

func hop(app *ecs.App) error {
	input, state := systems.Input[HopInput](app), systems.Predicted[HopState](app)
	return systems.OnMove(app, systems.Abilities, "hop", func(m *systems.Move) {
		s := state.Of(m)
		if s.Cooldown = max(0, s.Cooldown-m.Delta); input.Of(m).Hop && s.Cooldown == 0 {
			s.Cooldown = time.Second
			m.Launch(mgl64.Vec3{0, 6, 0})
		}
	})
}

func ExampleCheck() {
	t := new(testing.T) // in a test, its own
	fmt.Println(plugintest.Check(t, ecs.Func("hop", hop)))
	// Output: true
}
