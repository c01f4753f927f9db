package modifier

import (
	"cmp"
	"fmt"
	"math"
	"time"

	"github.com/surefoot-go/surefoot/components"
)

// Options describe an instance.
type Options struct {
	// Level is 1 by default.
	Level int
	// Duration is above zero and at most a day, or UntilRemoved.
	Duration time.Duration
	// Speed is the instance's own scale of top speed, in place of its level's. A
	// slow of 23% is new(0.77).
	Speed *float64
	// Strength is how far each scale, Speed included, goes from 1: at 0.5, a scale
	// of 0.6 is 0.8. The default is 1. It leaves a GravityCurve, and what a level forbids, alone.
	Strength *float64
	// Source is the entity that caused the instance, from systems.IDOf.
	Source components.NetID
	// Tags are added to the kind's tags, for this instance. Some kind, or UseTags, must declare each tag.
	Tags []string
	// Payload comes from Pack.
	Payload Payload
}

// Instance describes one of a character's instances, or all its holds of a kind.
type Instance struct {
	Kind  ID
	Level int
	// Left is the time left. It may be UntilRemoved, and is zero for a hold.
	Left   time.Duration
	Source components.NetID

	// Duration is the time that the instance began with. It is zero on a proxy, as are Payload and Handle.
	Duration time.Duration
	// Speed is the instance's scale of top speed, before Strength. A proxy has the level's Speed without
	// any tuning, and a Strength of 1.
	Speed, Strength float64
	Payload         Payload
	Handle          Handle

	tags  tagSet
	table *tagTable
}

// Has reports whether the instance or its kind has a tag. A proxy knows only the kind's.
func (i Instance) Has(tag string) bool { return i.table != nil && i.tags.overlaps(i.table.bit(tag)) }

// describe returns an instance with no data of its own.
func (r *registry) describe(k *kind, level int) Instance {
	level = min(level, k.top())
	return Instance{Kind: k.id, Level: level, Speed: k.levels[level].Speed, Strength: 1, tags: k.tags, table: &r.tags}
}

func (r *registry) describeSlot(character components.NetID, k *kind, s *slot) Instance {
	instance := r.describe(k, s.level(k))
	if s.IsHold {
		return instance
	}
	instance.Left = durationOf(s.Left)
	instance.Source = s.Source
	instance.Duration = durationOf(s.Duration)
	instance.Speed = s.speed(&k.levels[instance.Level])
	instance.Strength = s.Strength.float()
	instance.Payload.cargo = s.Cargo
	instance.Handle = newHandle(character, k, s.ID)
	instance.tags = s.Tags
	return instance
}

func (k *kind) errNoLevel(level int) error {
	return fmt.Errorf("modifier %q has no level %d, want 1 to %d", k.Name, level, k.top())
}

// newSlot validates options, and returns their instance, ready to add.
func (r *registry) newSlot(k *kind, o *Options) (slot, error) {
	level := cmp.Or(o.Level, 1)
	instance := slot{Kind: k.index, Level: uint8(level), Left: endless}
	tags, err := r.tags.setOf(o.Tags)
	speed, strength := orOne(o.Speed), orOne(o.Strength)
	switch {
	case level < 1 || level > k.top():
		return slot{}, k.errNoLevel(level)
	case o.Duration <= 0 || o.Duration > maxDuration && o.Duration != UntilRemoved:
		return slot{}, fmt.Errorf("modifier %q cannot last %v, want above 0 and at most %v, or UntilRemoved", k.Name, o.Duration, maxDuration)
	case err != nil:
		return slot{}, k.blame(err)
	case !(speed >= 0 && speed <= maxScale):
		return slot{}, fmt.Errorf("modifier %q: Speed is %g, want 0 to %d", k.Name, speed, maxScale)
	case !(strength >= 0 && strength <= maxScale):
		return slot{}, fmt.Errorf("modifier %q: Strength is %g, want 0 to %d", k.Name, strength, maxScale)
	case o.Payload.refused != nil:
		return slot{}, k.blame(o.Payload.refused.err)
	}
	if o.Duration != UntilRemoved {
		instance.Left = ticksOf(o.Duration)
	}
	if o.Speed != nil {
		instance.OwnSpeed = true
		instance.Speed = millionthsOf(speed)
	}
	instance.Strength = millionthsOf(strength)
	instance.Source = o.Source
	instance.Tags = tags
	instance.Cargo = o.Payload.cargo
	return instance, nil
}

// millionths is a scale in half a float64's room. Unlike a float32, it gives 0.77 back as 0.77.
type millionths uint32

const whole millionths = 1e6

func millionthsOf(scale float64) millionths {
	if !(scale > 0) {
		return 0
	}
	return millionths(math.Round(min(scale, maxScale) * float64(whole)))
}

func (m millionths) float() float64 { return float64(m) / float64(whole) }
