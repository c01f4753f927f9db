package ability

import (
	"fmt"
	"slices"

	"github.com/surefoot-go/surefoot/save"
)

// saved names the ids in a save, so that a build which lacks one can say what it lacks.
type saved struct {
	Abilities, Resources map[ID]string `json:",omitempty"`
}

func (r *registry) save(c *save.Copy) (saved, bool) {
	s, part := save.State[State](c), saved{map[ID]string{}, map[ID]string{}}
	if s == nil {
		return part, false
	}
	// An ability that is being cast has a timer too.
	for _, t := range s.timers() {
		if d := r.abilities[t.Ability]; d != nil {
			part.Abilities[d.id] = d.name
		}
	}
	if held := save.State[reserves](c); held != nil {
		for _, entry := range held.entries() {
			if source := r.resources[ID(entry.Resource)]; source != nil {
				part.Resources[source.id] = source.name
			}
		}
	}
	return part, len(part.Abilities)+len(part.Resources) > 0
}

func (r *registry) restore(c *save.Copy, part saved) {
	if s := save.State[State](c); s != nil {
		s.drop(func(t Timer) bool {
			if r.abilities[t.Ability] == nil {
				c.Lacks(fmt.Sprintf("ability %q", part.Abilities[t.Ability]))
			}
			return r.abilities[t.Ability] == nil
		})
		if casting := save.State[Casting](c); r.abilities[casting.Ability] == nil {
			*casting = Casting{}
		}
	}
	if held := save.State[reserves](c); held != nil {
		kept := slices.DeleteFunc(held.entries(), func(entry reserve) bool {
			if r.resources[ID(entry.Resource)] == nil {
				c.Lacks(fmt.Sprintf("resource %q", part.Resources[ID(entry.Resource)]))
			}
			return r.resources[ID(entry.Resource)] == nil
		})
		held.Used = 1<<len(kept) - 1
	}
}
