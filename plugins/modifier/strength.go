package modifier

import (
	"cmp"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/exact"
)

// isPlain reports whether the slot has just its level's scales.
func (s *slot) isPlain() bool { return !s.OwnSpeed && s.Strength == whole }

// strengthen takes a scale part of the way from 1, or further.
func strengthen(scale, strength, least float64) float64 {
	return min(max(exact.Mix(1, scale, strength), least), maxScale)
}

// scales returns what the slot does at a level.
func (s *slot) scales(k *kind, level int) components.Scales {
	by := k.levels[level].Scales
	by.Speed = s.speed(&k.levels[level])
	if s.Strength != whole {
		strength := s.Strength.float()
		for _, scale := range [...]*float64{&by.Speed, &by.Acceleration, &by.Braking, &by.Friction, &by.BrakingFriction, &by.AirControl} {
			*scale = strengthen(*scale, strength, 0)
		}
		by.Gravity = strengthen(by.Gravity, strength, -maxScale)
	}
	if k.scalesForced&(1<<level) != 0 {
		by.Forced = by.Speed
	}
	return by
}

// power says how strong an instance is.
type power struct {
	// speed runs from 0 at normal top speed towards 1. A half and a double are equals.
	speed    float64
	level    int
	strength millionths
	plain    bool
}

func (s *slot) power(k *kind, level int) power {
	speed := strengthen(s.speed(&k.levels[level]), s.Strength.float(), 0)
	if speed > 1 {
		speed = 1 / speed
	}
	return power{1 - speed, level, s.Strength, s.isPlain()}
}

// compare orders two instances of one kind. Plain instances go by level, as the kind's
// designer has ranked them.
func (p power) compare(other power) int {
	if p.speed != other.speed && (!p.plain || !other.plain) {
		return cmp.Compare(p.speed, other.speed)
	}
	return cmp.Or(cmp.Compare(p.level, other.level), cmp.Compare(p.strength, other.strength))
}

// parameters returns what a kind's slots do together at their resolved level. Where
// that differs from the level's own parameters, the result is stored in own.
func (p *pool) parameters(k *kind, slots slotSet, level int, own *parameters) *parameters {
	plain := k.Resolve != Multiply
	for set := slots; set != 0 && plain; set = set.rest() {
		plain = p.slots[set.first()].isPlain()
	}
	if plain || slots == 0 {
		return &k.levels[level]
	}
	*own = k.levels[level]
	if k.Resolve == Multiply {
		own.Scales = p.product(k, slots)
	} else {
		own.Scales = p.strongest(k, slots, level)
	}
	return own
}

func (p *pool) strongest(k *kind, slots slotSet, resolved int) components.Scales {
	var ruler *slot
	var most power
	for ; slots != 0; slots = slots.rest() {
		s, level := &p.slots[slots.first()], resolved
		if k.Resolve == Max {
			level = s.level(k)
		}
		if its := s.power(k, level); ruler == nil || its.compare(most) > 0 {
			ruler, most = s, its
		}
	}
	return ruler.scales(k, most.level)
}

func (p *pool) product(k *kind, slots slotSet) components.Scales {
	all := k.levels[0].Scales
	times := func(a, b float64) float64 { return min(max(a*b, -maxScale), maxScale) }
	for ; slots != 0; slots = slots.rest() {
		s := &p.slots[slots.first()]
		by := s.scales(k, s.level(k))
		all.Speed = times(all.Speed, by.Speed)
		all.Acceleration = times(all.Acceleration, by.Acceleration)
		all.Braking = times(all.Braking, by.Braking)
		all.Friction = times(all.Friction, by.Friction)
		all.BrakingFriction = times(all.BrakingFriction, by.BrakingFriction)
		all.Gravity = times(all.Gravity, by.Gravity)
		all.AirControl = times(all.AirControl, by.AirControl)
		all.Forced = times(all.Forced, by.Forced)
	}
	return all
}

// claim is what ranks an instance against others when one must be dropped.
type claim struct {
	kind *kind
	// controls is set for a level that roots or stuns, or a kind that gives immunity.
	controls bool
	power    power
	left     uint32
}

func claimOf(k *kind, s *slot) claim {
	level := s.level(k)
	controls := k.levels[level].Root || k.levels[level].NoAbilities || k.immune != tagSet{}
	return claim{k, controls, s.power(k, level), s.Left}
}

func (c *claim) compare(other *claim) int {
	strength := cmp.Compare(c.power.speed, other.power.speed)
	if c.kind == other.kind {
		strength = c.power.compare(other.power)
	}
	switch {
	case c.kind.Priority != other.kind.Priority:
		return cmp.Compare(c.kind.Priority, other.kind.Priority)
	case c.controls && !other.controls:
		return 1
	case other.controls && !c.controls:
		return -1
	}
	return cmp.Or(strength, cmp.Compare(c.left, other.left))
}
