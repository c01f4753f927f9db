package client

import (
	"cmp"
	"math"
	"time"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/examples/arena/internal/game"
	"github.com/surefoot-go/surefoot/plugins/modifier"
	"github.com/surefoot-go/surefoot/systems"
)

// Trial is what one "snare me" cost.
type Trial struct {
	Delivery string `json:"delivery"`
	// Corrections counts the corrections that the snare alone caused, and Metres is how far they moved the
	// character in all.
	Corrections int     `json:"corrections"`
	Metres      float64 `json:"metres"`
	// Spoilt says why the measurements show nothing about the delivery, if they do not.
	Spoilt Spoiler `json:"spoilt,omitempty"`
	// Late is there if an acknowledged snare passed its deadline.
	Late *Lateness `json:"late,omitempty"`
}

// Spoiler is something that made a trial worthless.
type Spoiler string

// The spoilers.
const (
	// Stall is the page, the server or the link holding moves up or losing them.
	Stall Spoiler = "stall"
	// Interference is a shot or a boost, whose corrections look like the snare's.
	Interference Spoiler = "interference"
	// Standstill leaves the character nothing to be pulled back from.
	Standstill Spoiler = "standstill"
)

// Lateness explains a missed deadline. Its times are in milliseconds.
type Lateness struct {
	RoundTrip int `json:"roundTrip"`
	// EffectWait is the server's cap on the deadline, and Capped says that the cap set it.
	EffectWait int  `json:"effectWait"`
	Capped     bool `json:"capped"`
}

const (
	// trialWait is how long a snare may take to land. Corrections count for a
	// round trip and trialTail after that.
	trialWait, trialTail = 3 * time.Second, 500 * time.Millisecond
	leastTrialSpeed      = 0.5
	// leastFelt is in metres.
	leastFelt = 0.02
	// effectGrace is what systems.Acknowledged allows beyond the round trip.
	// A longer frame can miss the deadline by itself.
	effectGrace = 150 * time.Millisecond
	// snareCauses are the causes that one of the deliveries gives a correction.
	snareCauses = systems.CauseEffect | systems.CauseClaim
)

// trial is a Trial under way.
type trial struct {
	Trial
	delivery game.Delivery
	endsAt   time.Duration
	// roundTrip is from the start, before any stall has added to it.
	roundTrip time.Duration
	landed    bool
	// speed is from the last frame. In the frame of its landing, a snare has braked already.
	speed float64
	// forced says that the server ran an effect without the owner.
	forced bool
	// stuttered says that a frame was longer than effectGrace.
	stuttered bool
}

// SnareMe asks the server for a snare, and starts a Trial. It does nothing while
// the server would refuse, or while the last snare's corrections are being counted.
func (s *Session) SnareMe() {
	l := &s.lab
	if !l.on || l.told == nil || s.now < l.nextSnare || l.trial != nil && l.trial.landed {
		return
	}
	if systems.SendToServer(s.client, game.SnareMe{}) == nil {
		l.trial = &trial{delivery: l.told.Delivery, endsAt: s.now + trialWait, roundTrip: s.client.Stats().RTT, speed: s.groundSpeed()}
		l.nextSnare = s.now + game.SnareEvery
	}
}

func (s *Session) listenForTrials(app *ecs.App) {
	ecs.On(app, func(victim ecs.Entity, hit game.Hit) {
		t := s.lab.trial
		switch {
		case t == nil || !s.isOwn(victim):
		case hit.Shooter != 0:
			t.spoil(Interference)
		case !t.landed:
			t.landed = true
			t.endsAt = s.now + t.roundTrip + trialTail
			if t.speed <= leastTrialSpeed {
				t.spoil(Standstill)
			}
		}
	})
	ecs.On(app, func(character ecs.Entity, added modifier.Added) {
		if t := s.lab.trial; t != nil && s.isOwn(character) && added.Kind == modifier.Boost.ID() {
			t.spoil(Interference)
		}
	})
	ecs.On(app, func(_ ecs.Entity, corrected systems.Corrected) {
		if t := s.lab.trial; t != nil {
			t.count(corrected)
		}
	})
}

func (s *Session) groundSpeed() float64 {
	own, playing := s.client.Character()
	if !playing {
		return 0
	}
	velocity := ecs.Get[components.Movement](s.app, own).Velocity
	return math.Hypot(velocity[0], velocity[2])
}

func (t *trial) spoil(by Spoiler) { t.Spoilt = cmp.Or(t.Spoilt, by) }

func (t *trial) count(c systems.Corrected) {
	metres := exact.Distance(c.From, c.To)
	bySnare := t.landed && c.Causes&snareCauses != 0
	t.forced = t.forced || t.landed && c.Causes&systems.CauseEffect != 0
	switch {
	case c.Causes&systems.CauseTiming != 0 && (bySnare || metres >= leastFelt):
		t.Spoilt = Stall // it outranks a standstill, which it may have caused
	case c.Causes&systems.CauseTeleport != 0:
		t.spoil(Interference)
	case bySnare:
		t.Corrections++
		t.Metres += metres
	}
}

// lateness returns nil unless the link's delay made an acknowledged snare miss its deadline.
func (t *trial) lateness(effectWait time.Duration) *Lateness {
	hopeless := t.roundTrip >= effectWait // whatever else spoilt the trial
	if t.delivery != game.Acknowledged || !t.forced || t.Spoilt != "" && !hopeless {
		return nil
	}
	return &Lateness{
		RoundTrip:  int(t.roundTrip.Milliseconds()),
		EffectWait: int(effectWait.Milliseconds()),
		Capped:     t.roundTrip+effectGrace > effectWait,
	}
}

// tendTrial reports a trial whose time is up. frame is the time since the last call.
func (s *Session) tendTrial(frame time.Duration) {
	t := s.lab.trial
	if t == nil {
		return
	}
	t.speed = s.groundSpeed()
	t.stuttered = t.stuttered || frame > effectGrace
	if s.now < t.endsAt {
		return
	}
	s.lab.trial = nil
	// A long frame adds to any pull-back, but cannot hide one.
	if t.stuttered && (t.Corrections > 0 || !t.landed) {
		t.Spoilt = Stall
	}
	if !t.landed && t.Spoilt != Stall {
		return
	}
	t.Late = t.lateness(s.lab.effectWait)
	t.Delivery = t.delivery.String()
	s.news.Trial = &t.Trial
}
