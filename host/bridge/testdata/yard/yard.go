// Package yard is a game with one of everything that crosses the bridge.
package yard

import (
	"errors"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/plugins/modifier"
	"github.com/surefoot-go/surefoot/plugins/scenery"
	"github.com/surefoot-go/surefoot/plugins/sprint"
	"github.com/surefoot-go/surefoot/plugins/turninplace"
	"github.com/surefoot-go/surefoot/systems"
)

// Buttons is the game's own input.
type Buttons struct {
	Wave  bool `net:"press"`
	Tool  uint8
	Slots [2]bool `net:"press"`
}

// Waves is predicted state.
type Waves struct {
	Count uint16 `net:"proxy"`
	Last  time.Duration
}

// Waved is an event.
type Waved struct{ Tool uint8 }

// Coin is a replicated entity that is no character.
type Coin struct {
	Position mgl64.Vec3 `net:"position"`
	Worth    [3]int16
}

// Chat is a message, which the server sends back.
type Chat struct {
	Text   string
	To     []components.NetID
	At     mgl64.Vec3
	ID     uint64
	Offset int
	Wait   time.Duration
	Lines  []struct{ Words []string }
}

// Plugins are what server and client share. The level is a floor, a wall whose face is at z = -20, and a lift.
func Plugins() []ecs.Plugin {
	floor := collision.Box(mgl64.Vec3{-100, -1, -100}, mgl64.Vec3{100, 0, 100}).WithMaterial("grass")
	solid, _ := collision.NewMesh(append(floor, collision.Box(mgl64.Vec3{-5, 0, -21}, mgl64.Vec3{5, 3, -20}).WithMaterial("brick")...))
	lift, _ := collision.NewMesh(collision.Box(mgl64.Vec3{-1, -0.2, -1}, mgl64.Vec3{1, 0, 1}))
	path := collision.Shuttle{From: mgl64.Vec3{50, 1, 0}, To: mgl64.Vec3{50, 5, 0}, Period: 4 * time.Second}
	level := &collision.Level{Solid: solid, Bodies: []collision.Body{{Name: "lift", Mesh: lift, Path: path}}}
	return []ecs.Plugin{
		systems.Movement{Level: level}, sprint.Plugin{}, turninplace.Plugin{}, modifier.Plugin{}, scenery.Plugin{}, ecs.Func("yard", build),
	}
}

func build(app *ecs.App) error {
	buttons, waves, waved := systems.Input[Buttons](app), systems.Predicted[Waves](app), systems.Event[Waved](app).ForProxies()
	systems.Replicated[Coin](app)
	ecs.On(app, func(_ ecs.Entity, got systems.Received[Chat]) {
		if server := systems.ServerOf(app); server != nil {
			_ = systems.SendToClient(server, got.From, got.Message)
		}
	})
	return errors.Join(systems.Message[Chat](app, systems.Reliable), systems.OnMove(app, systems.Abilities, "wave", func(m *systems.Move) {
		if buttons.Of(m).Wave {
			*waves.Of(m) = Waves{waves.Of(m).Count + 1, m.Time}
			waved.Emit(m, Waved{buttons.Of(m).Tool})
		}
	}))
}
