package modifier

import (
	"fmt"
	"time"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/save"
)

// savedInstance is an instance, or all holds of a kind, with names in place of this app's indexes.
type savedInstance struct {
	Kind  string
	Level uint8 `json:",omitempty"`
	// Left and Duration are zero for an instance with no end.
	Left     time.Duration `json:",omitempty"`
	Duration time.Duration `json:",omitempty"`
	// Age is how long an instance with no end has lasted, if its kind has a Behaviour.
	Age  time.Duration `json:",omitempty"`
	Held tally         `json:",omitzero"`
	// ID keeps the instance's handles valid.
	ID       identity    `json:",omitzero"`
	Speed    *millionths `json:",omitempty"`
	Strength *millionths `json:",omitempty"`
	// Tags are the tags that the instance has beyond its kind's.
	Tags      []string `json:",omitempty"`
	Payload   cargo    `json:",omitzero"`
	OwnSource bool     `json:",omitempty"`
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

func (r *registry) openCopy(c *save.Copy) pool {
	return pool{poolParts: r.inCopy(c), kinds: r.kinds, capacity: r.poolSize, savedKind: c.Kind}
}

func (r *registry) save(c *save.Copy) (list []savedInstance, ok bool) {
	if save.State[State](c) == nil {
		return nil, false
	}
	p := r.openCopy(c)
	for set := p.used(); set != 0; set = set.rest() {
		switch s, k := &p.slots[set.first()], p.kindIn(set.first()); {
		case !s.IsHold:
			list = append(list, r.saveInstance(c, k, s))
		case s.Held.Count > 0:
			list = append(list, savedInstance{Kind: k.Name, Held: s.Held, Age: durationOf(s.age())})
		}
	}
	return list, len(list) > 0
}

func (r *registry) saveInstance(c *save.Copy, k *kind, s *slot) savedInstance {
	saved := savedInstance{
		Kind: k.Name, Level: s.Level, Left: savedTime(s.Left), Duration: savedTime(s.Duration),
		ID: s.ID, Payload: s.Cargo, OwnSource: s.Source == c.ID,
	}
	if s.Left == endless {
		saved.Age = durationOf(s.age())
	}
	if s.OwnSpeed {
		saved.Speed = &s.Speed
	}
	if s.Strength != whole {
		saved.Strength = &s.Strength
	}
	for _, tag := range r.tags.names {
		if bit := r.tags.bit(tag); s.Tags.overlaps(bit) && !k.tags.overlaps(bit) {
			saved.Tags = append(saved.Tags, tag)
		}
	}
	return saved
}

func (r *registry) restore(c *save.Copy, list []savedInstance) {
	needed := 0
	for i := range list {
		saved := &list[i]
		k := r.byName[saved.Kind]
		if k == nil || save.State[State](c) == nil {
			c.Lacks(fmt.Sprintf("modifier %q", saved.Kind))
			continue
		}
		needed++
		save.State[State](c).active = true
		k = k.forKind(c.Kind)
		p, instance := r.openCopy(c), r.restoreSlot(c, k, saved)
		p.restore(k, &instance, c.Time)
	}
	switch {
	case needed > maxPool:
		c.Lacks(fmt.Sprintf("room for %d instances of modifiers, over the largest pool of %d", needed, maxPool))
	case needed > r.poolSize:
		c.Lacks(fmt.Sprintf("room for %d instances of modifiers in a pool of %d: list modifier.Plugin{Instances: %d}", needed, r.poolSize, needed))
	}
}

func (r *registry) restoreSlot(c *save.Copy, k *kind, saved *savedInstance) slot {
	if int(saved.Level) > k.top() {
		c.Lacks(fmt.Sprintf("level %d of modifier %q", saved.Level, k.Name))
	}
	instance := slot{Kind: k.index, Left: restoredTicks(saved.Left), Strength: whole}
	if instance.Left == endless {
		instance.Clock = ticksOf(min(max(saved.Age, 0), oldest))
	}
	if saved.Held.Count > 0 {
		instance.IsHold, instance.Held = true, saved.Held
		return instance
	}
	instance.Level = uint8(min(max(int(saved.Level), 1), k.top()))
	instance.Duration = restoredTicks(saved.Duration)
	instance.Cargo = saved.Payload
	if instance.ID = saved.ID; saved.ID.Salt == 0 {
		instance.ID = save.State[State](c).predictIdentity(c.ID, c.Time, save.State[components.Movement](c).Teleports)
	}
	if saved.Speed != nil {
		instance.OwnSpeed, instance.Speed = true, *saved.Speed
	}
	if saved.Strength != nil {
		instance.Strength = *saved.Strength
	}
	if saved.OwnSource {
		instance.Source = c.ID
	}
	instance.Tags = k.tags
	for _, tag := range saved.Tags {
		if r.tags.bit(tag) == (tagSet{}) {
			c.Lacks(fmt.Sprintf("modifier tag %q", tag))
		}
		instance.Tags = instance.Tags.with(r.tags.bit(tag))
	}
	return instance
}

// restore is insert for a saved instance: it ignores the kind's Limit, and emits no event.
func (p *pool) restore(k *kind, instance *slot, now time.Duration) {
	at := p.placeFor(k, 0, instance)
	if at < 0 {
		return
	}
	p.slots[at] = *instance
	p.Used |= 1 << at
	p.slots[at].show(k, now)
	for waiting := p.used(); waiting != 0; {
		k, own := p.firstKind(waiting)
		waiting &^= own
		p.noteResolved(own, p.resolve(k, own, false, 0))
	}
}
