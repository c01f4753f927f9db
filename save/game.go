package save

import (
	"errors"
	"reflect"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/internal/sim/mover"
	"github.com/surefoot-go/surefoot/internal/state/kinds"
	"github.com/surefoot-go/surefoot/internal/state/schema"
	"github.com/surefoot-go/surefoot/systems"
)

// game is all that saving needs of a server's app.
type game struct {
	*additions
	app    *ecs.App
	server *systems.Server
	kinds  *kinds.Set
	store  *mover.Store
	// shapes has a shape for each type that is saved as fields.
	shapes map[reflect.Type]*shape
}

func gameOf(app *ecs.App) (*game, error) {
	known := ecs.Resource[game](app)
	if known.app != nil {
		return known, nil
	}
	g := game{
		additions: ecs.Resource[additions](app),
		app:       app,
		server:    systems.ServerOf(app),
		kinds:     ecs.Resource[kinds.Set](app),
		store:     ecs.Resource[mover.Store](app),
	}
	if g.server == nil || g.store.Runner == nil {
		return nil, errors.New("only a server that has started can do that")
	}
	if err := g.findShapes(); err != nil {
		return nil, err
	}
	*known = g
	return known, nil
}

func (g *game) findShapes() error {
	var layouts []*schema.Layout
	for _, state := range g.store.Catalog.States {
		layouts = append(layouts, state.Layout)
	}
	for _, c := range g.components {
		layouts = append(layouts, c.layout)
	}
	g.shapes = map[reflect.Type]*shape{}
	byName := map[string]*shape{}
	for _, layout := range layouts {
		s, err := newShape(layout)
		if err != nil {
			return err
		}
		if s.isEmpty() || g.shapes[layout.Type] != nil {
			continue
		}
		// Types of two packages can print alike.
		if twin := byName[layout.Name]; twin != nil {
			twin.name = fullName(twin.layout.Type)
			s.name = fullName(layout.Type)
		}
		byName[layout.Name] = s
		g.shapes[layout.Type] = s
	}
	return nil
}

func fullName(t reflect.Type) string { return t.PkgPath() + "." + t.Name() }

// defaults returns a pointer to the default of each state, for a kind under a tuning.
func (g *game) defaults(kind *kinds.Kind, tuning *kinds.Tuning) (map[reflect.Type]reflect.Value, error) {
	tuned, err := kind.ValuesUnder(tuning)
	values := map[reflect.Type]reflect.Value{}
	for _, state := range kind.Catalog.States {
		value := reflect.New(state.Layout.Type)
		tuned.Reset(state, value.UnsafePointer())
		values[state.Layout.Type] = value
	}
	return values, err
}
