// Package kinds says which plugins each kind of character has, and which parameters
// those plugins have for a kind and for a tuned character.
//
// Every plugin is built once. A plugin whose parameters vary declares a [Config]. A
// [Kind] is a set of plugins, and [Values] with one completed value for each Config.
// A [Tuning] is predicted state that lists the parameters in which one character
// differs from its kind.
package kinds

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/internal/netcode/wire"
	"github.com/surefoot-go/surefoot/internal/state/catalog"
)

// Spec is a kind as a game lists it.
type Spec struct {
	Name     string
	Plugins  []ecs.Plugin
	Settings *components.Settings
}

// listedKind is a Spec, with the name of the plugin that added it.
type listedKind struct {
	Spec
	plugin string
}

// Kind is a kind of character, once the app has started.
type Kind struct {
	Catalog *catalog.Catalog
	// Values are its plugins' parameters, without any tuning.
	Values *Values
	// Template is the tuning that its new characters start with.
	Template Tuning

	set     *Set
	members members
	// tuning is nil unless the kind lists systems.Tunable.
	tuning     *catalog.State
	parameters parameters
	tuned      tunedValues
}

// Set is an app's kinds.
type Set struct {
	// List has the default kind, and then the others by name.
	List []*Kind

	app     *ecs.App
	catalog *catalog.Catalog
	// movement returns the plugin that every kind has, with some Settings.
	movement func(*components.Settings) ecs.Plugin
	specs    []listedKind
	configs  []*Config
	byPlugin map[string]*Config
	// modes has the plugin that declared each movement mode.
	modes map[string]string
	// early are the kinds as All found them before Compile.
	early      []*Kind
	sinceSweep time.Duration
}

// Start readies the set for plugins' declarations.
func (s *Set) Start(app *ecs.App, whole *catalog.Catalog, movement func(*components.Settings) ecs.Plugin) {
	*s = Set{app: app, catalog: whole, movement: movement, byPlugin: map[string]*Config{}, modes: map[string]string{}}
}

// Add validates a kind, and keeps it for Compile. The app gets any of its plugins that the app lacks.
func (s *Set) Add(spec Spec) error {
	if spec.Name == "" || len(spec.Name) > wire.MaxName {
		return fmt.Errorf("a kind's Name takes 1 to %d bytes", wire.MaxName)
	}
	if len(s.specs) == math.MaxUint8 {
		return fmt.Errorf("there are over %d kinds", math.MaxUint8)
	}
	seen := map[string]bool{}
	for i, plugin := range spec.Plugins {
		name := ecs.NameOf(plugin)
		switch {
		case name == "":
			return fmt.Errorf("its plugin %d of %d is nil", i+1, len(spec.Plugins))
		case seen[name]:
			return fmt.Errorf("it lists plugin %s twice", name)
		}
		seen[name] = true
		s.app.Include(plugin)
	}
	s.early = nil
	at, _ := slices.BinarySearchFunc(s.specs, spec.Name, func(s listedKind, name string) int { return strings.Compare(s.Name, name) })
	_, plugin := s.app.Building()
	s.specs = slices.Insert(s.specs, at, listedKind{spec, plugin})
	if spec.Settings != nil {
		return spec.Settings.Validate()
	}
	return nil
}

// AddMode declares a movement mode, for the plugin that is being built.
func (s *Set) AddMode(name string) error {
	_, s.modes[name] = s.app.Building()
	s.catalog.Modes = append(s.catalog.Modes, name)
	if len(s.catalog.Modes) > math.MaxUint8-int(components.FirstCustomMode) {
		return fmt.Errorf("mode %q is one too many", name)
	}
	return nil
}

// Compile makes every kind, and freezes the catalog. Call it once all plugins have declared their types.
func (s *Set) Compile() (err error) {
	if s.List, err = s.makeKinds(); err != nil {
		return err
	}
	whole := s.List[0]
	whole.Catalog = s.catalog
	whole.storeDefaults()
	s.compareConfigs()
	if err := s.catalog.Freeze(); err != nil {
		return err
	}
	inAKind := func(plugin string) bool {
		return slices.ContainsFunc(s.List[1:], func(k *Kind) bool { return k.Has(plugin) })
	}
	catalogs := []*catalog.Catalog{s.catalog}
	for i, k := range s.List[1:] {
		// Data that belongs to no kind, such as health, can be on a character of any kind.
		k.Catalog = s.catalog.Subset(k.Has, func(plugin string) bool { return k.Has(plugin) || !inAKind(plugin) })
		k.Catalog.Name, k.Catalog.Kind = s.specs[i].Name, i+1
		k.storeDefaults()
		if err := k.Catalog.LayOut(); err != nil {
			return fmt.Errorf("kind %q: %w", k.Catalog.Name, err)
		}
		k.listFacts(&s.catalog.Facts)
		catalogs = append(catalogs, k.Catalog)
	}
	for _, k := range s.List {
		if k.tuning = catalog.Find[Tuning](k.Catalog.States); k.tuning != nil {
			k.parameters = numberParameters(k)
			s.catalog.Facts.Add(fmt.Sprintf("list of tunable parameters of kind %q", k.Catalog.Name), k.parameters.sharedNames())
		}
	}
	return catalog.Link(catalogs)
}

// makeKinds returns every kind with its plugins and their values, but with no catalog.
func (s *Set) makeKinds() ([]*Kind, error) {
	chooser := newChooser(s)
	whole, err := s.makeKind(chooser.forApp(), nil)
	if err != nil {
		return nil, err
	}
	list := []*Kind{whole}
	for _, spec := range s.specs {
		kind, err := s.makeKind(chooser.forKind(spec.Spec), whole.Values)
		if err != nil {
			return nil, fmt.Errorf("kind %q: %w", spec.Name, err)
		}
		list = append(list, kind)
	}
	return list, nil
}

// makeKind completes the members' values. A plugin that the kind lacks keeps the value that it has in others.
func (s *Set) makeKind(members members, others *Values) (*Kind, error) {
	if members.conflict != nil {
		return nil, members.conflict
	}
	k := &Kind{set: s, members: members, Values: s.newValues(others)}
	for _, m := range members.inOrder {
		if err := k.Values.take(m.name, m.plugin, m.built); err != nil {
			return nil, err
		}
	}
	return k, nil
}

// storeDefaults gives the kind's catalog the defaults that follow from its parameters.
func (k *Kind) storeDefaults() {
	for _, state := range k.Catalog.States {
		k.Values.Reset(state, state.Default())
	}
}

// compareConfigs has the handshake compare the app's completed values, unless a plugin has chosen what to compare.
func (s *Set) compareConfigs() {
	for _, c := range s.configs {
		value := s.List[0].Values.valueOf(c)
		compared, hasSteps := s.catalog.Compared[c.plugin]
		// What a plugin chose describes the value that it was built from, which a group may have replaced.
		isChosen := compared.Chosen && value.Addr().Equal(c.own.Addr())
		switch {
		case isChosen && len(factsOf(c.plugin, compared.Value)) == 0:
			delete(s.catalog.Compared, c.plugin)
		case !isChosen && (hasSteps || len(factsOf(c.plugin, value)) > 0):
			s.catalog.Compared[c.plugin] = catalog.Comparison{Value: value}
		}
	}
}

// listFacts adds the kind's plugins to the handshake, and the parameters in which they differ from the app's.
func (k *Kind) listFacts(list *wire.Facts) {
	label := "kind " + k.Catalog.Name
	names, usual := k.members.names(), k.set.List[0].Values
	list.Add(label, strings.Join(names, ", "))
	for _, name := range names {
		c := k.set.byPlugin[name]
		if c == nil {
			continue
		}
		if k.Values.Of[c.Index] != usual.Of[c.Index] {
			addDifferences(list, label+": ", name, factsOf(name, k.Values.valueOf(c)), factsOf(name, usual.valueOf(c)))
		}
	}
}

// addDifferences adds the facts of a plugin that differ from the usual ones. Beyond a few, a hash stands for them.
func addDifferences(list *wire.Facts, prefix, plugin string, own, usual wire.Facts) {
	const mostNamed = 16
	if slices.Equal(own, usual) {
		return
	}
	differing := slices.DeleteFunc(slices.Clone(own), func(fact wire.Fact) bool { return slices.Contains(usual, fact) })
	for _, fact := range differing[:min(len(differing), mostNamed)] {
		list.Add(prefix+fact.Name, fact.Value)
	}
	if len(differing) > mostNamed || len(own) != len(usual) || len(differing) == 0 {
		list.Add(prefix+plugin, fmt.Sprint(own))
	}
}

// Has reports whether the kind has the plugin of a name.
func (k *Kind) Has(plugin string) bool { return k.members.byName[plugin] != nil }

// HasMode reports whether the motor or one of the kind's plugins moves a character in a mode.
func (k *Kind) HasMode(mode components.Mode) bool {
	custom := int(mode) - int(components.FirstCustomMode)
	return custom < 0 || custom < len(k.Catalog.Modes) && k.Has(k.set.modes[k.Catalog.Modes[custom]])
}

// Find returns the kind of a name. The default kind has no name.
func (s *Set) Find(name string) (*Kind, error) {
	var names []string
	for _, kind := range s.List {
		if kind.Catalog.Name == name {
			return kind, nil
		}
		names = append(names, kind.Catalog.Name)
	}
	return nil, fmt.Errorf("there is no kind %q: the app has %q", name, names[1:])
}
