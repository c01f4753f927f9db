package kinds

import (
	"errors"
	"maps"
	"slices"
)

// Named returns a tuning's parameters by name, for a save that another build can read.
// FromNames gives the same values back, whatever the kind's Template has.
func (k *Kind) Named(t *Tuning) map[string]float64 {
	named := map[string]float64{}
	values, _ := k.ValuesUnder(t)
	name := func(p *parameter) {
		if e := p.get(values.valueOf(p.config)); e.isSet {
			named[p.name] = e.value
		}
	}
	for _, id := range slices.Concat(k.Template.ids(), t.ids()) {
		if p := k.parameters.byID[id]; p != nil {
			name(p)
		}
	}
	if len(named) == 0 {
		return named
	}
	read, _ := k.FromNames(named)
	got, _ := k.ValuesUnder(&read)
	for _, p := range k.parameters.list {
		if c := p.config; got.Of[c.Index] != values.Of[c.Index] && p.get(got.valueOf(c)) != p.get(values.valueOf(c)) {
			name(p)
		}
	}
	return named
}

// FromNames lays a save's parameters over the kind's Template. left names those
// that the kind lacks or has no room for.
func (k *Kind) FromNames(named map[string]float64) (t Tuning, left []string) {
	t = k.Template
	byConfig := map[*Config][]entry{}
	for _, name := range slices.Sorted(maps.Keys(named)) {
		if p := k.parameters.byName[name]; p != nil {
			byConfig[p.config] = append(byConfig[p.config], entry{p, named[name], true})
		} else {
			left = append(left, name)
		}
	}
	for _, m := range k.members.inOrder {
		entries := byConfig[k.set.byPlugin[m.name]]
		// Any other error is the plugin's, which ValuesUnder gives again.
		if len(entries) > 0 && errors.Is(k.assign(&t, entries, k.wantedBy(m, entries)), errTooManyTuned) {
			for _, e := range entries {
				if _, fitted := t.get(e.id); !fitted {
					left = append(left, e.name)
				}
			}
		}
	}
	return t, left
}

// wantedBy returns the values that a save's entries stand for. A save is read against the
// plugin as it is listed: where the entries replace a whole default, such as a gait, a
// parameter that they leave out is zero.
func (k *Kind) wantedBy(m *member, entries []entry) []entry {
	listed := clone(valueOf(m.plugin))
	for _, e := range entries {
		if !e.set(listed, e.value) {
			return entries
		}
	}
	value, err := entries[0].config.completed(listed)
	if err != nil {
		return entries
	}
	return k.neighbours(entries, value)
}
