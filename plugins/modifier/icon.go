package modifier

import (
	"math"
	"time"

	"github.com/surefoot-go/surefoot/components"
)

// icon is what proxies see of a slot. It has the world time at which the
// instance ends, not the time left, so it costs bytes only as it comes and goes.
type icon struct {
	What   word `net:"proxy,discrete"`
	Source word `net:"proxy,discrete"`
}

// word is 31 bits in a float32. That travels as it is, where an integer would
// travel as a difference, and count for twice as much of the proxies' 600 bytes.
type word float32

// wordOf leaves the exponent's top bit clear, so that the float is finite.
func wordOf(bits uint32) word { return word(math.Float32frombits(bits&(1<<30-1) | bits>>30<<31)) }

func (w word) bits() uint32 {
	raw := math.Float32bits(float32(w))
	return raw&(1<<30-1) | raw>>31<<30
}

// What has, from the top, 11 bits of kind, 5 of level, 2 of grain and 13 of count.
// The count is the end in units of the grain, and wraps. With no grain it is a
// tally of holds, or zero for an endless instance.
const (
	countBits  = 13
	levelShift = countBits + 2
	kindShift  = levelShift + 5
	noGrain    = 3
)

// grains are the units of an end, each for up to so much time left. A count wraps
// after more than twice that.
var grains = [noGrain]struct{ unit, upTo time.Duration }{
	{50 * time.Millisecond, 3 * time.Minute}, {time.Second, time.Hour}, {30 * time.Second, maxDuration},
}

func grainFor(ticks uint32) uint32 {
	for i, grain := range grains {
		if time.Duration(ticks)*tick <= grain.upTo {
			return uint32(i)
		}
	}
	return noGrain
}

// maxDrift is how far, in ticks, an end may move before proxies are told. A
// player's timers and its world time run at rates that differ a little.
const maxDrift = int32(50 * time.Millisecond / tick)

// show makes the icon of a slot whose time left counts from now.
func (s *slot) show(k *kind, now time.Duration) {
	i := &s.Icon
	grain, count, level := grainFor(s.Left), uint32(0), s.level(k)
	switch {
	case s.IsHold && s.Held.Count == 0:
		*i = icon{}
		return
	case s.IsHold:
		count = uint32(s.Held.Count)<<8 | uint32(s.Held.Value)
	case grain != noGrain:
		unit := grains[grain].unit
		count = uint32((now + durationOf(s.Left) + unit/2) / unit)
		s.Clock = uint32(now/tick) + s.Left
	}
	i.What = wordOf(uint32(k.index)<<kindShift | uint32(level)<<levelShift | grain<<countBits | count%(1<<countBits))
	i.Source = wordOf(uint32(s.Source))
}

// iconIsStale reports whether a timed slot's end must be shown again.
func (s *slot) iconIsStale(now time.Duration) bool {
	drift := int32(uint32(now/tick) + s.Left - s.Clock)
	return drift > maxDrift || drift < -maxDrift || s.Icon.grain() != grainFor(s.Left)
}

func (i *icon) kind() uint16             { return uint16(i.What.bits() >> kindShift) }
func (i *icon) grain() uint32            { return i.What.bits() >> countBits & 3 }
func (i *icon) count() uint32            { return i.What.bits() % (1 << countBits) }
func (i *icon) source() components.NetID { return components.NetID(i.Source.bits()) }

// level is zero for a free slot.
func (i *icon) level() int { return int(i.What.bits() >> levelShift & maxLevels) }

// holds returns the tally of an icon of holds, and otherwise zero.
func (i *icon) holds() tally {
	if i.grain() != noGrain {
		return tally{}
	}
	return tally{Value: uint8(i.count()), Count: uint8(i.count() >> 8)}
}

// left returns the ticks left, which are zero only for holds.
func (i *icon) left(now time.Duration) uint32 {
	switch {
	case i.holds().Count > 0:
		return 0
	case i.grain() == noGrain:
		return endless
	}
	const spare = 32 - countBits
	unit := grains[i.grain()].unit
	ahead := int32((i.count()-uint32(now/unit))<<spare) >> spare
	return ticksOf(max(time.Duration(ahead)*unit-now%unit, tick))
}
