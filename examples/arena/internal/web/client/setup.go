package client

import (
	"encoding/json"
	"reflect"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/examples/arena/internal/game"
)

// Setup returns, as JSON, what the page needs once: the level's shapes, the
// names of buttons and weapons, and the layout of a packed Frame.
func Setup() ([]byte, error) {
	type object = map[string]any
	triangles := func(geometry collision.Geometry) (list []object) {
		for _, t := range geometry {
			list = append(list, object{"corners": []mgl64.Vec3{t.A, t.B, t.C}, "material": t.Material})
		}
		return list
	}
	arena := game.Arena()
	bodies, water, ladders := [][]object{}, []object{}, []object{}
	for _, body := range arena.Bodies {
		bodies = append(bodies, triangles(body))
	}
	for _, pool := range arena.Level.Water {
		water = append(water, object{"min": pool.Min, "max": pool.Max})
	}
	for _, l := range arena.Ladders {
		ladders = append(ladders, object{"foot": l.Foot, "yaw": l.Yaw, "width": l.Width, "height": l.Height})
	}
	var weapons []string
	for weapon := range game.Weapon(game.WeaponCount) {
		weapons = append(weapons, weapon.String())
	}
	return json.Marshal(object{
		"level":   object{"still": triangles(arena.Geometry), "bodies": bodies, "water": water, "ladders": ladders},
		"buttons": buttonNames,
		"weapons": weapons,
		"layout":  describe(reflect.TypeFor[Frame]()),
	})
}
