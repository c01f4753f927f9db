package modifier

import (
	"fmt"
	"time"

	"github.com/surefoot-go/surefoot/save"
)

// savedInstance is an instance, or all holds of a kind, by names. It reads the
// same whether an app has stacks or a pool.
type savedInstance struct {
	Kind  string
	Level uint8 `json:",omitempty"`
	// Left and Duration are zero for an instance with no end.
	Left     time.Duration `json:",omitempty"`
	Duration time.Duration `json:",omitempty"`
	Held     tally         `json:",omitzero"`

	// The rest need a pool. Tags are those beyond its kind's.
	Speed     *millionths `json:",omitempty"`
	Strength  *millionths `json:",omitempty"`
	Tags      []string    `json:",omitempty"`
	Payload   cargo       `json:",omitzero"`
	OwnSource bool        `json:",omitempty"`
}

func (s *savedInstance) needsPool() bool {
	return s.Speed != nil || s.Strength != nil || len(s.Tags) > 0 || s.Payload != cargo{} || s.OwnSource
}

func savedTime(ticks uint32) time.Duration {
	if ticks == endless {
		return 0
	}
	return durationOf(ticks)
}

func restoredTicks(d time.Duration) uint32 {
	if d <= 0 {
		return endless
	}
	return ticksOf(min(d, maxDuration))
}

func (r *registry) save(c *save.Copy) ([]savedInstance, bool) {
	if save.State[State](c) == nil {
		return nil, false
	}
	list := r.store.save(c)
	return list, len(list) > 0
}

func (r *registry) restore(c *save.Copy, list []savedInstance) {
	state := save.State[State](c)
	for i := range list {
		saved := &list[i]
		k := r.byName[saved.Kind]
		switch {
		case k == nil || state == nil:
			c.Lacks(fmt.Sprintf("modifier %q", saved.Kind))
			continue
		case int(saved.Level) > k.top():
			c.Lacks(fmt.Sprintf("level %d of modifier %q", saved.Level, k.Name))
		}
		instance := slot{Kind: k.index, Left: restoredTicks(saved.Left), Strength: whole}
		if saved.Held.Count > 0 {
			instance.IsHold = true
			instance.Held = saved.Held
		} else {
			// The numbers that the server issues count from this match's, so these are numbered as a step's.
			counter := state.stepCounter(c.Time)
			*counter++
			instance.Number = *counter%byStep | byStep
			instance.Level = uint8(min(max(int(saved.Level), 1), k.top()))
			instance.Duration = restoredTicks(saved.Duration)
		}
		r.store.restore(c, k, instance, saved)
	}
}

func (st *stackStore) save(c *save.Copy) (list []savedInstance) {
	stacks := st.inCopy(c)
	for i, k := range st.kinds {
		s := &stacks[i]
		if s.Held.Count > 0 {
			list = append(list, savedInstance{Kind: k.Name, Held: s.Held})
		}
		for j := range s.count() {
			left := savedTime(s.Left[j])
			list = append(list, savedInstance{Kind: k.Name, Level: s.Levels[j], Left: left, Duration: left})
		}
	}
	return list
}

func (st *stackStore) restore(c *save.Copy, k *kind, instance slot, saved *savedInstance) {
	if saved.needsPool() {
		c.Lacks(fmt.Sprintf("a pool for the options of modifier %q", k.Name))
	}
	s := &st.inCopy(c)[k.index]
	switch {
	case instance.IsHold:
		s.Held = instance.Held
	case s.count() == maxInstances:
		c.Lacks(fmt.Sprintf("room for another instance of modifier %q", k.Name))
	default:
		s.push(instance.Level, instance.Left, instance.Number)
	}
	s.Level = uint16(s.resolve(k, s.Held, 0))
	save.State[State](c).active |= k.bit()
}

func (st *poolStore) openCopy(c *save.Copy) pool {
	return pool{poolParts: st.inCopy(c), kinds: st.kinds, state: save.State[State](c)}
}

func (st *poolStore) save(c *save.Copy) (list []savedInstance) {
	p := st.openCopy(c)
	for set := p.used(); set != 0; set = set.rest() {
		s, k := &p.slots[set.first()], p.kindIn(set.first())
		if s.IsHold {
			if s.Held.Count > 0 {
				list = append(list, savedInstance{Kind: k.Name, Held: s.Held})
			}
			continue
		}
		saved := savedInstance{
			Kind: k.Name, Level: s.Level, Left: savedTime(s.Left), Duration: savedTime(s.Duration),
			Payload: s.Cargo, OwnSource: s.Source == c.ID,
		}
		if s.OwnSpeed {
			saved.Speed = &s.Speed
		}
		if s.Strength != whole {
			saved.Strength = &s.Strength
		}
		for _, tag := range st.tags.names {
			if s.Tags&^k.tags&st.tags.bit(tag) != 0 {
				saved.Tags = append(saved.Tags, tag)
			}
		}
		list = append(list, saved)
	}
	return list
}

func (st *poolStore) restore(c *save.Copy, k *kind, instance slot, saved *savedInstance) {
	p := st.openCopy(c)
	free := p.all() &^ p.used()
	if free == 0 {
		c.Lacks(fmt.Sprintf("room in the pool for modifier %q", k.Name))
		return
	}
	if !instance.IsHold {
		st.restoreOptions(c, k, &instance, saved)
	}
	at := free.first()
	p.slots[at] = instance
	p.state.active |= 1 << at
	p.icons[at].show(k, &p.slots[at], c.Time)
	own := p.slotsOf(k)
	level := uint8(p.resolve(k, own, false, 0))
	for ; own != 0; own = own.rest() {
		p.slots[own.first()].Resolved = level
	}
}

func (st *poolStore) restoreOptions(c *save.Copy, k *kind, instance *slot, saved *savedInstance) {
	instance.Cargo = saved.Payload
	if saved.Speed != nil {
		instance.OwnSpeed = true
		instance.Speed = *saved.Speed
	}
	if saved.Strength != nil {
		instance.Strength = *saved.Strength
	}
	if saved.OwnSource {
		instance.Source = c.ID
	}
	instance.Tags = k.tags
	for _, tag := range saved.Tags {
		if st.tags.bit(tag) == 0 {
			c.Lacks(fmt.Sprintf("modifier tag %q", tag))
		}
		instance.Tags |= st.tags.bit(tag)
	}
}
