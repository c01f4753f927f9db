package sprint

import (
	"slices"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/systems"
)

// Veto adds a rule that forbids a level by returning true. The next level down is then
// tried. The rule runs in each move that would otherwise sprint, while State still has
// the last move's level, and must change nothing.
//
// Call Veto from a plugin's Build, or an ecs.Func. The rule applies to the kinds of
// character that have that plugin. In an app without sprint it has no effect.
func Veto(app *ecs.App, forbids func(m *systems.Move, level uint8) bool) {
	if forbids != nil {
		systems.Provide(app, veto(forbids))
	}
}

type veto func(m *systems.Move, level uint8) bool

func vetoed(m *systems.Move, level uint8) bool {
	return slices.ContainsFunc(systems.Provided[veto](m), func(forbids veto) bool { return forbids(m, level) })
}
