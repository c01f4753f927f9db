package modifier

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"

	arche "github.com/mlange-42/arche/ecs"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/plugins/sprint"
	"github.com/surefoot-go/surefoot/systems"
)

// registry is one app's kinds and handles.
type registry struct {
	app    *ecs.App
	byName map[string]*kind
	// kinds is in order of name. It and byID are empty until every plugin has been built.
	kinds []*kind
	byID  map[ID]*kind
	tags  tagTable
	hooks []hook
	// ruled are the kinds that have an Allow, on the server.
	ruled    []*kind
	onServer bool
	// These are the components that only the server uses.
	permitsID, issuedID arche.ID
	// issues counts the instances that the server has issued to all characters.
	issues uint64

	poolSize int
	poolAccess

	events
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
	index  uint16
	// rule is its place in registry.ruled.
	rule int
	// levels begins with level 0, which changes nothing.
	levels []parameters
	// scalesForced has a bit for each level with ScalesForced.
	scalesForced uint32
	// forbids says that some level forbids something.
	forbids      bool
	tags, immune tagSet
	// user is the first plugin that calls Use for the kind. needsPlugin says that a character must
	// have such a plugin, or the kind itself, among its own plugins.
	user        string
	needsPlugin bool
}

// brought is the name of a kind. It is provided to the characters whose plugins list or use the kind.
type brought string

// suits reports whether the kind would have its whole effect on a character.
func (k *kind) suits(has []brought) bool {
	return !k.needsPlugin || slices.Contains(has, brought(k.Name))
}

// isMarker reports whether the kind does nothing by itself.
func (k *kind) isMarker() bool {
	changes := func(level parameters) bool { return !reflect.DeepEqual(level, k.levels[0]) }
	return k.Step == nil && len(k.Immune) == 0 && !slices.ContainsFunc(k.levels, changes)
}

func (k *kind) top() int { return len(k.levels) - 1 }

// origin ranks the definitions of one name: the game's own list has the last word.
type origin uint8

const (
	provided origin = iota
	used
	listed
)

func (r *registry) started() bool { return len(r.kinds) > 0 }

// define adds a kind. To define one again, the same, changes nothing.
func (r *registry) define(definition Kind, from origin) error {
	if err := definition.validate(); err != nil {
		return err
	}
	k := kind{Kind: definition, origin: from, id: definition.ID(), levels: []parameters{new(Level).parameters()}}
	for i := range k.Levels {
		k.levels = append(k.levels, k.Levels[i].parameters())
		level := &k.levels[i+1]
		k.forbids = k.forbids || level.NoJump || level.NoTurn || level.NoAbilities
		if k.Levels[i].ScalesForced {
			k.scalesForced |= 1 << (i + 1)
		}
	}
	known := r.byName[k.Name]
	same := known != nil && reflect.DeepEqual(known.tuning(), k.tuning())
	switch {
	case known != nil && known.origin > from, same && (known.origin == from || r.started()):
	case r.started():
		return fmt.Errorf("modifier %q is new or changed, but kinds are fixed as the app starts: give an instance its own Speed or Strength", k.Name)
	case known == nil:
		if r.byName == nil {
			r.byName = map[string]*kind{}
		}
		r.byName[k.Name] = &k
	case known.origin < from:
		k.user = known.user
		*known = k // in place, since a Stack may point here
	default:
		return fmt.Errorf("two different modifiers are named %q", k.Name)
	}
	return nil
}

// tuning is what the handshake compares of a kind.
type tuning struct {
	Levels                 []parameters
	Resolve                Resolve
	OnlySprinting, HasStep bool
	Tags, Immune           []string
	Limit, Priority        int
	ScalesForced           uint32
}

func (k *kind) tuning() tuning {
	return tuning{k.levels[1:], k.Resolve, k.OnlySprinting, k.Step != nil, foldTags(k.Tags), foldTags(k.Immune), k.limit(), k.Priority, k.scalesForced}
}

func (k *kind) limit() int { return cmp.Or(k.Limit, defaultLimit) }

func (r *registry) start() error {
	if r.started() {
		return nil
	}
	if len(r.byName) > maxKinds {
		return fmt.Errorf("there are %d kinds of modifier, over the limit of %d", len(r.byName), maxKinds)
	}
	r.byID = map[ID]*kind{}
	for i, name := range slices.Sorted(maps.Keys(r.byName)) {
		k := r.byName[name]
		if twin := r.byID[k.id]; twin != nil {
			return fmt.Errorf("modifiers %q and %q have the same ID: rename one", twin.Name, name)
		}
		k.index = uint16(i)
		r.kinds = append(r.kinds, k)
		r.byID[k.id] = k
		// A plugin's steps may be all that gives its kind an effect, unless the game lists the kind with an effect of its own.
		k.needsPlugin = k.user != "" && (k.origin == used || k.isMarker())
	}
	if err := r.tags.number(r.kinds); err != nil {
		return err
	}
	r.poolSize = cmp.Or(r.poolSize, defaultPool)
	r.poolAccess = declarePool(r.app, r.poolSize)
	r.shareWithPeers()
	return r.startRule()
}

// shareWithPeers lists what the handshake compares.
func (r *registry) shareWithPeers() {
	// As text, a kind of many levels is still one fact of the handshake.
	tunings := map[string]string{}
	for _, k := range r.kinds {
		tunings[k.Name] = fmt.Sprintf("%+v", k.tuning())
	}
	var hooks []string
	for _, h := range r.hooks {
		hooks = append(hooks, h.name)
	}
	systems.Tuning(r.app, struct {
		Instances   int
		Kinds       map[string]string
		Tags, Hooks []string
	}{r.poolSize, tunings, r.tags.names, hooks})
}

// find returns the app's own definition of a kind, or nil.
func (k Kind) find(app *ecs.App) (*registry, *kind) {
	r := ecs.Resource[registry](app)
	if !r.started() {
		return r, nil
	}
	return r, r.byName[k.Name]
}

// in is find with an error that says what to do.
func (k Kind) in(app *ecs.App) (*registry, *kind, error) {
	if r, found := k.find(app); found != nil {
		return r, found, nil
	}
	missing := "the Kind"
	if slices.ContainsFunc(builtIn(), func(b Kind) bool { return b.Name == k.Name }) {
		missing = "modifier.Plugin{}"
	}
	return nil, nil, fmt.Errorf("modifier %q is not among the app's plugins: list %s on the server and on every client", k.Name, missing)
}
