package modifier

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"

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
	permits  arche.ID
	counters counters

	poolSize  int
	wantsPool bool
	// store is whichever of pool and stacks is set.
	store  store
	pool   *poolStore
	stacks *stackStore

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
	levels []figures
	// scalesForced has a bit for each level with ScalesForced.
	scalesForced uint32
	tags, immune uint64

	added   systems.EventHandle[Added]
	changed systems.EventHandle[Changed]
	removed systems.EventHandle[Removed]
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

// needPool notes that something is declared which stacks cannot do.
func (r *registry) needPool(what string) error {
	if r.stacks != nil {
		return errNoPool(what)
	}
	r.wantsPool = true
	return nil
}

func errNoPool(what string) error {
	return fmt.Errorf("%s needs a pool: list modifier.Plugin{Instances: %d} on the server and on every client", what, defaultPool)
}

// define adds a kind. To define one again, the same, changes nothing.
func (r *registry) define(definition Kind, from origin) error {
	if err := definition.validate(); err != nil {
		return err
	}
	k := kind{Kind: definition, origin: from, id: definition.ID(), levels: []figures{new(Level).figures()}}
	for i := range k.Levels {
		k.levels = append(k.levels, k.Levels[i].figures())
		if k.Levels[i].ScalesForced {
			k.scalesForced |= 1 << (i + 1)
		}
	}
	known := r.byName[k.Name]
	same := known != nil && reflect.DeepEqual(known.tuning(), k.tuning()) && reflect.DeepEqual(known.rules(), k.rules())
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
		*known = k // in place, since a Stack may point here
	default:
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

// rules is what it also compares where there is a pool.
type rules struct {
	Tags, Immune    []string
	Limit, Priority int
}

func (k *kind) rules() rules {
	return rules{foldTags(k.Tags), foldTags(k.Immune), k.limit(), k.Priority}
}

func (k *kind) limit() int { return cmp.Or(k.Limit, maxInstances) }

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
		r.wantsPool = r.wantsPool || k.needsPool()
	}
	if r.poolSize > 0 || r.wantsPool || len(r.kinds) > maxStacks {
		return errors.Join(r.startPool(), r.startRule())
	}
	r.startStacks()
	return r.startRule()
}

func (r *registry) startStacks() {
	// As text, a kind of many levels is still one fact of the handshake.
	tunings := map[string]string{}
	for _, k := range r.kinds {
		tunings[k.Name] = fmt.Sprintf("%+v", k.tuning())
		k.declareEvents(r.app, k.Name)
	}
	systems.Tuning(r.app, tunings)
	r.stacks = &stackStore{registry: r, stackAccess: declareStacks(r.app, r.kinds), known: 1<<len(r.kinds) - 1}
	r.store = r.stacks
}

// sharedStreams is how many streams of each event a pool's kinds take turns at.
// Within a stream, a correction that takes back one kind's event and brings
// another's passes for a change to one event.
const sharedStreams = 8

func (r *registry) startPool() error {
	r.poolSize = cmp.Or(r.poolSize, defaultPool)
	if err := r.tags.number(r.kinds); err != nil {
		return err
	}
	tunings := map[string]string{}
	for _, k := range r.kinds {
		tunings[k.Name] = fmt.Sprintf("%+v %+v %x", k.tuning(), k.rules(), k.scalesForced)
		k.declareEvents(r.app, strconv.Itoa(int(k.index%sharedStreams)))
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

	r.pool = &poolStore{registry: r, poolAccess: declarePool(r.app, r.poolSize)}
	r.pool.resisted = systems.Event[Resisted](r.app).ForProxies()
	r.store = r.pool
	return errors.Join(systems.Effect(r.app, r.takeSlot), systems.Effect(r.app, r.takeSelection), systems.Effect(r.app, r.takeRuling))
}

func (k *kind) declareEvents(app *ecs.App, stream string) {
	k.added = systems.EventStream[Added](app, stream).ForProxies()
	k.changed = systems.EventStream[Changed](app, stream).ForProxies()
	k.removed = systems.EventStream[Removed](app, stream).ForProxies()
}

// find returns the app's own definition of a kind, or nil.
func (k Kind) find(app *ecs.App) (*registry, *kind) {
	r := ecs.Resource[registry](app)
	if r.store == nil {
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
