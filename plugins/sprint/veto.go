package sprint

import (
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/systems"
)

// Veto adds a rule that forbids a level by returning true, whereupon the next
// level down is tried. It is asked in each move that would otherwise sprint,
// while State still has the last move's level, and must change nothing.
//
// Call it from a plugin's Build, or an ecs.Func. In an app without sprint it has no effect.
func Veto(app *ecs.App, forbids func(m *systems.Move, level uint8) bool) {
	if list := ecs.Resource[vetoes](app); forbids != nil {
		*list = append(*list, forbids)
	}
}

type vetoes []func(m *systems.Move, level uint8) bool

func (v vetoes) forbid(m *systems.Move, level uint8) bool {
	for _, forbids := range v {
		if forbids(m, level) {
			return true
		}
	}
	return false
}
