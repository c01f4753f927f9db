package main

import (
	"log/slog"

	"github.com/surefoot-go/surefoot/collision/scene"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/systems"
)

// rules is the plugin that only the server lists: where players start, and what a fall does.
type rules struct {
	server *systems.Server
	spawns []*scene.Object
	used   int
}

// Build implements ecs.Plugin.
func (r *rules) Build(app *ecs.App) error {
	r.server.Admit = func(systems.Applicant) (systems.Admission, error) {
		spawn := r.nextSpawn()
		return systems.Admission{Position: spawn.Position, Yaw: spawn.Yaw}, nil
	}
	ecs.On(app, func(character ecs.Entity, _ systems.FellOut) {
		spawn := r.nextSpawn()
		if err := r.server.Respawn(character, spawn.Position, spawn.Yaw); err != nil {
			slog.Error("a respawn failed", "error", err)
		}
	})
	return nil
}

func (r *rules) nextSpawn() *scene.Object {
	r.used++
	return r.spawns[(r.used-1)%len(r.spawns)]
}
