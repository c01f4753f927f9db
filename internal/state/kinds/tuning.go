package kinds

import (
	"slices"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/internal/netcode/wire"
	"github.com/surefoot-go/surefoot/internal/sim/mover"
	"github.com/surefoot-go/surefoot/internal/state/catalog"
)

const (
	// maxTuned is how many of a character's parameters can differ from its kind's.
	maxTuned = 32
	// maxChanged is how many parameters one effect has room for.
	maxChanged = 12
)

// Tuning lists the parameters in which a character differs from its kind, in order
// of id. It is predicted state, so it is corrected and handed over like any other.
type Tuning struct {
	Values [maxTuned]float64
	IDs    [maxTuned]uint16
	// Number is that of the newest change that it includes.
	Number uint16
	Count  uint8
}

func (t *Tuning) ids() []uint16 { return t.IDs[:min(t.Count, maxTuned)] }

func (t *Tuning) get(id uint16) (value float64, found bool) {
	at, found := slices.BinarySearch(t.ids(), id)
	if !found {
		return 0, false
	}
	return t.Values[at], true
}

// put gives a parameter a value, and reports whether there was room.
func (t *Tuning) put(id uint16, value float64) bool {
	t.remove(id)
	ids := t.ids()
	if len(ids) == maxTuned {
		return false
	}
	at, _ := slices.BinarySearch(ids, id)
	_, _ = slices.Insert(ids, at, id), slices.Insert(t.Values[:len(ids)], at, value)
	t.Count++
	return true
}

func (t *Tuning) remove(id uint16) {
	ids := t.ids()
	if at, found := slices.BinarySearch(ids, id); found {
		_, _ = slices.Delete(ids, at, at+1), slices.Delete(t.Values[:len(ids)], at, at+1)
		t.Count = uint8(len(ids) - 1)
	}
}

// entriesOf returns the parameters of one Config that a tuning has.
func (k *Kind) entriesOf(t *Tuning, c *Config) (entries []entry) {
	for i, id := range t.ids() {
		if p := k.parameters.byID[id]; p != nil && p.config == c {
			entries = append(entries, entry{p, t.Values[i], true})
		}
	}
	return entries
}

// Intended is what the server knows of a character's changes that are still on their way.
type Intended struct {
	// Tuning is the character's once all of them have run.
	Tuning Tuning
	// settings are the fields of components.Settings that they write.
	settings Tuning
}

// Change is the effect that tunes a character.
type Change struct {
	Values [maxChanged]float64
	IDs    [maxChanged]uint16
	// Removed has a bit for each parameter that goes back to the kind's value.
	Removed uint16
	// Number counts a character's changes in the order of the calls, and wraps.
	Number uint16
	Count  uint8
}

// Deliver makes a change to the bound character, unless a newer change has overtaken it.
// Settings are predicted state already, so a change writes them in place.
func (k *Kind) Deliver(r *mover.Runner, change *Change) {
	t := mover.StateOf[Tuning](r, k.tuning)
	if wire.Later(t.Number, change.Number) {
		return
	}
	t.Number = change.Number
	var settings Tuning
	for i, id := range change.IDs[:min(change.Count, maxChanged)] {
		switch p := k.parameters.byID[id]; {
		case p != nil && p.config == k.set.settingsConfig():
			settings.put(id, change.Values[i])
		case change.Removed&(1<<i) != 0:
			t.remove(id)
		default:
			t.put(id, change.Values[i])
		}
	}
	k.writeSettings(r.Settings, &settings)
}

func (s *Set) settingsConfig() *Config { return s.byPlugin[ecs.NameOf(s.movement(nil))] }

// writeSettings writes some fields, unless the game has since written others that they do not suit.
func (k *Kind) writeSettings(settings *components.Settings, fields *Tuning) {
	if fields.Count == 0 {
		return
	}
	written := *settings
	plugin := valueOf(k.set.movement(&written))
	for _, e := range k.entriesOf(fields, k.set.settingsConfig()) {
		e.set(plugin, e.value)
	}
	if written.Validate() == nil {
		*settings = written
	}
}

// ValuesOf returns the values of the character that a runner is bound to.
func (k *Kind) ValuesOf(r *mover.Runner) *Values {
	if k.tuning == nil {
		return k.Values
	}
	values, _ := k.ValuesUnder(mover.StateOf[Tuning](r, k.tuning))
	return values
}

// IsTunable reports whether the kind's characters have a Tuning.
func (k *Kind) IsTunable() bool { return k.tuning != nil }

// Begin gives the bound character the kind's Template, and under it the kind's Settings
// and the default of each state that its last kind lacked. was is nil for a new character.
func (k *Kind) Begin(r *mover.Runner, was *catalog.Catalog) {
	if k.tuning == nil {
		return
	}
	values, _ := k.ValuesUnder(&k.Template)
	for _, state := range k.Catalog.States {
		isNew := was != nil && !slices.Contains(was.Attached, state.Component)
		if isNew || state == k.Catalog.Settings {
			values.Reset(state, r.Store.Part(r.Entity, state.Component))
		}
	}
	*mover.StateOf[Tuning](r, k.tuning) = k.Template
	*ecs.Get[Intended](k.set.app, r.Entity) = Intended{Tuning: k.Template}
}
