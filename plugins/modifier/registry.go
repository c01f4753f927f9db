package modifier

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"time"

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
	// behaves says that some kind has a Behaviour.
	behaves bool
	// ruled are the kinds that have an Allow, on the server.
	ruled     []*kind
	onServer  bool
	permitsID arche.ID
	// issues counts the instances that the server has issued to all characters.
	issues uint64

	config systems.ConfigHandle[Plugin]
	// poolSize is the most Instances of any kind of character.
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
	// rule is its place in registry.ruled, if it hasRule.
	rule    int
	hasRule bool
	// levels begins with level 0, which changes nothing.
	levels []parameters
	// scalesForced has a bit for each level with ScalesForced.
	scalesForced uint32
	// forbids says that some level forbids something.
	forbids      bool
	tags, immune tagSet
	// behaviour is nil for a version that has no Behave.
	behaviour *behaviour
	// user is the first plugin that calls Use for the kind. needsPlugin says that a character must
	// have such a plugin, or the kind itself, among its own plugins.
	user        string
	needsPlugin bool
	// config is set if the kind is listed as a plugin. versions then has the definition of each kind of character.
	config   *systems.ConfigHandle[Kind]
	versions []*Kind
	// fallback is the best definition that is not listed, for characters that are given no listed version.
	fallback *kind
}

// brought is the name of a kind. It is provided to the characters whose plugins list or use the kind.
type brought string

// suits reports whether a character's own version of the kind would have its whole effect on the character.
func (k *kind) suits(has []brought) bool {
	return !k.needsOwnPlugin() || slices.Contains(has, brought(k.Name))
}

func (k *kind) needsOwnPlugin() bool { return k.needsPlugin || k.behaviour != nil }

// isMarker reports whether the kind does nothing by itself.
func (k *kind) isMarker() bool {
	changes := func(level parameters) bool { return !reflect.DeepEqual(level, k.levels[0]) }
	return k.Behave == nil && len(k.Immune) == 0 && !slices.ContainsFunc(k.levels, changes)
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

// take gives the kind the levels and rules of a definition.
func (k *kind) take(definition Kind) {
	k.Kind, k.levels, k.scalesForced = definition, []parameters{new(Level).parameters()}, 0
	for i := range k.Levels {
		k.levels = append(k.levels, k.Levels[i].parameters())
		level := &k.levels[i+1]
		k.forbids = k.forbids || level.NoJump || level.NoTurn || level.NoAbilities
		if k.Levels[i].ScalesForced {
			k.scalesForced |= 1 << (i + 1)
		}
	}
}

// complete fills in a Kind's defaults. Once the kinds are numbered, it also makes the variant that moves read.
func (r *registry) complete(k *Kind) error {
	if err := k.validate(); err != nil {
		return err
	}
	k.Limit = cmp.Or(k.Limit, defaultLimit)
	for i := range k.Levels {
		l := &k.Levels[i]
		for _, scale := range []**float64{&l.Speed, &l.Acceleration, &l.Braking, &l.Friction, &l.BrakingFriction, &l.Gravity, &l.AirControl} {
			*scale = new(orOne(*scale))
		}
	}
	if k.variant = nil; r.started() && r.byName[k.Name] != nil {
		variant := *r.byName[k.Name]
		variant.take(*k)
		if k.Behave == nil {
			variant.behaviour = nil
		}
		if err := variant.validatePeriod(); err != nil {
			return err
		}
		variant.tags, _ = r.tags.setOf(k.Tags)
		variant.immune, _ = r.tags.setOf(k.Immune)
		k.variant = &variant
	}
	return nil
}

// of, forEntity and forKind take the app's kind, and return a character's own version of it.

func (k *kind) of(m *systems.Move) *kind {
	if k.config == nil {
		return k
	}
	return cmp.Or(k.config.Of(m).variant, k)
}

func (k *kind) forEntity(e ecs.Entity) *kind {
	if k.config == nil {
		return k
	}
	return cmp.Or(k.config.For(e).variant, k)
}

func (k *kind) forKind(name string) *kind {
	if k.config == nil {
		return k
	}
	return cmp.Or(k.config.ForKind(name).variant, k)
}

// define adds a kind. A second, equal definition changes nothing.
func (r *registry) define(definition Kind, from origin) error {
	if err := definition.validate(); err != nil {
		return err
	}
	k := kind{origin: from, id: definition.ID()}
	k.take(definition)
	known := r.byName[k.Name]
	same := known != nil && reflect.DeepEqual(known.tuning(), k.tuning())
	switch {
	case known != nil && known.origin == listed && from < listed && !r.started():
		if known.fallback == nil || known.fallback.origin < from {
			known.fallback = &k
		}
	case known != nil && known.origin > from, same && (known.origin == from || r.started()):
	case r.started():
		return fmt.Errorf("modifier %q comes after the app has started", k.Name)
	case known == nil:
		if r.byName == nil {
			r.byName = map[string]*kind{}
		}
		r.byName[k.Name] = &k
	case known.origin < from:
		if k.user = known.user; from == listed {
			k.fallback = new(*known)
		}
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
	OnlySprinting, Behaves bool
	Period                 time.Duration
	Tags, Immune           []string
	Limit, Priority        int
	ScalesForced           uint32
}

func (k *kind) tuning() tuning {
	return tuning{k.levels[1:], k.Resolve, k.OnlySprinting, k.Behave != nil, k.Period, foldTags(k.Tags), foldTags(k.Immune), k.limit(), k.Priority, k.scalesForced}
}

func (k *kind) limit() int { return cmp.Or(k.Limit, defaultLimit) }

func (r *registry) start() error {
	if len(r.byName) > maxKinds {
		return fmt.Errorf("there are %d kinds of modifier, over the limit of %d", len(r.byName), maxKinds)
	}
	for _, k := range r.byName {
		if k.config != nil && k.fallback != nil {
			k.config.Fallback(k.fallback.Kind)
		}
	}
	for _, k := range r.byName {
		if k.versions = []*Kind{&k.Kind}; k.config != nil {
			k.versions = k.config.All()
		}
	}
	for _, p := range r.config.All() {
		r.poolSize = max(r.poolSize, p.Instances)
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
	r.poolAccess = declarePool(r.app, r.poolSize)
	r.shareWithPeers()
	return errors.Join(r.startBehaviours(), r.startRule())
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
	}{r.config.ForKind("").Instances, tunings, r.tags.names, hooks})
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
