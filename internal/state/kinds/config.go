package kinds

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"sync"
	"sync/atomic"
	"time"
	"unsafe"

	arche "github.com/mlange-42/arche/ecs"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/internal/netcode/wire"
	"github.com/surefoot-go/surefoot/internal/state/catalog"
)

// Config says that a plugin's parameters can differ between characters.
type Config struct {
	// Index is its place in Values.
	Index int

	plugin string
	// own is the value that the plugin was built from, completed.
	own      reflect.Value
	complete func(value unsafe.Pointer) error
	defaults []stateDefault
	// inherit, if set, fills in the parameters whose zero stands for the character's own value.
	inherit func(value unsafe.Pointer, own *components.Settings)
	// shown marks the plugin's fields whose tunings proxies are sent, by index.
	shown map[int]bool
	// fallback, if set, is the value for characters that neither their kind nor the app gives one.
	fallback ecs.Plugin
}

// stateDefault works out the default of one predicted state from a completed value.
type stateDefault struct {
	component arche.ID
	fill      func(value, state unsafe.Pointer)
}

// Declare adds a Config for the plugin that is being built. The Config can be used even with an error.
func Declare[P any](s *Set, plugin P, complete func(*P) error) (*Config, error) {
	return s.declare(reflect.ValueOf(&plugin), func(value unsafe.Pointer) error {
		if complete == nil {
			return nil
		}
		return complete((*P)(value))
	})
}

// declare is given a pointer to the plugin's value.
func (s *Set) declare(plugin reflect.Value, complete func(unsafe.Pointer) error) (*Config, error) {
	built, name := s.app.Building()
	c := &Config{Index: len(s.configs), plugin: name, complete: complete}
	var err error
	c.own, err = c.completed(plugin.Elem())
	s.configs, s.early = append(s.configs, c), nil
	_, isPlugin := plugin.Interface().(ecs.Plugin)
	switch want := valueOf(built).Type(); {
	case c.own.Type() != want && isPlugin:
		// One plugin calls the Build of another, which then has only this value.
		c.plugin = fmt.Sprintf("%s in %s", c.own.Type(), name)
		return c, err
	case c.own.Type() != want:
		return c, fmt.Errorf("systems.Config is given a %s, want the plugin's own value, a %s", c.own.Type(), want)
	case s.byPlugin[name] != nil:
		return c, errors.New("it calls systems.Config twice")
	}
	s.byPlugin[name] = c
	return c, err
}

// DeclareDefault has a state's default follow from a Config.
func DeclareDefault[P, T any](c *Config, state *catalog.State, derive func(*P) T) {
	fill := func(value, state unsafe.Pointer) { *(*T)(state) = derive((*P)(value)) }
	c.defaults = append(c.defaults, stateDefault{state.Component, fill})
}

// DeclareInherited gives a Config the function that shows an edit the character's own values.
func DeclareInherited[P any](c *Config, inherit func(*P, *components.Settings)) {
	c.inherit = func(value unsafe.Pointer, own *components.Settings) { inherit((*P)(value), own) }
}

// inherited returns a value with the character's own values filled in.
func (c *Config) inherited(value reflect.Value, own *components.Settings) reflect.Value {
	if c.inherit != nil {
		value = clone(value)
		c.inherit(value.Addr().UnsafePointer(), own)
	}
	return value
}

// SetFallback gives a Config the value for characters that neither their kind nor the app gives one.
func (s *Set) SetFallback(c *Config, plugin ecs.Plugin) { c.fallback, s.early = plugin, nil }

// completed returns a copy of a value, with its defaults filled in.
func (c *Config) completed(value reflect.Value) (reflect.Value, error) {
	value = clone(value)
	return value, c.complete(value.Addr().UnsafePointer())
}

// Own returns the app's completed value.
func (s *Set) Own(c *Config) unsafe.Pointer {
	if s.List == nil {
		return c.own.Addr().UnsafePointer()
	}
	return s.List[0].Values.Of[c.Index]
}

// All returns the completed value of each kind that has a Config's plugin, the app's
// first. It needs every plugin to have been built.
func (s *Set) All(c *Config) (all []unsafe.Pointer) {
	list := s.List
	if list == nil {
		if s.early == nil {
			made, _ := s.makeKinds() // Compile reports the error
			s.early = append([]*Kind{}, made...)
		}
		list = s.early
	}
	if len(list) == 0 {
		return []unsafe.Pointer{s.Own(c)}
	}
	for _, k := range list {
		if k.Has(c.plugin) || k == list[0] {
			all = append(all, k.Values.Of[c.Index])
		}
	}
	return all
}

// Values has the completed value of every Config, for a kind or for one tuning of a
// kind. Nothing changes it once it is made, so all workers can read it.
type Values struct {
	// Of is by Config.Index.
	Of  []unsafe.Pointer
	set *Set
}

// newValues returns a copy of from, or the values that the plugins were built from if from is nil.
func (s *Set) newValues(from *Values) *Values {
	if from != nil {
		return &Values{slices.Clone(from.Of), s}
	}
	v := &Values{set: s}
	for _, c := range s.configs {
		v.Of = append(v.Of, c.own.Addr().UnsafePointer())
	}
	return v
}

func (v *Values) valueOf(c *Config) reflect.Value {
	return reflect.NewAt(c.own.Type(), v.Of[c.Index]).Elem()
}

// take completes a value of a plugin, and keeps it. built is the value that the app built.
func (v *Values) take(name string, plugin, built ecs.Plugin) error {
	c := v.set.byPlugin[name]
	switch {
	case built == nil:
		return fmt.Errorf("plugin %s comes from a group that did not give it as the app started", name)
	case same(reflect.ValueOf(plugin), reflect.ValueOf(built), 0) || same(valueOf(plugin), valueOf(built), 0):
		if c != nil {
			v.Of[c.Index] = c.own.Addr().UnsafePointer()
		}
		return nil
	case valueOf(plugin).Type() != valueOf(built).Type():
		return fmt.Errorf("two plugins are named %s: a %T and a %T", name, built, plugin)
	case c == nil:
		return fmt.Errorf("plugin %s has two different values, but is built only once: %s", name, whatToAdd(plugin))
	}
	value, err := c.completed(valueOf(plugin))
	if err != nil {
		return fmt.Errorf("plugin %s: %w", name, err)
	}
	v.Of[c.Index] = value.Addr().UnsafePointer()
	return nil
}

// whatToAdd tells the author of a plugin how to let its parameters vary.
func whatToAdd(plugin ecs.Plugin) string {
	const step = "add `config := systems.Config(app, p, nil)` to its Build, and read its parameters with config.Of(m) in steps and config.For(e) in systems; " +
		"state that depends on a parameter needs systems.DefaultFrom, and a plugin or a modifier that does needs a Plugins method"
	if reflect.TypeOf(plugin) == reflect.TypeOf(ecs.Func("", nil)) {
		return "call ecs.Func once and list that value everywhere, or make the plugin a struct, " + step
	}
	return step
}

// Reset gives the value at p the default that a state has under these values.
func (v *Values) Reset(state *catalog.State, p unsafe.Pointer) {
	state.Reset(p)
	for _, c := range v.set.configs {
		for _, d := range c.defaults {
			if d.component == state.Component {
				d.fill(v.Of[c.Index], p)
			}
		}
	}
}

func factsOf(name string, value reflect.Value) (list wire.Facts) {
	list.AddConfig(name, value)
	return list
}

// keepFor is the least time for which the values of an unused tuning are kept.
const keepFor = 10 * time.Second

// tunedValues caches the values of a kind's tunings. Any worker may be the first to need one.
type tunedValues struct {
	sync.RWMutex
	byTuning map[tuningKey]*cachedValues
}

// tuningKey is a Tuning without its Number, so that equal parameters share their values however
// they came about. It has no floats or padding, so a map hashes it as one run of bytes.
type tuningKey struct {
	bits  [maxTuned]uint64
	ids   [maxTuned]uint16
	count uint64
}

type cachedValues struct {
	values *Values
	err    error
	// shown is the part of the tuning that proxies are sent. Only the server's own goroutine works it out.
	shown *Tuning
	// isIdle says that nothing has used it since the last sweep.
	isIdle atomic.Bool
}

// ValuesUnder returns the kind's values under a tuning. A plugin that refuses the
// tuning keeps the kind's value, alike on both ends, and its error is returned too.
func (k *Kind) ValuesUnder(t *Tuning) (*Values, error) {
	if t == nil || t.Count == 0 {
		return k.Values, nil
	}
	cached := k.cached(t)
	return cached.values, cached.err
}

func (k *Kind) cached(t *Tuning) *cachedValues {
	key := tuningKey{ids: t.IDs, count: uint64(t.Count)}
	for i := range t.ids() {
		key.bits[i] = math.Float64bits(t.Values[i])
	}
	k.tuned.RLock()
	cached := k.tuned.byTuning[key]
	k.tuned.RUnlock()
	if cached == nil {
		cached = k.cache(key, *t)
	}
	if cached.isIdle.Load() {
		cached.isIdle.Store(false)
	}
	return cached
}

func (k *Kind) cache(key tuningKey, t Tuning) *cachedValues {
	k.tuned.Lock()
	defer k.tuned.Unlock()
	if k.tuned.byTuning == nil {
		k.tuned.byTuning = map[tuningKey]*cachedValues{}
	}
	if k.tuned.byTuning[key] == nil {
		values, err := k.resolve(&t)
		k.tuned.byTuning[key] = &cachedValues{values: values, err: err}
	}
	return k.tuned.byTuning[key]
}

// resolve works out the kind's values under a tuning.
func (k *Kind) resolve(t *Tuning) (values *Values, err error) {
	values = k.set.newValues(k.Values)
	// regrouped has the plugins that tuned groups give.
	regrouped := map[*member]ecs.Plugin{}
	for _, m := range k.members.inOrder {
		plugin, changed := regrouped[m]
		if !changed {
			plugin = m.plugin
		} else if refused := values.take(m.name, plugin, m.built); refused != nil {
			err = errors.Join(err, refused)
			continue
		}
		if c := k.set.byPlugin[m.name]; c != nil {
			if entries := k.entriesOf(t, c); len(entries) > 0 {
				plugin, changed = overlay(plugin, values.valueOf(c), entries), true
				value, refused := c.completed(valueOf(plugin))
				if refused != nil {
					err = errors.Join(err, fmt.Errorf("plugin %s: %w", m.name, refused))
					continue
				}
				values.Of[c.Index] = value.Addr().UnsafePointer()
			}
		}
		if group, ok := plugin.(ecs.Group); ok && changed {
			for _, part := range group.Plugins() {
				if own := k.members.byName[ecs.NameOf(part)]; own != nil && own.group == m.name {
					regrouped[own] = part
				}
			}
		}
	}
	return values, err
}

// overlay returns a plugin with some parameters changed. A field that holds a changed
// parameter starts from the completed value. The other fields stay as they were
// listed, so that a default which depends on a changed parameter follows it.
func overlay(listed ecs.Plugin, completed reflect.Value, entries []entry) ecs.Plugin {
	value := clone(valueOf(listed))
	for _, e := range entries {
		e.field(value).Set(clone(e.field(completed)))
	}
	for _, e := range entries {
		e.set(value, e.value)
	}
	if reflect.TypeOf(listed).Kind() == reflect.Pointer {
		value = value.Addr()
	}
	return value.Interface().(ecs.Plugin)
}

// Age forgets the values of tunings that no character has any more. Call it between moves, once a frame.
func (s *Set) Age(dt time.Duration) {
	if s.sinceSweep += dt; s.sinceSweep < keepFor {
		return
	}
	s.sinceSweep = 0
	for _, k := range s.List {
		maps.DeleteFunc(k.tuned.byTuning, func(_ tuningKey, cached *cachedValues) bool { return cached.isIdle.Swap(true) })
	}
}
