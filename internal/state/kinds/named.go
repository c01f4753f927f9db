package kinds

import (
	"maps"
	"slices"

	"github.com/surefoot-go/surefoot/internal/state/catalog"
)

// Named returns a tuning's figures by name, which another build can read. It
// includes those that the tuning has taken back from the kind's Template.
func (k *Kind[M]) Named(t *Tuning) map[string]float64 {
	named := map[string]float64{}
	for _, id := range k.Template.Figures[:k.Template.Count] {
		if f := &k.figures[id]; f.isSet {
			named[f.plugin+f.name] = f.value
		}
	}
	for i, id := range t.Figures[:min(t.Count, maxTuned)] {
		if int(id) < len(k.figures) {
			f := &k.figures[id]
			named[f.plugin+f.name] = t.Values[i]
		}
	}
	return named
}

// FromNames is the reverse of Named: it lays figures over the kind's Template.
// left names those that the kind lacks or has no room for.
func (k *Kind[M]) FromNames(named map[string]float64) (t Tuning, left []string) {
	t = k.Template
	for _, name := range slices.Sorted(maps.Keys(named)) {
		id := slices.IndexFunc(k.figures, func(f figure) bool { return f.plugin+f.name == name })
		change := Change{Count: 1}
		change.Figures[0] = uint16(id)
		change.Values[0] = named[name]
		if id < 0 || !k.apply(&t, &change) {
			left = append(left, name)
		}
	}
	return t, left
}

// Defaults returns the catalog that has a kind's defaults under a tuning, or the
// error with which a plugin's Build refuses that tuning.
func (s *Set[M]) Defaults(k *Kind[M], t *Tuning) (*catalog.Catalog, error) {
	program, err := s.tunedProgram(k, t)
	return program.Catalog, err
}
