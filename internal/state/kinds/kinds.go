// Package kinds compiles a catalog and a program for each kind of character, and
// a program for each tuning of one.
//
// A kind takes what its plugins declared when the app built them. Where its value
// of a plugin differs from the app's, that value is built again, so the kind's
// steps close over the kind's figures. Tuning one character works the same way.
package kinds

import (
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/internal/netcode/wire"
	"github.com/surefoot-go/surefoot/internal/rebuild"
	"github.com/surefoot-go/surefoot/internal/sim/mover"
	"github.com/surefoot-go/surefoot/internal/state/catalog"
)

// Spec is a kind as a game lists it.
type Spec struct {
	Name     string
	Plugins  []ecs.Plugin
	Settings *components.Settings
}

// Kind is one that has been compiled. M is the type that plugins know a move by.
type Kind[M any] struct {
	*mover.Program[M]
	// Template is the tuning that its new characters start with.
	Template Tuning

	// plugins are its values, by name.
	plugins map[string]any
	// tuning is nil unless it can be tuned.
	tuning  *catalog.State
	figures []figure
	tuned   map[Tuning]*keptProgram[M]
}

// Set is an app's kinds.
type Set[M any] struct {
	// List has the default kind, and then the others by name.
	List []*Kind[M]
	// Target is where plugins' declarations go: the default kind, or what is being compiled.
	Target *mover.Program[M]
	// Alone calls a function while no worker is moving a character. A worker may be the
	// first to need a tuning, and a plugin's Build may write what its steps read.
	Alone func(func())

	app        *ecs.App
	shared     *rebuild.Plugins
	phases     []mover.Phase
	specs      []Spec
	sinceSweep time.Duration
}

// Start makes the default kind, for plugins to declare things in.
func (s *Set[M]) Start(app *ecs.App, phases ...mover.Phase) {
	s.app = app
	s.shared = ecs.Resource[rebuild.Plugins](app)
	s.phases = phases
	s.Alone = func(do func()) { do() }
	s.Target = &mover.Program[M]{Catalog: &catalog.Catalog{Tunings: map[string]reflect.Value{}}}
	s.Target.Start(app, phases...)
	s.List = []*Kind[M]{{Program: s.Target}}
}

// Add checks a kind, and keeps it for Compile. The app gets any of its plugins that it lacks.
func (s *Set[M]) Add(spec Spec) error {
	if spec.Name == "" || len(spec.Name) > wire.MaxName {
		return fmt.Errorf("a kind's Name takes 1 to %d bytes", wire.MaxName)
	}
	if len(s.specs) == math.MaxUint8 {
		return fmt.Errorf("there are over %d kinds", math.MaxUint8)
	}
	seen := map[string]bool{}
	for i, plugin := range spec.Plugins {
		if value := reflect.ValueOf(plugin); plugin == nil || value.Kind() == reflect.Pointer && value.IsNil() {
			return fmt.Errorf("its plugin %d of %d is nil", i+1, len(spec.Plugins))
		}
		name := s.shared.Name(plugin)
		if seen[name] {
			return fmt.Errorf("it lists plugin %s twice", name)
		}
		seen[name] = true
		s.app.Include(plugin)
	}
	s.specs = append(s.specs, spec)
	if spec.Settings != nil {
		return spec.Settings.Validate()
	}
	return nil
}

// Compile freezes the default kind, and derives the others. Each has the plugin named base.
func (s *Set[M]) Compile(base string) error {
	all := s.List[0]
	if err := all.Catalog.Freeze(); err != nil {
		return err
	}
	all.Freeze()
	all.plugins = s.shared.Built
	slices.SortFunc(s.specs, func(a, b Spec) int { return strings.Compare(a.Name, b.Name) })
	inAKind := map[string]any{}
	for _, spec := range s.specs {
		maps.Copy(inAKind, s.pluginsOf(spec, base))
	}
	for _, spec := range s.specs {
		if err := s.compile(spec, s.pluginsOf(spec, base), inAKind); err != nil {
			return fmt.Errorf("kind %q: %w", spec.Name, err)
		}
	}
	var catalogs []*catalog.Catalog
	for _, kind := range s.List {
		kind.findFigures()
		if kind.tuning != nil {
			all.Catalog.Facts.Add(fmt.Sprintf("list of tunable figures of kind %q", kind.Catalog.Name), fmt.Sprint(kind.figures))
		}
		catalogs = append(catalogs, kind.Catalog)
	}
	return catalog.Link(catalogs)
}

// pluginsOf returns a kind's own plugins and all that they need, by name.
func (s *Set[M]) pluginsOf(spec Spec, base string) map[string]any {
	plugins := map[string]any{}
	var add func(name string)
	add = func(name string) {
		if plugins[name] == nil && s.shared.Built[name] != nil {
			plugins[name] = s.shared.Built[name]
			for _, needed := range s.shared.Needs[name] {
				add(needed)
			}
		}
	}
	add(base)
	for _, plugin := range spec.Plugins {
		name := s.shared.Name(plugin)
		add(name)
		plugins[name] = plugin
	}
	return plugins
}

func (s *Set[M]) compile(spec Spec, plugins, inAKind map[string]any) error {
	all := s.List[0]
	has := func(plugin string) bool { return plugins[plugin] != nil }
	// Data that belongs to no kind, such as health, can be on a character of any.
	c := all.Catalog.Subset(has, func(plugin string) bool { return has(plugin) || inAKind[plugin] == nil })
	c.Name = spec.Name
	c.Kind = len(s.List)
	changed := maps.Clone(plugins)
	maps.DeleteFunc(changed, func(name string, plugin any) bool { return reflect.DeepEqual(plugin, s.shared.Built[name]) })
	program, err := s.derive(all.Program, c, has, changed)
	if err != nil {
		return err
	}
	label := "kind " + spec.Name
	all.Catalog.Facts.Add(label, strings.Join(slices.Sorted(maps.Keys(plugins)), ", "))
	for _, name := range slices.Sorted(maps.Keys(c.Tunings)) {
		all.Catalog.Facts.AddConfig(label+": "+name, c.Tunings[name])
	}
	if spec.Settings != nil {
		catalog.SetDefault(c.Settings, *spec.Settings)
		catalog.SetDefault(c.Movement, components.Movement{Capsule: spec.Settings.Capsule})
		all.Catalog.Facts.AddConfig(label+": Settings", reflect.ValueOf(spec.Settings))
	}
	s.List = append(s.List, &Kind[M]{Program: program, plugins: plugins})
	return c.LayOut()
}

// derive returns a program over a catalog, with what some plugins added to
// another. The changed ones are built again, from these values.
func (s *Set[M]) derive(from *mover.Program[M], c *catalog.Catalog, keep func(string) bool, changed map[string]any) (*mover.Program[M], error) {
	program := &mover.Program[M]{Catalog: c}
	defer func(was *mover.Program[M]) { s.Target = was }(s.Target)
	s.Target = program
	var plugins []any
	for _, name := range slices.Sorted(maps.Keys(changed)) {
		plugins = append(plugins, changed[name])
	}
	start := func() error {
		program.Start(s.app, s.phases...)
		return nil
	}
	finish := func() error {
		return program.Inherit(from, keep, func(name string) bool { return changed[name] != nil })
	}
	if err := s.shared.Rebuild(plugins, start, finish); err != nil {
		return nil, err
	}
	program.Freeze()
	return program, nil
}

// Find returns the kind of a name. The default kind has none.
func (s *Set[M]) Find(name string) (*Kind[M], error) {
	var names []string
	for _, kind := range s.List {
		if kind.Catalog.Name == name {
			return kind, nil
		}
		names = append(names, kind.Catalog.Name)
	}
	return nil, fmt.Errorf("there is no kind %q: the app has %q", name, names[1:])
}

// OfKind returns a kind's program, untuned.
func (s *Set[M]) OfKind(kind int) *mover.Program[M] { return s.List[kind].Program }

// ProgramOf returns the code that runs the character that a runner is bound to.
func (s *Set[M]) ProgramOf(r *mover.Runner) *mover.Program[M] {
	kind := s.List[r.Catalog.Kind]
	if kind.tuning == nil {
		return kind.Program
	}
	program, _ := s.tunedProgram(kind, mover.StateOf[Tuning](r, kind.tuning))
	return program
}

// Begin gives the bound character its kind's tuning, and the state that it spawns with under that.
func (s *Set[M]) Begin(r *mover.Runner) {
	s.TakeTemplate(r)
	r.ResetState(s.ProgramOf(r).Catalog)
}

// TakeTemplate gives the bound character its kind's tuning.
func (s *Set[M]) TakeTemplate(r *mover.Runner) {
	if kind := s.List[r.Catalog.Kind]; kind.tuning != nil {
		*mover.StateOf[Tuning](r, kind.tuning) = kind.Template
		ecs.Get[Intended](s.app, r.Entity).Tuning = kind.Template
	}
}
