package modifier

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/internal/valid"
	"github.com/surefoot-go/surefoot/systems"
)

const maxScale = 1000

// Level is what a kind does at one level. A scale that is nil is 1.
type Level struct {
	Speed, Acceleration, Braking *float64
	Friction, BrakingFriction    *float64
	// Gravity may be negative, which lifts a character, off the floor too.
	Gravity, AirControl *float64
	// GravityCurve scales gravity by fall speed, on top of Gravity. The scale is interpolated linearly
	// between the points, and is constant beyond them.
	GravityCurve []GravityPoint
	// ScalesForced makes Speed scale forced moves too.
	ScalesForced bool
	// StopVertical removes vertical speed as the kind rises to this level.
	StopVertical StopVertical

	// Root stops horizontal motion at once, and forbids moving and jumping.
	Root   bool
	NoJump bool
	NoTurn bool
	// NoAbilities makes every plugin's input read as zero.
	NoAbilities bool
}

// GravityPoint is gravity's scale at a downward speed, in m/s.
type GravityPoint struct{ FallSpeed, Scale float64 }

// StopVertical says when a level's start removes vertical speed.
type StopVertical uint8

// The choices of StopVertical.
const (
	Never StopVertical = iota
	Always
	IfFalling
	IfRising
)

func (l *Level) validate() error {
	const maxFallSpeed = 1e4
	if err := cmp.Or(
		valid.Range("Speed", orOne(l.Speed), 0, maxScale),
		valid.Range("Acceleration", orOne(l.Acceleration), 0, maxScale),
		valid.Range("Braking", orOne(l.Braking), 0, maxScale),
		valid.Range("Friction", orOne(l.Friction), 0, maxScale),
		valid.Range("BrakingFriction", orOne(l.BrakingFriction), 0, maxScale),
		valid.Range("Gravity", orOne(l.Gravity), -maxScale, maxScale),
		valid.Range("AirControl", orOne(l.AirControl), 0, maxScale),
	); err != nil {
		return err
	}
	for i, p := range l.GravityCurve {
		name := fmt.Sprintf("GravityCurve[%d]", i)
		if err := cmp.Or(valid.Range("Scale", p.Scale, -maxScale, maxScale), valid.Range("FallSpeed", p.FallSpeed, -maxFallSpeed, maxFallSpeed)); err != nil {
			return valid.In(name, err)
		}
		if i > 0 && p.FallSpeed <= l.GravityCurve[i-1].FallSpeed {
			return fmt.Errorf("%s.FallSpeed is %g, want more than the point before it", name, p.FallSpeed)
		}
	}
	if l.StopVertical > IfRising {
		return fmt.Errorf("StopVertical is the unknown value %d", l.StopVertical)
	}
	return nil
}

func orOne(scale *float64) float64 {
	if scale == nil {
		return 1
	}
	return *scale
}

// parameters are a Level with its defaults filled in. The handshake compares the
// exported fields.
type parameters struct {
	components.Scales
	GravityCurve                      []GravityPoint
	StopVertical                      StopVertical
	Root, NoJump, NoTurn, NoAbilities bool
}

func (l *Level) parameters() parameters {
	f := parameters{
		Scales: components.Scales{
			Speed: orOne(l.Speed), Acceleration: orOne(l.Acceleration), Braking: orOne(l.Braking),
			Friction: orOne(l.Friction), BrakingFriction: orOne(l.BrakingFriction),
			Gravity: orOne(l.Gravity), AirControl: orOne(l.AirControl), Forced: 1,
		},
		GravityCurve: slices.Clone(l.GravityCurve), StopVertical: l.StopVertical,
		Root: l.Root, NoJump: l.NoJump || l.Root, NoTurn: l.NoTurn, NoAbilities: l.NoAbilities,
	}
	if l.ScalesForced {
		f.Forced = f.Speed
	}
	return f
}

// gravity reads the curve at the middle of the move, so that frame rate matters little.
func (f *parameters) gravity(m *systems.Move) float64 {
	if len(f.GravityCurve) == 0 {
		return f.Gravity
	}
	fall := -m.State.Velocity[1]
	gained := float64(m.Settings.Gravity * m.Scale.Gravity * f.Gravity * f.curveAt(fall) * m.Seconds * 0.5)
	return f.Gravity * f.curveAt(fall+gained)
}

func (f *parameters) curveAt(fall float64) float64 {
	last := f.GravityCurve[0]
	if !(fall > last.FallSpeed) {
		return last.Scale
	}
	for _, next := range f.GravityCurve[1:] {
		if fall < next.FallSpeed {
			return exact.Mix(last.Scale, next.Scale, (fall-last.FallSpeed)/(next.FallSpeed-last.FallSpeed))
		}
		last = next
	}
	return last.Scale
}

func (f *parameters) start(m *systems.Move) {
	rise := m.State.Velocity[1] - m.State.Inherited[1]
	if f.StopVertical == Always || f.StopVertical == IfFalling && rise < 0 || f.StopVertical == IfRising && rise > 0 {
		m.State.Velocity[1] = m.State.Inherited[1]
	}
}
