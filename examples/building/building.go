// Package building is a building game's core: a player lays ramps ahead of itself as it runs,
// raises walls, and shoots pieces down. Each of those happens in the player's own frame.
package building

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/plugins/scenery"
	"github.com/surefoot-go/surefoot/systems"
)

// Pieces stand on a grid of cells, and a ramp rises by one storey. Both are in metres.
const (
	Cell   = 4.0
	Storey = 2.0
)

// The tags of pieces, for whoever draws them.
const (
	RampTag = iota + 1
	WallTag
)

const shotRange = 30

// Input is what the player asks for. Ramps are laid for as long as the button is held.
type Input struct {
	Ramps       bool
	Wall, Shoot bool `net:"press"`
}

// Ramp is centred on its cell, and rises forwards.
var Ramp = collision.Must(collision.NewMesh(collision.Must(collision.Ramp(mgl64.Vec3{0, 0, Cell / 2}, mgl64.Vec3{0, Storey, -Cell / 2}, Cell))))

// Plugins returns what server and clients list.
func Plugins() []ecs.Plugin {
	return []ecs.Plugin{scenery.Plugin{Meshes: []*collision.Mesh{Ramp}}, scenery.Editing{Reach: shotRange}, ecs.Func("building", build)}
}

func build(app *ecs.App) error {
	input, editor := systems.Input[Input](app), scenery.Edit(app)
	// The errors say that a spot is taken, or that the player builds too fast. Nothing happens then.
	return systems.OnMove(app, systems.Abilities, "building", func(m *systems.Move) {
		in, yaw := input.Of(m), snap(m.Input.Yaw, 90)
		here, ahead := cellOf(m.State.Position), exact.Forward(yaw)
		if deck, ok := editor.Deck(m); ok && deck.Form.Tag == RampTag && exact.Turn(deck.Yaw, yaw) == 0 {
			here = deck.Position.Add(mgl64.Vec3{0, Storey, 0})
		}
		if in.Ramps && m.State.Grounded() {
			_, _ = editor.Build(m, scenery.Body{Mesh: Ramp, Position: exact.AddScaled(here, ahead, Cell), Yaw: yaw, Tag: RampTag})
		}
		if in.Wall {
			edge := exact.AddScaled(here, ahead, Cell/2).Add(mgl64.Vec3{0, Storey, 0})
			_, _ = editor.Build(m, scenery.Body{Size: mgl64.Vec3{Cell, 2 * Storey, 0.2}, Position: edge, Yaw: yaw, Tag: WallTag})
		}
		if in.Shoot {
			eye := m.StartOnDeck().Add(mgl64.Vec3{0, 1.6, 0})
			if hit, ok := m.Level().Ray(eye, exact.Scale(m.View(), shotRange)); ok && hit.Body != nil {
				_ = editor.Remove(m, hit.Body.ID)
			}
		}
	})
}

func cellOf(p mgl64.Vec3) mgl64.Vec3 {
	return mgl64.Vec3{snap(p[0], Cell), snap(p[1], Storey), snap(p[2], Cell)}
}

func snap(v, step float64) float64 { return exact.Mul(math.Round(v/step), step) }
