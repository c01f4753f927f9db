package stance

import (
	"errors"
	"fmt"
	"time"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/systems"
)

// Stance is how a character holds itself.
type Stance uint8

// The stances.
const (
	Stand Stance = iota
	Crouch
	Prone
)

func (s Stance) String() string {
	if s > Prone {
		return fmt.Sprintf("stance %d", uint8(s))
	}
	return [...]string{"stand", "crouch", "prone"}[s]
}

// Input is the stance that the player wants.
type Input struct {
	Stance Stance `net:"max=2"`
}

// State is the stance in force.
type State struct {
	// Lock is how much longer the stance cannot change. Proxies do not see it.
	Lock   time.Duration
	Stance Stance `net:"proxy,discrete,max=2"`
}

// Changed tells the owner, the server and proxies of a new stance.
type Changed struct {
	From Stance `net:"subject"`
	To   Stance `net:"discrete"`
}

// Eye is where a character looks from in its stance, on the owner, the server and proxies. A
// stance with no EyeHeight has its eye at 90% of its capsule's height. No eye is above its capsule.
// Where another plugin changes the capsule's height, as a slide does, the eye moves in proportion.
type Eye struct {
	// Height is in metres above the feet.
	Height float64 `net:"proxy,step=0.001"`
}

// Names for ecs.Before and ecs.After.
const (
	// StepName changes the stance, in phase Abilities.
	StepName = "stance"
	// EyeStep fits the eye to the capsule that the motor has taken up, in phase Finish.
	EyeStep = "stance.eye"
)

const (
	usualEyeShare = 0.9
	gaitPriority  = 30
	// belowSprint is the priority of a stance that allows sprinting.
	belowSprint = 15
)

// Build implements ecs.Plugin.
func (p Plugin) Build(app *ecs.App) error {
	config := systems.Config(app, p, (*Plugin).complete).Inherit((*Plugin).inherit)
	input, state, changed := systems.Input[Input](app), systems.Predicted[State](app), systems.Event[Changed](app).ForProxies()
	// The first move fits the eye to the character's own capsule.
	eye := systems.DefaultFrom(config, systems.Predicted[Eye](app), func(p *Plugin) Eye { return p.eye(nil, components.DefaultSettings().Capsule) })

	fitEye := func(m *systems.Move) {
		p := config.Of(m)
		posture := p.posture(state.Of(m).Stance)
		share := m.State.Capsule.Height / posture.capsule(m.Settings.Capsule).Height
		eye.Of(m).Height = share * p.eye(posture, m.Settings.Capsule).Height
	}
	if err := errors.Join(pairEvents(app, changed), systems.OnMove(app, systems.Finish, EyeStep, fitEye)); err != nil {
		return err
	}
	return systems.OnMove(app, systems.Abilities, StepName, func(m *systems.Move) {
		p, s, wanted := config.Of(m), state.Of(m), input.Of(m).Stance
		s.Lock = max(s.Lock, m.Delta) - m.Delta
		// Blocked input reads as Stand, which is not what the player wants.
		if wanted != s.Stance && s.Lock == 0 && !m.AbilitiesBlocked() && m.Fits(p.posture(wanted).capsule(m.Settings.Capsule)) {
			changed.Emit(m, Changed{s.Stance, wanted})
			if s.Stance = wanted; wanted == Prone {
				s.Lock = *p.ProneLock
			}
			*eye.Of(m) = p.eye(p.posture(wanted), m.Settings.Capsule)
		}
		if posture := p.posture(s.Stance); posture != nil {
			posture.propose(m)
		}
	}, ecs.After("gait").IfPresent(), ecs.Before("sprint").IfPresent())
}

func (p *Posture) propose(m *systems.Move) {
	m.Capsule = p.capsule(m.Settings.Capsule)
	m.NoJump = m.NoJump || !*p.CanJump
	m.KeepToLedge = m.KeepToLedge || *p.KeepToLedge
	m.SprintScale *= p.SprintScale
	if choseSlower := m.Gait != m.Settings.Gait && m.Gait.Speed < p.Gait.Speed; choseSlower {
		if p.Friction != (components.Friction{}) {
			m.SetFriction(m.Gait, p.Friction)
		}
		return
	}
	gait, priority := p.Gait, gaitPriority
	gait.Speed = min(gait.Speed, m.Settings.Gait.Speed)
	if p.SprintScale > 0 {
		priority = belowSprint
	}
	m.SetGait(gait, priority)
	m.SetFriction(gait, p.Friction)
}

// pairEvents has the framework emit Changed where the step cannot, as at a respawn. A change ends
// the time spent in one low stance, starts the time in another, or does both.
func pairEvents(app *ecs.App, changed systems.EventHandle[Changed]) error {
	return systems.Pair(app, systems.Span[Changed, Changed]{
		Start: changed, End: changed,
		Starts: func(c Changed) bool { return c.To != Stand },
		Ends:   func(c Changed) bool { return c.From != Stand },
		EndOf:  func(start Changed) Changed { return Changed{start.To, Stand} },
		Ongoing: func(e ecs.Entity, report func(Changed)) {
			if s := ecs.Get[State](app, e); s != nil && s.Stance != Stand {
				report(Changed{Stand, s.Stance})
			}
		},
	})
}
