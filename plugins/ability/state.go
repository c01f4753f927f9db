package ability

import (
	"math/bits"
	"slices"
	"time"

	"github.com/surefoot-go/surefoot/exact"
)

// MaxTimers is how many of a character's abilities can be recharging at once. A further ability cannot
// start, for the reason Busy.
const MaxTimers = 32

// State is the predicted state of a character's cooldowns. Read it through List or Ability.Status.
type State struct {
	// Used has a bit for each timer in use. The timers in use come first.
	Used   uint64 `net:"used"`
	Timers [MaxTimers]Timer
}

// waiting is the predicted state that all of a character's abilities share.
type waiting struct {
	// Lockout is for how much longer the character is busy with a global cooldown.
	Lockout time.Duration
	// Buffered is the ability whose press is waiting, or zero, and BufferLeft is for how much longer.
	Buffered   ID
	BufferLeft time.Duration
	// Reeling is for how much longer the character counts as knocked back. Knockbacks is its count as last seen.
	Reeling    time.Duration
	Knockbacks uint8
}

// Timer is the cooldown of an ability that has been used lately.
type Timer struct {
	Ability ID
	// Spent counts the charges that are missing, and Left is the time until the next is back.
	Spent uint32
	Left  time.Duration
	// RepeatLeft is the time until a held key may start the ability again.
	RepeatLeft time.Duration
}

func (s *State) timers() []Timer { return s.Timers[:min(bits.Len64(s.Used), MaxTimers)] }

// timer returns an ability's timer, or nil.
func (s *State) timer(id ID) *Timer {
	timers := s.timers()
	for i := range timers {
		if timers[i].Ability == id {
			return &timers[i]
		}
	}
	return nil
}

// open returns an ability's timer, which it adds if need be. It returns nil if there is no room.
func (s *State) open(id ID) *Timer {
	n := len(s.timers())
	if t := s.timer(id); t != nil || n == MaxTimers {
		return t
	}
	s.Used, s.Timers[n] = 1<<(n+1)-1, Timer{Ability: id}
	return &s.Timers[n]
}

// drop removes some timers, and zeroes their places.
func (s *State) drop(unwanted func(Timer) bool) {
	s.Used = 1<<len(slices.DeleteFunc(s.timers(), unwanted)) - 1
}

// SetCooldown marks one charge of an ability as spent, with a time until it returns. Call it from
// save.Former, to carry over a cooldown that older saves hold in a plugin's own state.
func (s *State) SetCooldown(id ID, left time.Duration) {
	if left <= 0 {
		return
	}
	if t := s.open(id); t != nil {
		t.Spent, t.Left = 1, left
	}
}

// Phase is a part of an ability that takes time.
type Phase uint8

// The phases.
const (
	Idle Phase = iota
	Cast
	Channel
)

// Casting is the component that holds a character's cast or channel, on the owner, the server and
// proxies. It is zero when there is none.
type Casting struct {
	Ability ID    `net:"proxy,discrete"`
	Phase   Phase `net:"proxy,discrete,max=2"`
	// Progress goes from 0 to 1 in each phase, and Seconds is the phase's whole length.
	Progress float64 `net:"proxy,min=0,max=1,step=0.002"`
	Seconds  float32 `net:"proxy,discrete"`

	elapsed, length time.Duration
	// pulses counts the channel's pulses so far, and pulseAt is the value of elapsed at the next pulse, or zero.
	pulses  uint32
	pulseAt time.Duration
}

func (c *Casting) enter(id ID, phase Phase, length time.Duration) {
	*c = Casting{Ability: id, Phase: phase, Seconds: float32(float64(length) / float64(time.Second)), length: length}
}

// untilNext returns the time until the phase's end or next pulse.
func (c *Casting) untilNext() time.Duration {
	if c.pulseAt > 0 {
		return min(c.pulseAt, c.length) - c.elapsed
	}
	return c.length - c.elapsed
}

// blendCasting keeps a proxy's bar from running backwards between one phase and the next.
func blendCasting(shown, from, to *Casting, share float64) {
	shown.Progress = from.Progress
	if from.Ability == to.Ability && from.Phase == to.Phase && to.Progress > from.Progress {
		shown.Progress = exact.Mix(from.Progress, to.Progress, share)
	}
}
