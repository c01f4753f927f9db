package game

import (
	"slices"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/examples/curses"
	"github.com/surefoot-go/surefoot/examples/dash"
	"github.com/surefoot-go/surefoot/examples/mud"
	"github.com/surefoot-go/surefoot/plugins/clientauth"
	"github.com/surefoot-go/surefoot/plugins/gait"
	"github.com/surefoot-go/surefoot/plugins/ladder"
	"github.com/surefoot-go/surefoot/plugins/modifier"
	"github.com/surefoot-go/surefoot/plugins/scenery"
	"github.com/surefoot-go/surefoot/plugins/sprint"
	"github.com/surefoot-go/surefoot/plugins/stamina"
	"github.com/surefoot-go/surefoot/plugins/stance"
	"github.com/surefoot-go/surefoot/plugins/turninplace"
	"github.com/surefoot-go/surefoot/session"
	"github.com/surefoot-go/surefoot/systems"
)

// Plugins returns the one list that server, bots and page share. Each adds its
// role: a *systems.Server or a *systems.Client.
func Plugins() []ecs.Plugin {
	settings := components.DefaultSettings()
	settings.CoyoteTime, settings.JumpBuffer = 0.1, 0.1
	settings.Blocks = true
	settings.Mass = runnerMass

	return slices.Concat(
		[]ecs.Plugin{systems.Movement{Level: Arena().Level, Settings: &settings}},
		abilities(sprint.Plugin{}, stamina.Plugin{Max: MaxStamina(Runner)}),
		[]ecs.Plugin{
			ecs.Func("arena.players", buildPlayers),
			ecs.Func("arena.lab", buildLab),
			ecs.Func("arena.switching", buildSwitching),
			scenery.Plugin{Meshes: Arena().Pieces},
			session.Plugin{},
			heavy(settings),
		},
	)
}

// abilities returns a character's plugins, given the two whose parameters depend on its kind.
func abilities(sprinting sprint.Plugin, energy stamina.Plugin) []ecs.Plugin {
	// The second level is the lab's: a stop so sudden that a pull-back is plain to see.
	snare := modifier.Snare
	snare.Levels = []modifier.Level{{Speed: new(0.5)}, {Speed: new(0.15), Braking: new(5.0)}}

	return []ecs.Plugin{
		sprinting,
		energy,
		stance.Plugin{},
		gait.Plugin{},
		turninplace.Plugin{},
		ladder.Plugin{Ladders: Arena().Ladders},
		mantling,
		sliding,
		wallRunning,
		clientauth.Plugin{},
		modifier.Plugin{},
		snare,
		curses.Fear,
		mud.Plugin{Zones: Arena().Mud},
		dash.Plugin{},
		ecs.Func("arena.attack", buildAttack),
		ecs.Func("arena.reach", buildReach),
		ecs.Func("arena.walls", buildWalls),
		ecs.Func("arena.helm", buildHelm),
		ecs.Func("arena.kicks", buildKicks),
	}
}
