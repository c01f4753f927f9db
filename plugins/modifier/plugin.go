package modifier

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"

	arche "github.com/mlange-42/arche/ecs"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/plugins/sprint"
	"github.com/surefoot-go/surefoot/systems"
)

// Plugin installs modifiers, with the built-in kinds and knockback.
type Plugin struct{}

// Events of a kind's resolved level. They reach the owner, the server and proxies.
type (
	// Added is a kind coming on.
	Added struct {
		Kind  ID
		Level uint8
	}
	// Changed is a kind going from one level to another.
	Changed struct {
		Kind     ID
		From, To uint8
	}
	// Removed is a kind going off. Level is the last that it had.
	Removed struct {
		Kind  ID
		Level uint8
	}
)

// registry is one app's kinds and handles.
type registry struct {
	app    *ecs.App
	byName map[string]*kind
	// kinds is in order of name, and empty until every plugin has been built.
	kinds []*kind
	// known has a bit for each kind.
	known uint64
	// ruled are the kinds that have an Allow, on the server.
	ruled    []*kind
	onServer bool
	permits  arche.ID

	store
	state   systems.StateHandle[State]
	input   systems.InputHandle[requests]
	refused systems.EventHandle[Refused]
	sprint  systems.OptionalHandle[sprint.State]
}

// kind is a Kind in one app.
type kind struct {
	Kind
	origin origin
	id     ID
	index  uint8
	// levels begins with level 0, which changes nothing.
	levels []figures

	added   systems.EventHandle[Added]
	changed systems.EventHandle[Changed]
	removed systems.EventHandle[Removed]
}

func (k *kind) bit() uint64 { return 1 << k.index }
func (k *kind) top() int    { return len(k.levels) - 1 }

// origin ranks the definitions of one name: the game's own list has the last word.
type origin uint8

const (
	provided origin = iota
	used
	listed
)

// Build implements ecs.Plugin.
func (Plugin) Build(app *ecs.App) error {
	r := ecs.Resource[registry](app)
	r.app, r.state, r.input = app, systems.Predicted[State](app), systems.Input[requests](app)
	r.sprint = systems.Optional[sprint.State](app)
	for _, k := range builtIn() {
		if err := r.define(app, k, provided); err != nil {
			return err
		}
	}
	app.AtStart(r.start)
	return errors.Join(
		r.addEffects(), r.addKnockback(), r.addRule(),
		systems.OnMove(app, systems.Prepare, RestrictStep, r.restrictAll),
		systems.OnMove(app, systems.Abilities, AskStep, r.readRequests),
		systems.OnMove(app, systems.Adjust, StepName, r.adjust),
	)
}

func (r *registry) define(app *ecs.App, definition Kind, from origin) error {
	if err := definition.validate(); err != nil {
		return err
	}
	k := kind{Kind: definition, origin: from, id: definition.ID(), levels: []figures{new(Level).figures()}}
	for i := range k.Levels {
		k.levels = append(k.levels, k.Levels[i].figures())
	}
	k.added = systems.EventStream[Added](app, k.Name).ForProxies()
	k.changed = systems.EventStream[Changed](app, k.Name).ForProxies()
	k.removed = systems.EventStream[Removed](app, k.Name).ForProxies()
	switch known := r.byName[k.Name]; {
	case known == nil:
		if r.byName == nil {
			r.byName = map[string]*kind{}
		}
		r.byName[k.Name] = &k
	case known.origin < from:
		*known = k // in place, since a Stack may point here
	case known.origin == from && !reflect.DeepEqual(known.tuning(), k.tuning()):
		return fmt.Errorf("two different modifiers are named %q", k.Name)
	}
	return nil
}

// tuning is what the handshake compares of a kind.
type tuning struct {
	Levels                 []figures
	Resolve                Resolve
	OnlySprinting, HasStep bool
}

func (k *kind) tuning() tuning {
	return tuning{k.levels[1:], k.Resolve, k.OnlySprinting, k.Step != nil}
}

func (r *registry) start() error {
	if len(r.byName) > maxKinds {
		return fmt.Errorf("there are %d kinds of modifier, over the limit of %d", len(r.byName), maxKinds)
	}
	// As text, a kind of many levels is still one fact of the handshake.
	tunings := map[string]string{}
	for i, name := range slices.Sorted(maps.Keys(r.byName)) {
		k := r.byName[name]
		if twin := r.withID(k.id); twin != nil {
			return fmt.Errorf("modifiers %q and %q have the same ID: rename one", twin.Name, name)
		}
		k.index, r.kinds, tunings[name] = uint8(i), append(r.kinds, k), fmt.Sprintf("%+v", k.tuning())
		r.known |= k.bit()
	}
	r.store = newStore(r.app, r.kinds)
	systems.Tuning(r.app, tunings)
	return r.startRule()
}

func (r *registry) withID(id ID) *kind {
	for _, k := range r.kinds {
		if k.id == id {
			return k
		}
	}
	return nil
}

// in returns the app's own definition of a kind.
func (k Kind) in(app *ecs.App) (*registry, *kind, error) {
	r := ecs.Resource[registry](app)
	if found := r.byName[k.Name]; found != nil && len(r.kinds) > 0 {
		return r, found, nil
	}
	missing := "the Kind"
	if slices.ContainsFunc(builtIn(), func(b Kind) bool { return b.Name == k.Name }) {
		missing = "modifier.Plugin{}"
	}
	return nil, nil, fmt.Errorf("modifier %q is not among the app's plugins: list %s on the server and on every client", k.Name, missing)
}
