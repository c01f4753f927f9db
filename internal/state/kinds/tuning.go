package kinds

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/internal/netcode/wire"
	"github.com/surefoot-go/surefoot/internal/state/catalog"
)

const (
	// maxTuned is how many of a character's figures can differ from its kind's.
	maxTuned = 32
	// maxChanged is how many one effect has room for.
	maxChanged = 12
)

// Tuning is predicted state: the figures in which a character differs from its
// kind as listed, in order. So it is saved, corrected and handed over like any other.
type Tuning struct {
	Values  [maxTuned]float64
	Figures [maxTuned]uint16
	// Number is that of the newest change that it includes.
	Number uint16
	Count  uint8
}

// Intended is a character's tuning on the server once every change on its way has run.
type Intended struct{ Tuning Tuning }

// Change is the effect that tunes a character.
type Change struct {
	Values  [maxChanged]float64
	Figures [maxChanged]uint16
	// Number counts a character's changes in the order of the calls, and wraps.
	Number uint16
	Count  uint8
}

// Deliver makes a change that has arrived, unless a newer one has overtaken it.
func (k *Kind[M]) Deliver(t *Tuning, change Change) {
	if !wire.Later(t.Number, change.Number) {
		k.apply(t, &change)
		t.Number = change.Number
	}
}

// apply makes a change to a tuning. It reports false if a figure did not fit.
func (k *Kind[M]) apply(t *Tuning, change *Change) (fitted bool) {
	fitted = true
	for i := range min(change.Count, maxChanged) {
		id, value := change.Figures[i], change.Values[i]
		if int(id) >= len(k.figures) {
			continue
		}
		count := min(int(t.Count), maxTuned)
		figures, values := t.Figures[:count], t.Values[:count]
		at, found := slices.BinarySearch(figures, id)
		if found {
			figures = slices.Delete(figures, at, at+1)
			values = slices.Delete(values, at, at+1)
		}
		switch listed := &k.figures[id]; {
		case listed.isSet && listed.value == value:
		case len(figures) == maxTuned:
			fitted = false
		default:
			figures = slices.Insert(figures, at, id)
			_ = slices.Insert(values, at, value)
		}
		t.Count = uint8(len(figures))
	}
	return fitted
}

// plan runs an edit on the kind's plugin of type P as a tuning has it. It returns
// the change that the edit comes to, and the tuning after that.
func plan[P, M any](s *Set[M], k *Kind[M], t Tuning, edit func(*P)) (Change, Tuning, error) {
	var change Change
	name, err := k.pluginOfType(reflect.TypeFor[P]())
	if err != nil {
		return change, t, err
	}
	before, after := k.pluginWith(name, &t), k.pluginWith(name, &t)
	edit(after.Addr().Interface().(*P))
	for id, f := range k.figures {
		if f.plugin != name {
			continue
		}
		was, wasSet := f.get(before)
		value, isSet := f.get(after)
		switch {
		case !isSet || wasSet && value == was:
			continue
		case math.IsNaN(value) || math.IsInf(value, 0):
			return change, t, fmt.Errorf("%s%s is %v", name, f.name, value)
		case change.Count == maxChanged:
			return change, t, fmt.Errorf("one call can change %d figures at most", maxChanged)
		}
		change.Figures[change.Count] = uint16(id)
		change.Values[change.Count] = value
		change.Count++
	}
	if !k.apply(&t, &change) {
		return change, t, fmt.Errorf("a character can have %d tuned figures at most", maxTuned)
	}
	if lost := firstDifference(k.pluginWith(name, &t), after); lost != "" {
		return change, t, fmt.Errorf("%s%s cannot be tuned: only numbers and bools can, in lists that keep the length that they were listed with", name, lost)
	}
	_, err = s.tunedProgram(k, &t)
	return change, t, err
}

func (k *Kind[M]) pluginOfType(t reflect.Type) (name string, err error) {
	if k.tuning == nil {
		return "", errors.New("its kind does not list systems.Tunable")
	}
	var names []string
	for name, plugin := range k.plugins {
		if reflect.Indirect(reflect.ValueOf(plugin)).Type() == t {
			names = append(names, name)
		}
	}
	if len(names) != 1 {
		return "", fmt.Errorf("its kind has %d plugins of that type with steps or effects to tune, want 1", len(names))
	}
	return names[0], nil
}

// pluginWith returns a copy of a plugin's value, not its pointer, with a tuning's figures.
func (k *Kind[M]) pluginWith(name string, t *Tuning) reflect.Value {
	value := clone(reflect.Indirect(reflect.ValueOf(k.plugins[name])), 0)
	for i, id := range t.Figures[:min(t.Count, maxTuned)] {
		if int(id) < len(k.figures) && k.figures[id].plugin == name {
			k.figures[id].set(value, t.Values[i])
		}
	}
	return value
}

// changedBy returns the values of the plugins that a tuning changes, by name.
func (k *Kind[M]) changedBy(t *Tuning) map[string]any {
	changed := map[string]any{}
	for _, id := range t.Figures[:min(t.Count, maxTuned)] {
		if int(id) >= len(k.figures) {
			continue
		}
		name := k.figures[id].plugin
		value := k.pluginWith(name, t)
		if reflect.TypeOf(k.plugins[name]).Kind() == reflect.Pointer {
			value = value.Addr()
		}
		changed[name] = value.Interface()
	}
	return changed
}

// findFigures numbers the figures of a kind that can be tuned.
func (k *Kind[M]) findFigures() {
	k.tuning = catalog.Find[Tuning](k.Catalog.States)
	if k.tuning == nil {
		return
	}
	// Only plugins with steps or effects are sure to be on both ends, so only they can be numbered alike.
	k.plugins = maps.Clone(k.plugins)
	maps.DeleteFunc(k.plugins, func(name string, _ any) bool { return !k.HasCodeOf(name) })
	for _, name := range slices.Sorted(maps.Keys(k.plugins)) {
		k.figures = appendFigures(k.figures, figure{plugin: name}, reflect.Indirect(reflect.ValueOf(k.plugins[name])))
	}
	k.figures = k.figures[:min(len(k.figures), math.MaxUint16)]
}

// Tune makes an edit to one character's tuning, and has send deliver the change.
// One that is not acknowledged brings with it those still on their way, since the
// edit was given their figures and Build has vetted only the whole.
func Tune[P, M any](s *Set[M], e ecs.Entity, kind *catalog.Catalog, acknowledged bool, edit func(*P), send func(Change) error) error {
	var before Tuning
	if intended := ecs.Get[Intended](s.app, e); intended != nil {
		before = intended.Tuning
	}
	change, after, err := plan(s, s.List[kind.Kind], before, edit)
	if err != nil {
		return err
	}
	overtakes := !acknowledged && ecs.Get[Tuning](s.app, e).Number != before.Number
	if change.Count == 0 && !overtakes {
		return nil
	}
	after.Number++
	change.Number = after.Number
	if err := send(change); err != nil {
		return err
	}
	if overtakes {
		// They may not fit one effect. The correction that send has asked for carries them.
		*ecs.Get[Tuning](s.app, e) = after
	}
	ecs.Get[Intended](s.app, e).Tuning = after
	return nil
}

// TuneTemplate makes an edit to the tuning that a kind's new characters start with.
func TuneTemplate[P, M any](s *Set[M], name string, edit func(*P)) error {
	kind, err := s.Find(name)
	if err != nil {
		return err
	}
	_, after, err := plan(s, kind, kind.Template, edit)
	if err == nil {
		kind.Template = after
	}
	return err
}
