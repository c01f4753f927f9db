// Package game is what the server and the page's Go client share: the level, and how characters move.
package game

import (
	"embed"
	"errors"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/collision/gltf"
	"github.com/surefoot-go/surefoot/collision/scene"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/plugins/sprint"
	"github.com/surefoot-go/surefoot/plugins/stamina"
	"github.com/surefoot-go/surefoot/plugins/turninplace"
	"github.com/surefoot-go/surefoot/systems"
)

// The page draws the same file.
//
//go:embed level.glb
var files embed.FS

// springTag marks the zones that give a Feather.
const springTag = 1

// fallDepth is how far below the level a character has fallen out of it, in metres.
const fallDepth = 5

// World is the loaded level.
type World struct {
	Level  *collision.Level
	Spawns []*scene.Object
}

// Load reads the level. The names of its nodes say what they are.
func Load() (*World, error) {
	file, err := gltf.LoadScene(files, "level.glb", collision.FileOptions{})
	if err != nil {
		return nil, err
	}
	w := &World{Spawns: file.Find("spawn")}
	if len(w.Spawns) == 0 {
		return nil, errors.New(`level.glb has no node named "Spawn"`)
	}
	w.Level, err = file.Level(scene.Rules{
		Ignore:    []string{"spawn", "decor*"},
		Platforms: []string{"platform*"},
		Zones:     map[string]uint16{"spring": springTag},
	})
	if err != nil {
		return nil, err
	}
	w.Level.FallOutHeight = new(file.Bounds.Min[1] - fallDepth)
	return w, nil
}

// Plugins returns the one list that both ends must have.
func (w *World) Plugins() []ecs.Plugin {
	settings := components.DefaultSettings()
	settings.Gravity, settings.JumpSpeed = 16, 6.4
	settings.CoyoteTime, settings.JumpBuffer = 0.1, 0.1
	settings.Facing = components.TurnToView
	settings.Blocks = true // players collide with each other

	return []ecs.Plugin{
		systems.Movement{Level: w.Level, Settings: &settings},
		sprint.Plugin{},
		stamina.Plugin{Drain: []float64{20}},
		turninplace.Plugin{},
		ecs.Func("springs", buildSprings),
	}
}
