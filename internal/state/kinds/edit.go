package kinds

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"runtime"
	"slices"
	"unsafe"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
)

var (
	errTooManyTuned   = fmt.Errorf("a character can have %d tuned parameters at most", maxTuned)
	errTooManyChanged = fmt.Errorf("one call can change %d parameters at most", maxChanged)
)

// Edit is a game's change to plugins of one type.
type Edit struct {
	of  reflect.Type
	run func(plugin reflect.Value)
	// own are the Settings that the character will have once every change has run.
	own components.Settings
}

// NewEdit wraps a game's function.
func NewEdit[P any](edit func(*P)) Edit {
	if edit == nil {
		return Edit{of: reflect.TypeFor[P]()}
	}
	return Edit{of: reflect.TypeFor[P](), run: func(plugin reflect.Value) { edit(plugin.Addr().Interface().(*P)) }}
}

// Tune makes an edit to one character, and has send deliver the change. A change that
// is not acknowledged brings with it those still on their way, since the edit was
// given their parameters and only the whole has been validated.
func (k *Kind) Tune(e ecs.Entity, acknowledged bool, edit Edit, send func(*Change) error) error {
	configs, err := k.configsFor(edit)
	if err != nil {
		return err
	}
	app := k.set.app
	next := *ecs.Get[Intended](app, e)
	areOnTheirWay := ecs.Get[Tuning](app, e).Number != next.Tuning.Number
	if !areOnTheirWay {
		next.settings = Tuning{}
	}
	edit.own = *ecs.Get[components.Settings](app, e)
	k.writeSettings(&edit.own, &next.settings)
	var change Change
	if configs[0] == k.set.settingsConfig() {
		err = k.planSettings(&change, &next, edit)
	} else {
		err = k.planTuning(&change, &next.Tuning, configs, edit)
	}
	overtakes := !acknowledged && areOnTheirWay
	if err != nil || change.Count == 0 && !overtakes {
		return err
	}
	next.Tuning.Number++
	change.Number = next.Tuning.Number
	if err := send(&change); err != nil {
		return err
	}
	if overtakes {
		// They may not fit one effect. The correction that send has asked for carries them.
		*ecs.Get[Tuning](app, e) = next.Tuning
		k.writeSettings(ecs.Get[components.Settings](app, e), &next.settings)
	}
	*ecs.Get[Intended](app, e) = next
	return nil
}

// TuneTemplate makes an edit to the tuning that the kind's new characters start with.
func (k *Kind) TuneTemplate(edit Edit) error {
	configs, err := k.configsFor(edit)
	if err != nil {
		return err
	}
	template := k.Template
	values, _ := k.ValuesUnder(&template)
	values.Reset(k.Catalog.Settings, unsafe.Pointer(&edit.own))
	if err := k.planTuning(new(Change), &template, configs, edit); err != nil {
		return err
	}
	k.Template = template
	return nil
}

// configsFor returns the Config of each of the kind's plugins that an edit is for.
func (k *Kind) configsFor(edit Edit) (configs []*Config, err error) {
	switch {
	case edit.run == nil:
		return nil, errors.New("the edit is nil")
	case k.tuning == nil:
		return nil, errors.New("its kind does not list systems.Tunable")
	}
	for _, m := range k.members.inOrder {
		if valueOf(m.plugin).Type() != edit.of {
			continue
		}
		if k.set.byPlugin[m.name] == nil {
			return nil, fmt.Errorf("plugin %s has fixed parameters: %s", m.name, whatToAdd(m.plugin))
		}
		if k.parameters.tooMany[k.set.byPlugin[m.name]] {
			return nil, fmt.Errorf("plugin %s takes its kind over the limit of %d tunable parameters", m.name, firstLocal)
		}
		configs = append(configs, k.set.byPlugin[m.name])
	}
	if len(configs) == 0 {
		return nil, errors.New("its kind has no plugin of that type")
	}
	return configs, nil
}

// planTuning makes an edit to a tuning, and fills in the change that does the same.
func (k *Kind) planTuning(change *Change, t *Tuning, configs []*Config, edit Edit) error {
	was := *t
	values, _ := k.ValuesUnder(&was)
	for _, c := range configs {
		changed, edited, err := k.run(edit, c, values.valueOf(c))
		if err == nil && len(changed) > 0 {
			err = k.assign(t, changed, k.neighbours(changed, edited))
		}
		if err != nil {
			return err
		}
	}
	// Removals come first, so that they make room.
	for _, id := range was.ids() {
		if _, stays := t.get(id); !stays {
			change.Removed |= 1 << change.Count
			if !change.add(id, 0) {
				return errTooManyChanged
			}
		}
	}
	for i, id := range t.ids() {
		if value, found := was.get(id); (!found || value != t.Values[i]) && !change.add(id, t.Values[i]) {
			return errTooManyChanged
		}
	}
	return nil
}

// planSettings makes an edit to a character's Settings.
func (k *Kind) planSettings(change *Change, next *Intended, edit Edit) error {
	changed, _, err := k.run(edit, k.set.settingsConfig(), valueOf(k.set.movement(&edit.own)))
	for _, e := range changed {
		if !change.add(e.id, e.value) {
			return errTooManyChanged
		}
		if !next.settings.put(e.id, e.value) {
			return fmt.Errorf("over %d changes to its Settings are on their way", maxTuned)
		}
	}
	return err
}

func (c *Change) add(id uint16, value float64) (fits bool) {
	if c.Count == maxChanged {
		return false
	}
	c.IDs[c.Count], c.Values[c.Count] = id, value
	c.Count++
	return true
}

// run makes an edit to a copy of a completed value. It returns the parameters that changed, and the copy, completed.
func (k *Kind) run(edit Edit, c *Config, before reflect.Value) (changed []entry, after reflect.Value, err error) {
	edited, err := k.edited(edit, c, before)
	if err != nil {
		return nil, after, err
	}
	for _, p := range k.parameters.byConfig[c] {
		if value := p.get(edited).value; math.IsNaN(value) || math.IsInf(value, 0) {
			return nil, after, fmt.Errorf("%s is %v", p.name, value)
		}
	}
	if after, err = c.completed(edited); err != nil {
		return nil, after, err
	}
	if err := checkTunable(before, edited, after, c.plugin); err != nil {
		return nil, after, err
	}
	for _, p := range k.parameters.byConfig[c] {
		was, asked, got := p.get(before), p.get(edited), p.get(after)
		switch {
		case asked.isSet && asked.value == 0 && got.value != 0:
			return nil, after, fmt.Errorf("%s cannot be tuned to 0, which stands for its default of %v", p.name, got.value)
		case got != was:
			changed = append(changed, got)
		}
	}
	return changed, after, nil
}

// edited returns a copy of a value with an edit made. A parameter whose zero stands for the
// character's own value shows the edit that value, and stays zero unless the edit changes it.
func (k *Kind) edited(edit Edit, c *Config, before reflect.Value) (edited reflect.Value, err error) {
	defer func() {
		switch fault := recover().(type) {
		case nil:
		case runtime.Error:
			err = fmt.Errorf("the edit panicked: %w", fault)
		default:
			panic(fault)
		}
	}()
	shown := c.inherited(before, &edit.own)
	edited = isolate(shown)
	edit.run(edited)
	edited = clone(edited) // the game may have kept a list, or given one of its own
	var untouched []entry
	for _, p := range k.parameters.byConfig[c] {
		if e := p.get(shown); e != p.get(before) && e == p.get(edited) {
			untouched = append(untouched, e)
			p.set(edited, 0)
		}
	}
	// A parameter stops inheriting when the edit sets its partner, as in a Friction.
	shown = c.inherited(edited, &edit.own)
	for _, e := range untouched {
		if e.get(shown).value == 0 {
			e.set(edited, e.value)
		}
	}
	return edited, nil
}

// checkTunable reports a change that a tuning cannot carry. after is edited, completed.
func checkTunable(before, edited, after reflect.Value, plugin string) error {
	asked := untunable(before, edited, plugin)
	// An edit may leave a list nil, for completion to fill in as it was.
	if len(asked.exported) > 0 && len(untunable(before, after, plugin).exported) > 0 {
		return fmt.Errorf("%s cannot be tuned: only numbers and bools can, in lists that keep their length, and not behind an interface or a pointer to anything else", asked.exported[0])
	}
	for _, name := range asked.unexported {
		if isDerived := slices.Contains(untunable(edited, after, plugin).unexported, name); !isDerived {
			return fmt.Errorf("%s cannot be tuned, since it is not exported", name)
		}
	}
	return nil
}

// neighbours reads from a value every parameter that shares a field of the plugin with one of the entries.
func (k *Kind) neighbours(entries []entry, value reflect.Value) (found []entry) {
	for _, p := range k.parameters.byConfig[entries[0].config] {
		if slices.ContainsFunc(entries, func(e entry) bool { return e.besides(p) }) {
			found = append(found, p.get(value))
		}
	}
	return found
}

// assign changes some parameters of one plugin in a tuning, so that all the wanted ones have their values.
func (k *Kind) assign(t *Tuning, changed, wanted []entry) error {
	c := changed[0].config
	isUsual := func(e entry) bool { return !e.isSet || e == e.get(k.Values.valueOf(c)) }
	for _, e := range changed {
		t.remove(e.id)
	}
	for _, e := range changed {
		if !isUsual(e) && !t.put(e.id, e.value) {
			return errTooManyTuned
		}
	}
	// A parameter needs an entry for the kind's own value too, where its default has followed another parameter.
	for {
		values, err := k.ValuesUnder(t)
		wrong := slices.IndexFunc(wanted, func(e entry) bool {
			_, hasEntry := t.get(e.id)
			return !hasEntry && e != e.get(values.valueOf(c))
		})
		switch {
		case wrong < 0:
			return err
		case !wanted[wrong].isSet:
			return fmt.Errorf("%s cannot be tuned to nil", wanted[wrong].name)
		case !t.put(wanted[wrong].id, wanted[wrong].value):
			return errTooManyTuned
		}
	}
}
