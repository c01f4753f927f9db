package sprint

import (
	"slices"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/systems"
)

// Veto adds a rule that forbids a level by returning true, whereupon the next
// level down is tried. It is asked in each move that would otherwise sprint,
// while State still has the last move's level, and must change nothing.
//
// Call it from a plugin's Build, or an ecs.Func. It then binds the kinds of
// character that have that plugin. In an app without sprint it has no effect.
func Veto(app *ecs.App, forbids func(m *systems.Move, level uint8) bool) {
	plugin, _ := app.Building()
	switch {
	case forbids == nil:
	case plugin != nil:
		systems.Provide(app, veto(forbids))
	default:
		list := ecs.Resource[vetoes](app)
		*list = append(*list, forbids)
	}
}

type veto func(m *systems.Move, level uint8) bool

// vetoes are those that belong to no plugin, and so bind every character.
type vetoes []veto

func (v vetoes) forbid(m *systems.Move, level uint8) bool {
	forbids := func(rule veto) bool { return rule(m, level) }
	return slices.ContainsFunc(systems.Provided[veto](m), forbids) || slices.ContainsFunc(v, forbids)
}
