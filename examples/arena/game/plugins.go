package game

import (
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/systems"
)

// Plugins returns the one list that server, bots and page share. Each adds its
// role: a *systems.Server or a *systems.Client.
func Plugins() []ecs.Plugin {
	settings := components.DefaultSettings()
	settings.CoyoteTime, settings.JumpBuffer = 0.1, 0.1
	return []ecs.Plugin{
		systems.Movement{Level: Arena().Level, Settings: &settings},
		ecs.Func("arena.attack", buildAttack),
		ecs.Func("arena.players", buildPlayers),
		ecs.Func("arena.lab", buildLab),
	}
}
