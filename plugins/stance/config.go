package stance

import (
	"cmp"
	"fmt"
	"time"

	"github.com/surefoot-go/surefoot/components"
)

// Plugin adds stances.
type Plugin struct {
	Crouch, Prone Posture
	// ProneLock is how long going prone locks the stance. Default 1 s.
	ProneLock *time.Duration
	// EyeHeight is that of a standing character, in metres: see Eye.
	EyeHeight float64
}

// Posture is how a character moves in a stance. A field left zero has its default.
type Posture struct {
	Gait components.Gait
	// Height and Radius are the capsule's, in metres. A crouch's default radius is
	// the character's own. No radius is more than half the height.
	Height, Radius float64
	// CanJump defaults to true for a crouch, and false for prone.
	CanJump *bool
	// KeepToLedge forbids walking off an edge. It defaults to false for a crouch, and true for prone.
	KeepToLedge *bool
	// Friction defaults to that of the character, or of a slower gait that it has chosen.
	Friction components.Friction
	// SprintScale allows sprinting, at this share of the sprint's speed. The default, 0, forbids it.
	SprintScale float64
	// EyeHeight is in metres: see Eye.
	EyeHeight float64
}

// complete fills in the defaults, and reports a bad value.
func (p *Plugin) complete() error {
	crouch := Posture{
		Gait:   components.Gait{Speed: 3, Acceleration: 10, Braking: 5.12},
		Height: 1.2, CanJump: new(true), KeepToLedge: new(false),
	}
	prone := Posture{
		Gait:   components.Gait{Speed: 1.68, Acceleration: 2.56, Braking: 5.12},
		Height: 0.8, Radius: 0.4, CanJump: new(false), KeepToLedge: new(true),
	}
	if p.ProneLock = new(*cmp.Or(p.ProneLock, new(time.Second))); *p.ProneLock < 0 {
		return fmt.Errorf("ProneLock is %v, want 0 or more", *p.ProneLock)
	}
	if !(p.EyeHeight >= 0 && p.EyeHeight <= 1000) {
		return fmt.Errorf("EyeHeight is %g, want 0 to 1000", p.EyeHeight)
	}
	return cmp.Or(p.Crouch.complete("Crouch", crouch), p.Prone.complete("Prone", prone))
}

func (p *Posture) complete(name string, usual Posture) error {
	p.Gait, p.Height = cmp.Or(p.Gait, usual.Gait), cmp.Or(p.Height, usual.Height)
	p.Radius = cmp.Or(p.Radius, min(usual.Radius, p.Height/2))
	p.CanJump, p.KeepToLedge = new(*cmp.Or(p.CanJump, usual.CanJump)), new(*cmp.Or(p.KeepToLedge, usual.KeepToLedge))
	if err := p.Gait.Validate(); err != nil {
		return fmt.Errorf("%s.Gait.%w", name, err)
	}
	if err := p.Friction.Validate(); err != nil {
		return fmt.Errorf("%s.Friction.%w", name, err)
	}
	switch {
	case !(p.Height >= 0.02 && p.Height <= 200):
		return fmt.Errorf("%s.Height is %g, want 0.02 to 200", name, p.Height)
	case p.Radius != 0 && !(p.Radius >= 0.01 && p.Radius <= p.Height/2):
		return fmt.Errorf("%s.Radius is %g, want 0.01 to %g, half the height", name, p.Radius, p.Height/2)
	case !(p.SprintScale >= 0 && p.SprintScale <= 100):
		return fmt.Errorf("%s.SprintScale is %g, want 0 to 100", name, p.SprintScale)
	case !(p.EyeHeight >= 0 && p.EyeHeight <= p.Height):
		return fmt.Errorf("%s.EyeHeight is %g, want 0 to %g, the height", name, p.EyeHeight, p.Height)
	}
	return nil
}

// capsule returns the shape of a character that stands in its own. A nil posture is standing.
func (p *Posture) capsule(own components.Capsule) components.Capsule {
	if p == nil {
		return own
	}
	height := min(p.Height, own.Height)
	return components.Capsule{Radius: min(cmp.Or(p.Radius, own.Radius), height/2), Height: height}
}

func (p *Plugin) posture(stance Stance) *Posture {
	switch stance {
	case Crouch:
		return &p.Crouch
	case Prone:
		return &p.Prone
	}
	return nil
}
