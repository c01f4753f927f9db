package stance

import (
	"cmp"
	"fmt"
	"time"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/internal/valid"
)

// Plugin adds stances.
type Plugin struct {
	Crouch, Prone Posture
	// ProneLock is how long going prone locks the stance. Default 1 s.
	ProneLock *time.Duration
	// EyeHeight is a standing character's eye height, in metres: see Eye.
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
	// Friction defaults to the character's friction, or to the friction of a slower gait that it has chosen.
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
	if p.ProneLock = cmp.Or(p.ProneLock, new(time.Second)); *p.ProneLock < 0 {
		return fmt.Errorf("ProneLock is %v, want 0 or more", *p.ProneLock)
	}
	return cmp.Or(
		valid.Range("EyeHeight", p.EyeHeight, 0, 1000),
		valid.In("Crouch", p.Crouch.complete(crouch)),
		valid.In("Prone", p.Prone.complete(prone)),
	)
}

func (p *Posture) complete(usual Posture) error {
	p.Gait, p.Height, p.Radius = cmp.Or(p.Gait, usual.Gait), cmp.Or(p.Height, usual.Height), cmp.Or(p.Radius, usual.Radius)
	p.CanJump, p.KeepToLedge = cmp.Or(p.CanJump, usual.CanJump), cmp.Or(p.KeepToLedge, usual.KeepToLedge)
	var badRadius error
	// The default radius suits any height, since capsule narrows it.
	if p.Radius != usual.Radius {
		badRadius = valid.Range("Radius", p.Radius, 0.01, p.Height/2)
	}
	return cmp.Or(
		valid.In("Gait", p.Gait.Validate()),
		valid.In("Friction", p.Friction.Validate()),
		valid.Range("Height", p.Height, 0.02, 200),
		badRadius,
		valid.Range("SprintScale", p.SprintScale, 0, 100),
		valid.Range("EyeHeight", p.EyeHeight, 0, p.Height),
	)
}

// inherit fills in the parameters that default to the character's own.
func (p *Plugin) inherit(own *components.Settings) {
	p.EyeHeight = cmp.Or(p.EyeHeight, p.eye(nil, own.Capsule).Height)
	for _, posture := range []*Posture{&p.Crouch, &p.Prone} {
		posture.EyeHeight = cmp.Or(posture.EyeHeight, p.eye(posture, own.Capsule).Height)
		posture.Radius = cmp.Or(posture.Radius, posture.capsule(own.Capsule).Radius)
		posture.Friction = posture.Friction.Or(own)
	}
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

// eye returns the eye of a character that stands in its own capsule. A nil posture is standing.
func (p *Plugin) eye(posture *Posture, own components.Capsule) Eye {
	height := p.EyeHeight
	if posture != nil {
		height = posture.EyeHeight
	}
	top := posture.capsule(own).Height
	if height == 0 {
		return Eye{usualEyeShare * top}
	}
	return Eye{min(height, top)}
}
