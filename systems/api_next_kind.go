package systems

import (
	"errors"
	"slices"

	"github.com/surefoot-go/surefoot/ecs"
)

// OnSetKind adds a hook that runs on the server, just before SetKind changes a character that has the
// plugin. Use it to end whatever cannot go on in the next kind, while the character still has the old kind.
func OnSetKind(app *ecs.App, hook func(m *Move, next *NextKind)) {
	if hook == nil {
		_ = app.Fail(errors.New("the hook of OnSetKind is nil"))
	}
	Provide(app, setKindHook(hook))
}

type setKindHook func(m *Move, next *NextKind)

// NextKind is the kind that a character is about to take. It is valid until the hook of OnSetKind returns.
type NextKind struct {
	Name string

	program    *program
	move       *Move
	afterwards []func(m *Move)
}

func (n *NextKind) runHooks(m *Move) {
	n.move = m
	for _, hook := range Provided[setKindHook](m) {
		hook(m, n)
	}
}

// ProvidedBy is Provided for the next kind.
func ProvidedBy[T any](next *NextKind) []T { return providedIn[T](next.program) }

// WouldChangeSettings tries some code, and reports whether it changed Settings. It then undoes all that the
// code did to predicted state, and drops its events. The next kind brings its own Settings, so code that
// takes back a change to the old Settings must run now, and not later.
func (n *NextKind) WouldChangeSettings(try func()) bool {
	r := n.move.runner
	state, settings, events := slices.Clone(r.Saved()), *r.Settings, len(r.Emitted)
	try()
	changed := *r.Settings != settings
	r.Restore(state)
	r.Emitted = r.Emitted[:events]
	return changed
}

// Afterwards has some code run once the character has the next kind.
func (n *NextKind) Afterwards(run func(m *Move)) { n.afterwards = append(n.afterwards, run) }
